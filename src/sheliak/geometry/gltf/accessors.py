"""Typed arrays out of a glTF's buffers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..transforms import Floats
from .document import Document
from .fields import MAX_NUMBER, Field

MAX_IMPLIED_ZEROS = 8_000_000

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_UNSIGNED = (5121, 5123, 5125)
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    """Each array is count × width, and is charged to the document whenever it is read."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._table = document.root["accessors"]

    def count(self, reference: Field) -> int:
        return reference.entry_of(self._table)["count"].integer(least=1)

    def floats(self, reference: Field, *types: str, fractions: bool = False) -> Floats:
        """With `fractions`, whole numbers are normalised even if the exporter forgot to say so."""
        accessor = reference.entry_of(self._table)
        raw = self._read(accessor, reference, types, tuple(_COMPONENTS))
        if raw.dtype.kind == "f":
            if not (fine := np.abs(raw) <= MAX_NUMBER).all():
                row = int(np.argmin(fine.all(axis=1)))
                raise accessor.error(f"element {row} is not finite, or is beyond ±{MAX_NUMBER:g}")
        elif accessor["normalized"].choice((False, True), False) or fractions:
            return np.asarray(np.maximum(raw / np.iinfo(raw.dtype).max, -1.0), np.float64)
        return raw.astype(np.float64)

    def indices(self, reference: Field, kind: str) -> NDArray[np.int64]:
        accessor = reference.entry_of(self._table)
        return self._read(accessor, reference, (kind,), _UNSIGNED).astype(np.int64)

    def _read(
        self, accessor: Field, user: Field, types: tuple[str, ...], components: tuple[int, ...]
    ) -> NDArray[Any]:
        if accessor["type"].value not in types:
            raise accessor["type"].wrong(f"{' or '.join(types)} for {user.name}")
        width = _WIDTHS[accessor["type"].text()]
        dtype = np.dtype(_COMPONENTS[accessor["componentType"].choice(components)])
        count = accessor["count"].integer(least=1)
        self._document.spend(count * width * 8, accessor["count"])
        if accessor["bufferView"]:
            values = self._elements(accessor, dtype, count, width)
        elif count * width > MAX_IMPLIED_ZEROS:
            limit = MAX_IMPLIED_ZEROS // width
            raise accessor["count"].wrong(f"at most {limit:,} where there is no bufferView")
        else:
            values = np.zeros((count, width), dtype)
        if sparse := accessor["sparse"]:
            values = self._overlaid(values.copy(), sparse)
        return values

    def _overlaid(self, values: NDArray[Any], sparse: Field) -> NDArray[Any]:
        if (count := sparse["count"].integer(least=1)) > len(values):
            raise sparse["count"].wrong(f"at most the accessor's count, {len(values)}")
        dtype = np.dtype(_COMPONENTS[sparse["indices"]["componentType"].choice(_UNSIGNED)])
        rows = self._elements(sparse["indices"], dtype, count, 1)[:, 0]
        if rows.max() >= len(values):
            raise sparse["indices"].error(f"names element {rows.max()} of only {len(values)}")
        values[rows] = self._elements(sparse["values"], values.dtype, count, values.shape[1])
        return values

    def _elements(self, owner: Field, dtype: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        data, view = self._document.view(owner["bufferView"])
        size = dtype.itemsize * width
        stride = view["byteStride"].integer(0) or size
        if not size <= stride <= 252:
            raise view["byteStride"].wrong(f"from {size} to 252 for {owner.name}")
        start = owner["byteOffset"].integer(0)
        if (end := start + stride * (count - 1) + size) > len(data):
            raise owner.error(
                f"its {count:,} elements end at byte {end:,}, but {view.name} has {len(data):,}"
            )
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))
