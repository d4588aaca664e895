"""Guesses at misspelt event names. Events are not declared, so this reads the code's own text."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from sheliak.core.tags import lineage

FRAMEWORK = Path(__file__).resolve().parents[1]
_QUOTED_NAME = re.compile(rb"""["']([A-Z]\w*(?:\.\w+)*)["']""")


@cache
def _names_in(folder: Path) -> frozenset[str]:
    names: set[bytes] = set()
    for file in folder.rglob("*"):
        # A test's own misspelling must not vouch for itself.
        is_test = file.name.startswith("test_") or "tests" in file.relative_to(folder).parts
        if file.suffix.lower() in (".py", ".toml") and not is_test and file.is_file():
            names.update(_QUOTED_NAME.findall(file.read_bytes()))
    return frozenset(name.decode() for name in names)


def likely_meant(name: str, sent: Iterable[str], features: Iterable[Path]) -> str | None:
    """The known name that is very like this one, if nothing spells this one."""
    own = (folder for folder in features if FRAMEWORK not in folder.parents)
    written = sorted(name for folder in (FRAMEWORK, *own) for name in _names_in(folder))
    known = {spelled.lower(): spelled for spelled in (*written, *sent)}
    if any(name.lower() in lineage(spelled) for spelled in known):
        return None
    nearest = get_close_matches(name.lower(), known, n=1, cutoff=0.8)
    return known[nearest[0]] if nearest else None
