"""Errors that a user caused and can mend: they are shown as text, never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class SheliakError(Exception):
    """Bad input. The message names the cause."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'X'?" for the known name nearest to `name`, or "" if none is near."""
    by_folded = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower()[:200], by_folded, n=1, cutoff=0.4)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
