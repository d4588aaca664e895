"""Where caches live, and how files are written without ever leaving half of one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import platformdirs


def cache_folder(name: str) -> Path:
    """A writable folder for things that can be made again. `SHELIAK_CACHE` moves them all."""
    root = os.environ.get("SHELIAK_CACHE") or platformdirs.user_cache_dir("sheliak")
    folder = Path(root, name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    except OSError:
        pass
    # Private and new, since compiled code must not be read from a place that others can write.
    return Path(tempfile.mkdtemp(prefix=f"sheliak-{name}-"))


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes `path`'s place only if the block ends without an error."""
    if path.exists() and not path.is_file():
        # A pipe or a device cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
