"""The text of a BVH file: its hierarchy, and its table of numbers."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...core import SheliakError, did_you_mean
from ...geometry.files import decoded, read_bytes
from ...geometry.transforms import Floats
from .limits import MAX_BVH_BYTES, MAX_JOINTS, clip_excess

CHANNELS = tuple(axis + kind for kind in ("position", "rotation", "scale") for axis in "XYZ")

_MAX_VALUE = 1e9
_CODES = {name.lower(): code for code, name in enumerate(CHANNELS)}
_WORD = re.compile(r"\s*+(?:(?:#|//)[^\n]*+\s*+)*+([{}:]|[^\s{}:]+)")
# A name runs to its line's end, or to a brace that opens the joint on the same line.
_NAME = re.compile(r"([^\n]{0,1024}?)(?=\{\s|\{OFFSET|\n|\Z)", re.IGNORECASE)
_ROW = re.compile(r"^[^\S\n]*+([^\s#/][^\n]*)", re.MULTILINE)


@dataclass
class Joint:
    name: str
    parent: int
    offset: Floats | None = None
    end: Floats | None = None
    end_sites: int = 0
    has_channels: bool = False
    channels: dict[int, int] = field(default_factory=dict)
    """From an index into CHANNELS to its column, in the file's order."""


class BvhText:
    def __init__(self, path: Path) -> None:
        self._path = path
        text = decoded(read_bytes(path, MAX_BVH_BYTES)).rstrip("\0\x1a")
        self._text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        self._at = 0
        self._columns = 0
        self.joints: list[Joint] = []
        self.warnings: list[str] = []
        self.frame_time = 0.0
        self.values: Floats = np.empty((0, 0))
        self._expect("HIERARCHY")
        if self._hierarchy():
            self._motion()
        else:
            self.values = np.empty((0, self._columns))
            self.warnings.append(f"{self._place()}: there is no MOTION, only a skeleton")

    def _place(self, at: int | None = None) -> str:
        line = self._text.count("\n", 0, self._at if at is None else at) + 1
        return f"{self._path}:{line}"

    def _error(self, cause: str, at: int | None = None) -> SheliakError:
        return SheliakError(f"{self._place(at)}: {cause}")

    def _peek(self) -> str:
        match = _WORD.match(self._text, self._at)
        return match[1] if match else ""

    def _word(self, wanted: str) -> str:
        if not (match := _WORD.match(self._text, self._at)):
            raise self._error(f"the file ends where {wanted} should be")
        self._at = match.end()
        return match[1]

    def _expect(self, keyword: str) -> None:
        if (word := self._word(keyword)).lower() != keyword.lower():
            raise self._error(f"expected {keyword}, not {word[:40]!r}")

    def _label(self, *keywords: str) -> None:
        for keyword in keywords:
            self._expect(keyword)
        if self._peek() == ":":
            self._word(":")

    def _number(self, wanted: str) -> float:
        return self._value(self._word(wanted), wanted, self._at)

    def _value(self, word: str, wanted: str, at: int) -> float:
        try:
            # Some exporters write their locale's decimal comma. None groups thousands.
            value = float(word.replace(",", "."))
        except ValueError:
            raise self._error(f"{wanted} must be a number, not {word[:40]!r}", at) from None
        if not abs(value) <= _MAX_VALUE:
            cause = f"{wanted} must be finite and within ±{_MAX_VALUE:g}, not {word[:40]}"
            raise self._error(cause, at)
        return value

    def _count(self, wanted: str) -> int:
        if (value := self._number(wanted)) < 0 or value != math.floor(value):
            raise self._error(f"{wanted} must be a whole number, 0 or more, not {value:g}")
        return int(value)

    def _offset(self) -> Floats:
        return np.array([self._number(f"the OFFSET's {axis}") for axis in "XYZ"])

    def _name(self) -> str:
        if not (match := _NAME.match(self._text, self._at)):
            raise self._error("this name is too long")
        self._at = match.end()
        return match[1].strip()

    def _hierarchy(self) -> bool:
        """Read every joint. Returns whether motion follows."""
        self._expect("ROOT")
        while True:
            self._tree()
            if not self._peek():
                return False
            if self._peek().upper() != "ROOT":
                self._label("MOTION")
                return True
            self._expect("ROOT")

    def _tree(self) -> None:
        current = self._open(-1)
        while current >= 0:
            joint = self.joints[current]
            word = self._word(f"the }} of {joint.name!r}")
            match word.upper():
                case "OFFSET" if joint.offset is None:
                    joint.offset = self._offset()
                case "CHANNELS" if not joint.has_channels:
                    self._channels(joint)
                case "JOINT":
                    current = self._open(current)
                case "END" | "ENDSITE":
                    self._end_site(joint)
                case "}" if joint.offset is None:
                    raise self._error(f"the joint {joint.name!r} has no OFFSET")
                case "}":
                    current = joint.parent
                case "OFFSET" | "CHANNELS":
                    raise self._error(f"the joint {joint.name!r} has {word.upper()} twice")
                case _:
                    raise self._error(
                        f"expected OFFSET, CHANNELS, JOINT, End Site or }} in the joint "
                        f"{joint.name!r}, not {word[:40]!r}"
                    )

    def _open(self, parent: int) -> int:
        if len(self.joints) == MAX_JOINTS:
            raise self._error(f"too many joints; the limit is {MAX_JOINTS:,}")
        self.joints.append(Joint(self._name(), parent))
        self._expect("{")
        return len(self.joints) - 1

    def _end_site(self, joint: Joint) -> None:
        joint.end_sites += 1
        if joint.end_sites > 16:
            raise self._error(f"the joint {joint.name!r} has more than 16 End Sites")
        self._name()
        self._expect("{")
        self._expect("OFFSET")
        offset = self._offset()
        self._expect("}")
        if joint.end is None:
            joint.end = offset

    def _channels(self, joint: Joint) -> None:
        joint.has_channels = True
        count = self._count("the number of CHANNELS")
        for _ in range(count):
            word = self._word("a channel")
            if (code := _CODES.get(word.lower())) is None:
                raise self._error(
                    f"the joint {joint.name!r} declares {count} channels, but {word[:40]!r} "
                    f"is not one{did_you_mean(word, CHANNELS)}"
                )
            if code in joint.channels:
                raise self._error(f"the joint {joint.name!r} has {CHANNELS[code]} twice")
            joint.channels[code] = self._columns
            self._columns += 1

    def _motion(self) -> None:
        self._label("Frames")
        declared, declared_at = self._count("the number of frames"), self._at
        if excess := clip_excess(declared, len(self.joints), 0.0):
            raise self._error(excess)
        self._label("Frame", "Time")
        self.frame_time = self._number("the frame time")
        if declared <= 1 and self.frame_time == 0:
            self.frame_time = 1 / 30
        if self.frame_time < 1e-5:
            raise self._error(f"the frame time must be 0.00001 s or more, not {self.frame_time:g}")
        if excess := clip_excess(declared, len(self.joints), (declared - 1) * self.frame_time):
            raise self._error(excess)
        self.values = self._rows(declared) if self._columns else np.empty((declared, 0))
        if (held := len(self.values)) != declared:
            cause = f"the file declares {declared:,} frames but holds {held:,}"
            if held < declared - 1 or not held:
                raise self._error(f"{cause}; is it cut short?", len(self._text.rstrip()))
            self.warnings.append(f"{self._place(declared_at)}: {cause}")

    def _rows(self, declared: int) -> Floats:
        rows: list[Floats] = []
        for match in _ROW.finditer(self._text, self._at):
            if len(rows) > declared:
                cause = f"the file declares {declared:,} frames but holds more"
                raise self._error(cause, match.start())
            words = match[1].split(maxsplit=self._columns)
            if len(words) != self._columns:
                count = len(words) if len(words) < self._columns else f"over {self._columns}"
                raise self._error(
                    f"frame {len(rows)} has {count} numbers, "
                    f"but the hierarchy has {self._columns} channels",
                    match.start(),
                )
            rows.append(self._row(words, match.start()))
        return np.array(rows).reshape(len(rows), self._columns)

    def _row(self, words: list[str], at: int) -> Floats:
        try:
            row = np.array(words, np.float64)
            if np.abs(row).max() <= _MAX_VALUE:
                return row
        except ValueError:
            pass
        row = np.empty(self._columns)
        for joint in self.joints:
            for code, column in joint.channels.items():
                row[column] = self._value(words[column], f"{CHANNELS[code]} of {joint.name!r}", at)
        return row
