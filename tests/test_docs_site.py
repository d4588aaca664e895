import re
import subprocess
import sys

import pytest

from tests.support.matches import ROOT


def test_every_page_is_in_the_navigation():
    listed = set(re.findall(r"[\w/]+\.md", (ROOT / "mkdocs.yml").read_text()))
    assert {page.name for page in ROOT.glob("docs/*.md")} - listed == set()


@pytest.mark.slow
def test_the_site_builds_with_no_warning_and_holds_the_examples(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    home = (tmp_path / "index.html").read_text()
    assert 'class="mermaid"' in home and 'href="files/examples/index.html"' in home
    assert not re.search(r'<(script|link|img)[^>]*(src|href)="(https?:)?//', home)
    assert "Railgun" in (tmp_path / "files/examples/instagib.html").read_text()
    assert "Doze" in (tmp_path / "files/examples/trees_alone.py.html").read_text()
