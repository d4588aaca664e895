"""Keeps baked pictures on disk, under a hash of what they were made from."""

import hashlib
import logging
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from sheliak.core.storage import atomic_write, cache_folder

from .patches import Array

log = logging.getLogger("sheliak.render")

_KEPT = 48


def cached(inputs: Iterable[bytes], make: Callable[[], list[Array]]) -> list[Array]:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    for data in inputs:
        digest.update(data)
    path = cache_folder("art") / f"{digest.hexdigest()[:32]}.npz"
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
            return [stored[name] for name in stored.files]
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        log.debug("baking %s", path.name)
    arrays = make()
    try:
        with atomic_write(path) as draft:
            np.savez(draft, *arrays)
        for old in sorted(path.parent.glob("*.npz"), key=lambda p: p.stat().st_mtime)[:-_KEPT]:
            old.unlink()
    except OSError as error:
        log.debug("could not keep %s: %s", path.name, error)
    return arrays
