"""Moves a process's heap onto huge pages, where Linux offers them.

A tick touches objects on thousands of small pages, more than the processor keeps the addresses of.
This changes the whole process, so commands and windows call it, and a `Match` does not.
"""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

_HUGE_PAGE = 2 << 20
_MADV_COLLAPSE = 25


def gather_pages() -> None:
    """Call once all is loaded. It takes some tens of milliseconds, and may do nothing."""
    if sys.platform != "linux":
        return
    with suppress(OSError, AttributeError):
        # The call would override an administrator's choice.
        if "[never]" in Path("/sys/kernel/mm/transparent_hugepage/enabled").read_text():
            return
        advise = ctypes.CDLL(None).madvise
        advise.argtypes = ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int
        for start, end in _heaps():
            # One page at a time, since a range is given up at its first failure.
            for page in range(start + -start % _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE):
                advise(page, _HUGE_PAGE, _MADV_COLLAPSE)


def _heaps() -> list[tuple[int, int]]:
    """The ranges that are private, writable and no file's."""
    found = []
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        addresses, access, _, _, _, *name = line.split()
        if access == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = addresses.split(b"-")
            found.append((int(start, 16), int(end, 16)))
    return found
