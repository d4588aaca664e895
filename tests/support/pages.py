"""The code blocks of a page of the docs, as files and programs."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
_BLOCK = re.compile(r"^## ([^\n]+)$|^```(python|toml)\n(.*?)^```", re.S | re.M)
_FILE = re.compile(r"# (\S+\.(?:py|toml))\n")


def read_page(name):
    """The files that its blocks name, and its other blocks with their headings."""
    files, programs, heading = {}, [], ""
    for title, _, text in _BLOCK.findall((DOCS / name).read_text(encoding="utf-8")):
        if title:
            heading = title
        elif named := _FILE.match(text):
            files[named[1]] = files.get(named[1], "") + text + "\n\n"
        else:
            programs.append((heading, text))
    return files, programs


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
