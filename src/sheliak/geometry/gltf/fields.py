"""Values in a glTF's JSON that know where they are."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...core import SheliakError
from ..transforms import Floats

MAX_NUMBER = 1e12

_T = TypeVar("_T")


class Field:
    """A missing value, or a null, is false. Asking for it gives the default, or else an error."""

    __slots__ = ("_key", "_parent", "path", "value")

    def __init__(
        self, path: Path, value: Any, parent: "Field | None" = None, key: str | int = ""
    ) -> None:
        self.path, self.value, self._parent, self._key = path, value, parent, key

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Field":
        if self.value is not None and not isinstance(self.value, dict):
            raise self.wrong("an object")
        return Field(self.path, self.value.get(key) if self.value else None, self, key)

    @property
    def name(self) -> str:
        """Such as "meshes[0].primitives[1].indices"."""
        if self._parent is None:
            return ""
        step = f"[{self._key}]" if isinstance(self._key, int) else f".{self._key}"
        return (self._parent.name + step).removeprefix(".")

    def says(self, text: str) -> str:
        return f"{self.path}: {self.name or 'the JSON'}: {text}"

    def error(self, cause: str) -> SheliakError:
        return SheliakError(self.says(cause))

    def wrong(self, wanted: str) -> SheliakError:
        if self.value is None:
            return self.error(f"is missing; it must be {wanted}")
        if isinstance(self.value, dict):
            return self.error(f"must be {wanted}, not an object")
        if isinstance(self.value, list) and any(isinstance(v, list | dict) for v in self.value):
            return self.error(f"must be {wanted}, not a nested list")
        return self.error(f"must be {wanted}, not {json.dumps(self.value)[:80]}")

    def items(self, limit: int | None = None) -> list["Field"]:
        values = self._list()
        if limit is not None and len(values) > limit:
            raise self.error(f"has {len(values):,} entries; the limit is {limit:,}")
        return [Field(self.path, value, self, index) for index, value in enumerate(values)]

    def index_in(self, table: "Field") -> int:
        """This value, as the index of one of a list's entries."""
        if (index := self.integer()) >= (count := len(table._list())):
            raise self.error(f"there is no {table.name}[{index}]; the file has {count}")
        return index

    def entry_of(self, table: "Field") -> "Field":
        index = self.index_in(table)
        return Field(self.path, table.value[index], table, index)

    def integer(self, default: int | None = None, least: int = 0) -> int:
        value = default if self.value is None else self.value
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value < 2**53:
            raise self.wrong(f"a whole number, {least} or more")
        return value

    def text(self, default: str | None = None) -> str:
        value = default if self.value is None else self.value
        if not isinstance(value, str):
            raise self.wrong("text")
        return value

    def choice(self, known: Sequence[_T], default: _T | None = None) -> _T:
        value = default if self.value is None else self.value
        if value not in known:
            raise self.wrong(f"one of {', '.join(map(str, known))}")
        return known[known.index(value)]

    def number(self, default: float) -> float:
        if self.value is not None and not _is_number(self.value):
            raise self.wrong("a finite number")
        return float(default if self.value is None else self.value)

    def numbers(self, default: Sequence[float]) -> Floats:
        """As many as the default has."""
        values = list(default) if self.value is None else self.value
        count = len(default)
        if not (isinstance(values, list) and len(values) == count and all(map(_is_number, values))):
            raise self.wrong(f"{count} finite numbers")
        return np.array(values, np.float64)

    def _list(self) -> list[Any]:
        if self.value is not None and not isinstance(self.value, list):
            raise self.wrong("a list")
        return self.value or []


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_NUMBER
