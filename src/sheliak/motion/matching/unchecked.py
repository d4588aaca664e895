"""Calls a kernel without matching its arguments' types, which is half the cost of a small call."""

from typing import Any, TypeVar, cast

_F = TypeVar("_F")


def unchecked(kernel: _F) -> _F:
    """Only for arrays that the kernel has already accepted, or others made as they were."""
    compiled: Any = kernel
    # With Numba turned off, a kernel is a plain function.
    signatures = getattr(compiled, "signatures", None)
    return cast(_F, compiled.get_overload(signatures[0])) if signatures else kernel
