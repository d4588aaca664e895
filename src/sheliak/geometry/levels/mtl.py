"""An OBJ file's material libraries. They only paint, so whatever is wrong is only a warning."""

import re
from dataclasses import replace
from math import isfinite, sqrt
from pathlib import Path

from sheliak.core import SheliakError

from ..files import decoded, located, read_bytes
from ..obj import MAX_MATERIALS, statements
from .model import Paint

_MAX_LIBRARY_BYTES = 4 * 2**20
_MAX_PICTURE_BYTES = 64 * 2**20
_MAX_TOTAL_BYTES = 2**30
_OPTIONS = re.compile(
    r"^(?:-(?:imfchan|type) \S+ |-[a-z]+ (?:(?:on|off|[-+]?[\d.]+) ){1,3})*", re.IGNORECASE
)


class MaterialLibrary:
    def __init__(self, model: Path, root: Path) -> None:
        self.paints: dict[str, Paint] = {}
        self.files: list[Path] = []
        self.warnings: list[str] = []
        self._model, self._root = model, root
        self._read: dict[Path, bytes] = {}

    def read(self, words: list[str]) -> None:
        """The words after `mtllib` are one name with spaces in it, or else several names."""
        several = len(words) > 1 and all(word.lower().endswith(".mtl") for word in words)
        for name in words if several else [" ".join(words)]:
            try:
                path = self._find(self._model, name)
                self._parse(path, decoded(self._bytes(path, _MAX_LIBRARY_BYTES)))
            except SheliakError as error:
                self.warnings.append(f"{self._model}: its materials are left out: {error}")

    def _parse(self, path: Path, text: str) -> None:
        name = None
        for line, (keyword, *words) in statements(text):
            if keyword.lower() == "newmtl":
                if len(self.paints) >= MAX_MATERIALS:
                    raise SheliakError(f"there may be at most {MAX_MATERIALS} of them")
                name = " ".join(words)
                # The format cannot say, and Blender shows both sides.
                self.paints[name] = Paint(colour=(0.8, 0.8, 0.8), two_sided=True)
            elif name is not None:
                try:
                    self.paints[name] = self._with(self.paints[name], keyword.lower(), words, path)
                except SheliakError as error:
                    self.warnings.append(f"{path}:{line}: {keyword} is left out: {error}")

    def _with(self, paint: Paint, keyword: str, words: list[str], path: Path) -> Paint:
        match keyword:
            case "kd" if paint.picture is None:
                return replace(paint, colour=_three(words, 1.0))
            case "ke" if paint.emission_picture is None:
                return replace(paint, emission=_three(words, 100.0))
            case "ns":
                return replace(paint, roughness=1 - sqrt(_three(words, 1000.0)[0] / 1000))
            case "d" if (opacity := _three(words, 1.0)[0]) < 1:
                return replace(paint, opacity=opacity, alpha="BLEND")
            case "map_d":
                return replace(paint, alpha="MASK")
            case "map_kd":
                return replace(paint, colour=(1, 1, 1), picture=self._picture(path, words))
            case "map_ke":
                picture = self._picture(path, words)
                return replace(paint, emission=(1, 1, 1), emission_picture=picture)
        return paint

    def _picture(self, library: Path, words: list[str]) -> bytes:
        name = _OPTIONS.sub("", " ".join(words)[:4096])
        return self._bytes(self._find(library, name), _MAX_PICTURE_BYTES)

    def _find(self, namer: Path, name: str) -> Path:
        path = located(self._root, namer.parent, name.strip('"'))
        if path is None:
            raise SheliakError(f"{name[:200]!r} leads out of the feature; copy the file in")
        self.files.append(path)
        return path

    def _bytes(self, path: Path, limit: int) -> bytes:
        if path not in self._read:
            left = _MAX_TOTAL_BYTES - sum(map(len, self._read.values()))
            self._read[path] = read_bytes(path, min(limit, left))
        return self._read[path]


def _three(words: list[str], most: float) -> tuple[float, float, float]:
    """One number stands for three of the same."""
    try:
        numbers = [float(word) for word in words[:3]]
    except ValueError:
        numbers = []
    if len(numbers) not in (1, 3) or not all(map(isfinite, numbers)):
        raise SheliakError(f"it needs one or three numbers, not {' '.join(words)[:60]!r}")
    red, green, blue = (min(max(number, 0.0), most) for number in (numbers * 3)[:3])
    return red, green, blue
