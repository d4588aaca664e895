"""A batch's memory: a header line, then a line for each match as it ends. It only ever grows."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Self

import msgspec

from sheliak.core import SheliakError

from .records import FORMAT, Header, Outcome

JOURNAL, TABLE, REPORT = "journal.jsonl", "matches.csv", "report.html"
_OPENING = b'{"format":'
_LONGEST_LINE = 1 << 26


class _Versioned(msgspec.Struct):
    format: int


class Journal:
    """Opening one locks its folder, and changes nothing that is there. `begin` starts writing."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / JOURNAL
        self.header: Header | None = None
        self.outcomes: dict[int, Outcome] = {}
        self._whole_bytes = 0
        with self._plain_errors():
            for other in () if self.path.exists() else (folder / TABLE, folder / REPORT):
                if other.exists():
                    raise SheliakError(
                        f"{other}: there is no {JOURNAL} beside it to resume from, and it would "
                        "be overwritten; choose another folder"
                    )
            folder.mkdir(parents=True, exist_ok=True)
            self._file = self.path.open("a+b")
        try:
            if not _lock(self._file):
                raise SheliakError(f"{folder}: another batch is running in this folder")
            with self._plain_errors():
                self._read()
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._plain_errors():
            self._file.close()

    def fileno(self) -> int:
        return self._file.fileno()

    def begin(self, header: Header) -> None:
        """Drop a line that an interruption tore, and start a new journal with its header."""
        with self._plain_errors():
            if self._file.seek(0, os.SEEK_END) > self._whole_bytes:
                self._file.truncate(self._whole_bytes)
        if self.header is None:
            self._append(header)
            self.header = header

    def add(self, outcome: Outcome) -> None:
        self._append(outcome)
        self.outcomes[outcome.number] = outcome

    def _append(self, record: Header | Outcome) -> None:
        with self._plain_errors():
            self._file.write(msgspec.json.encode(record) + b"\n")
            self._file.flush()
            os.fsync(self._file.fileno())

    def _read(self) -> None:
        self._file.seek(0)
        for number, raw in enumerate(iter(lambda: self._file.readline(_LONGEST_LINE), b""), 1):
            line = raw.removeprefix(b"\xef\xbb\xbf")
            # After a power cut, the end of a file may be zeros.
            ours = number > 1 or _OPENING.startswith(line.rstrip(b"\0")[: len(_OPENING)])
            if ours and not line.endswith(b"\n") and len(raw) < _LONGEST_LINE:
                return
            try:
                self._adopt(line)
            except (ValueError, RecursionError, msgspec.DecodeError) as error:
                mend = (
                    "delete the line to play its match again" if number > 1 else "use another --out"
                )
                raise SheliakError(f"{self.path}:{number}: {str(error)[:200]}; {mend}") from None
            self._whole_bytes += len(raw)

    def _adopt(self, line: bytes) -> None:
        if self.header is None:
            if (found := msgspec.json.decode(line, type=_Versioned).format) != FORMAT:
                raise ValueError(f"it has format {found}, and this Sheliak reads {FORMAT}")
            self.header = msgspec.json.decode(line, type=Header)
        elif line.strip():
            outcome = msgspec.json.decode(line, type=Outcome)
            if not 1 <= outcome.number <= self.header.settings.total:
                raise ValueError(f"this batch has no match {outcome.number}")
            self.outcomes.setdefault(outcome.number, outcome)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = error.filename or self.path
            raise SheliakError(f"{place}: cannot be written: {error.strerror}") from None


def _lock(file: IO[bytes]) -> bool:
    """The system lets go of it when the process ends, however that happens."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError as error:
        raise SheliakError(f"{file.name}: cannot be locked: {error.strerror}") from None
    return True
