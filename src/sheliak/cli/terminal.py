"""Writing to the terminal: users' text stays text, and logs stay short."""

import logging
import os
import shlex
import sys
import sysconfig
import traceback
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from sheliak.core import SheliakError, did_you_mean

CHANNELS = (
    "abilities",
    "ai",
    "content",
    "experiences",
    "init",
    "input",
    "kernels",
    "montages",
    "navigation",
    "phases",
    "queries",
    "replica",
    "requests",
    "tasks",
)
_MOST_REPEATS = 3


def plain(text: str) -> str:
    """Text with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        print(plain(text).encode(encoding, "replace").decode(encoding), file=stream, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SheliakError(f"the output cannot be written: {error.strerror}") from None


def warn(text: str) -> None:
    say(text, sys.stderr)


def quoted_for_shell(path: Path) -> str:
    """A path as the user would type it here."""
    path, here = path.absolute(), Path.cwd()
    text = str(path.relative_to(here) if path.is_relative_to(here) else path)
    text = f".{os.sep}{text}" if text.startswith(("-", "~")) else text
    if os.name == "nt":
        return f'"{text}"' if set(text) & set(" &()'") else text
    return shlex.quote(text)


def table(rows: Iterable[Iterable[object]]) -> str:
    cells = [[plain(str(cell)).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def failure_in_feature(error: BaseException) -> str | None:
    """`FILE:LINE` and the cause, if the error came through a user's own code."""
    place = _users_place(error)
    if place is None:
        return None
    line = f"{place}: {type(error).__name__}: {error}"
    if logging.getLogger("sheliak.tasks").isEnabledFor(logging.DEBUG):
        return f"{line}\n{''.join(traceback.format_exception(error))}"
    return f"{line} (`--log tasks` shows the traceback)"


def _users_place(error: BaseException) -> str | None:
    """The deepest line that is neither Sheliak's, Python's nor an installed library's.

    An installed feature is no library.
    """
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if not file.is_absolute() or file.is_relative_to(Path(__file__).parents[1]):
            continue
        in_feature = any((folder / "feature.toml").exists() for folder in file.parents)
        if in_feature or not any(map(file.is_relative_to, libraries)):
            return f"{file}:{frame.lineno}"
    return None


class _LogLines(logging.Handler):
    """A line a record. An exception gives its place; with `--log tasks`, its traceback."""

    def __init__(self, *, tracebacks: bool) -> None:
        super().__init__()
        self._tracebacks = tracebacks
        self._failures: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        line = f"[{record.name.removeprefix('sheliak.')}] {record.getMessage()}"
        if record.exc_info and (error := record.exc_info[1]) is not None:
            if str(error) not in line:
                line += f": {type(error).__name__}: {error}"
            frames = traceback.extract_tb(error.__traceback__)
            place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else line
            place = _users_place(error) or place
            self._failures[place] += 1
            if self._failures[place] > _MOST_REPEATS:
                return
            line = f"{place}: {line}" if frames else line
            if self._tracebacks:
                line += "\n" + "".join(traceback.format_exception(error))
            if self._failures[place] == _MOST_REPEATS:
                line += " (further failures there are not shown)"
        warn(line)


def show_logs(channels: Iterable[str]) -> None:
    """Show warnings, the compiler's progress, and everything on the given channels."""
    wanted = [channel.lower() for channel in channels]
    for channel in wanted:
        if channel not in CHANNELS:
            hint = did_you_mean(channel, CHANNELS) or f"; they are {', '.join(CHANNELS)}"
            raise SheliakError(f"--log: there is no channel {channel!r}{hint}")
    root = logging.getLogger("sheliak")
    others = [handler for handler in root.handlers if not isinstance(handler, _LogLines)]
    root.handlers = [*others, _LogLines(tracebacks="tasks" in wanted)]
    for channel in CHANNELS:
        quiet = logging.INFO if channel == "kernels" else logging.WARNING
        root.getChild(channel).setLevel(logging.DEBUG if channel in wanted else quiet)
