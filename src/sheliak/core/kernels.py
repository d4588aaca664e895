"""Compiles small array functions with Numba, cached in a writable place.

Numba's own cache misses an edit to a called kernel in another file. So each folder of kernels is
cached under a hash of every file in it that defines one.
"""

import hashlib
import inspect
import logging
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from .storage import cache_folder

log = logging.getLogger("sheliak.kernels")

_F = TypeVar("_F", bound=Callable[..., Any])
_configuring = threading.RLock()


def kernel(signature: str) -> Callable[[_F], _F]:
    """Compile a function that Python calls, for this one signature, as its module is imported."""

    def compile_now(function: _F) -> _F:
        folder = _folder_for(Path(inspect.getfile(function)).parent)
        if not any(folder.glob(f"*/*.{function.__name__}-*.nbi")):
            log.info("compiling %s", function.__name__.strip("_").replace("_", " "))
        with _configuring:
            before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                compiler = numba.njit(signature, cache=True, nogil=True, error_model="numpy")
                return cast(_F, compiler(function))
            finally:
                numba.config.CACHE_DIR = before

    return compile_now


def subkernel(function: _F) -> _F:
    """Mark a function that only kernels call. It is compiled and cached as part of them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(_F, numba.njit(nogil=True, error_model="numpy", **options)(function))


@cache
def _folder_for(package: Path) -> Path:
    digest = hashlib.sha256(numba.__version__.encode() + Path(__file__).read_bytes())
    for file in sorted(package.glob("*.py")):
        if b"core.kernels" in (source := file.read_bytes()):
            digest.update(source)
    return cache_folder(f"kernels-{package.name}-{digest.hexdigest()[:16]}")
