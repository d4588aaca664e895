"""Errors that a user caused and can mend: they are shown as text, never as a traceback."""

import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches


class SheliakError(Exception):
    """Bad input. The message names the cause."""


def install_command(*packages: str) -> str:
    """The command that installs packages into this very Python, which may be a hidden one.

    Never name `sheliak[extra]`: it is not on PyPI, so another pip would fetch a stranger's.
    """
    python = f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
    return f"{python} -m pip install {' '.join(packages)}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'X'?" for the known name nearest to `name`, or "" if none is near."""
    by_folded = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower()[:200], by_folded, n=1, cutoff=0.4)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
