"""What is wrong with some content, and where."""

from collections.abc import Iterable
from typing import NamedTuple

from sheliak.core import SheliakError


class Problem(NamedTuple):
    """`line` counts from 1. It is 0 where there is no file, as for a command-line option."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        text = f"{place}: {self.cause}" if place else self.cause
        # File names and keys are other people's text: keep them on one line, without escapes.
        return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


class Finding(NamedTuple):
    """What `sheliak check` should say of a table that loaded. `path` leads from it to the key."""

    path: tuple[str | int, ...]
    cause: str
    warning: bool = False


class ContentError(SheliakError):
    """Every problem that one run found, each once, by file and line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(dict.fromkeys(problems), key=lambda p: (p.file, p.line)))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refusal(cause: str, file: object = "", line: int = 0) -> ContentError:
    return ContentError([Problem(str(file), line, cause)])


def quoted(value: object) -> str:
    """A value as a message shows it: in TOML's words, and short."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list | tuple):
        return "a list"
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 80 else f"{text[:77]}..."
