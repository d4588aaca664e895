import subprocess
import sys

SCRIPT = """
from sheliak.core.pages import gather_pages
numbers = [float(n) for n in range(300_000)]
gather_pages()
print(sum(numbers))
"""


def test_gathering_pages_leaves_the_heap_as_it_was():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (str(float(sum(range(300_000)))), "")
