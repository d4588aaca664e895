"""The file that a recording goes to."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from sheliak.core import SheliakError


def check_writable(path: Path) -> None:
    """Refuse now what could never be written, and change nothing."""
    try:
        if path.is_dir():
            raise SheliakError(f"{path}: cannot be written: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise SheliakError(f"{path}: cannot be written: it is read-only")
        if path.is_file() or not path.exists():
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise SheliakError(f"{path}: cannot be written: {error.strerror}") from None


class Output:
    """A file that is already there is replaced only once the first `write` has worked."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._file: IO[bytes] | None = None

    def write(self, data: bytes) -> None:
        """Hands the bytes to the system at once, so that they outlive a killed process."""
        path = self._path
        if self._file is None and path.exists() and not path.is_file():
            self._file = path.open("wb")
        if self._file is None:
            draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.part")
            try:
                draft.write_bytes(data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
            self._file = path.open("ab")
        else:
            self._file.write(data)
            self._file.flush()

    def close(self) -> None:
        if self._file is not None:
            # Only what a failed write left behind is flushed here, and that has been reported.
            with suppress(OSError):
                self._file.close()
