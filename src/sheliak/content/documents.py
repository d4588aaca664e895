"""TOML, read within limits into values that remember where they were written."""

import codecs
import math
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import Problem, refusal
from .limits import MAX_FILE_BYTES, MAX_NESTING, MAX_VALUES
from .lines import KeyPath, index_lines

_TOO_DEEP = f"tables and lists may be nested at most {MAX_NESTING} deep"
_TOO_MANY = f"a data file may hold at most {MAX_VALUES:,} values"
_TOO_BIG = f"a data file may have at most {MAX_FILE_BYTES:,} bytes"
# Strings and comments are matched only to be skipped. An unclosed one runs to its line's or the
# file's end, so that no text is scanned twice.
_TOKEN = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|'
    r"'''(?:[^']++|'(?!''))*+'{0,5}|"
    r'"(?:[^"\\\n]++|\\.)*+"?|'
    r"'[^'\n]*+'?|#[^\n]*+|[\[\]{}.,=\n]",
    re.DOTALL,
)
_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")


class Source:
    """A file, or an option on the command line (which has no `text`)."""

    def __init__(self, name: str, feature: str, text: str | None = None) -> None:
        self.name = name
        self.feature = feature
        self._text = text
        self._lines: dict[KeyPath, int] | None = None
        self.is_option = text is None

    def line_of(self, path: KeyPath) -> int:
        if self._text is None:
            return 0
        if self._lines is None:
            self._lines = index_lines(self._text)
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)


class Inherited(str):
    """Text from another feature's file. If it is an id or a path, it means what it meant there."""

    feature: str
    from_option: bool
    """On the command line, an id may name an asset of any feature."""


class Refused(float):
    """Stands for a number that no field may hold. It was reported when its file was read."""


class Node:
    """A scalar, a list of nodes or a table of nodes. Nodes are shared, so never changed."""

    __slots__ = ("path", "source", "value")

    def __init__(self, value: Any, source: Source, path: KeyPath) -> None:
        self.value = value
        self.source = source
        self.path = path

    def holding(self, value: Any) -> "Node":
        return Node(value, self.source, self.path)

    def plain(self, feature: str | None = None) -> Any:
        """A fresh copy in Python's own types, as an asset of `feature` sees it."""
        value = self.value
        if type(value) is dict:
            return {key: child.plain(feature) for key, child in value.items()}
        if type(value) is list:
            return [child.plain(feature) for child in value]
        source = self.source
        if type(value) is str and feature and (feature != source.feature or source.is_option):
            value = Inherited(value)
            value.feature, value.from_option = source.feature, source.is_option
        return value

    def at(self, path: Iterable[str | int]) -> "Node":
        """The node at `path`, or the last one on the way there."""
        node = self
        for step in path:
            if not has_step(node.value, step):
                break
            node = node.value[step]
        return node

    def problem(self, cause: str) -> Problem:
        return Problem(self.source.name, self.source.line_of(self.path), cause)


def without_origins(value: Any) -> Any:
    """A plain value with ordinary strings, for a field that takes anything."""
    if type(value) is dict:
        return {key: without_origins(item) for key, item in value.items()}
    if type(value) is list:
        return [without_origins(item) for item in value]
    return str(value) if type(value) is Inherited else value


def has_step(value: Any, step: str | int) -> bool:
    if isinstance(value, dict):
        return step in value
    return isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value)


def spelled(path: Iterable[str | int]) -> str:
    """A path as messages show it: `modifiers[0].magnitude`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in path)
    return "".join(steps).removeprefix(".")


def read_bytes(file: Path) -> bytes:
    """A data file, cut off just past the limit."""
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise refusal(f"cannot be read: {error.strerror}", file, 1) from None


def read_document(
    file: Path, feature: str, problems: list[Problem], data: bytes | None = None
) -> Node:
    """Raises if the file is not TOML. Values that no field may hold are added to `problems`."""
    data = read_bytes(file) if data is None else data
    if len(data) > MAX_FILE_BYTES:
        raise refusal(_TOO_BIG, file, 1)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refusal("this is not UTF-8 text; save the file as UTF-8", file, line) from None
    return parse_document(text, str(file), feature, problems)


def parse_document(text: str, name: str, feature: str, problems: list[Problem]) -> Node:
    if len(text) > MAX_FILE_BYTES:
        raise refusal(_TOO_BIG, name, 1)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if excess := first_excess(text):
        raise refusal(excess[0], name, excess[1])
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise refusal(*_syntax_error(str(error), text, name)) from None
    except ValueError:
        # Python refuses to read a whole number of thousands of digits.
        digits = re.search(r"[\d_]{600}", text)
        line = text.count("\n", 0, digits.start() if digits else 0) + 1
        raise refusal("this number is too large", name, line) from None
    return to_node(table, Source(name, feature, text), (), problems)


def to_node(value: Any, source: Source, path: KeyPath, problems: list[Problem]) -> Node:
    node = Node(value, source, path)
    if len(path) > MAX_NESTING:
        raise refusal(_TOO_DEEP, source.name, source.line_of(path))
    if type(value) is dict:
        node.value = {k: to_node(v, source, (*path, k), problems) for k, v in value.items()}
    elif type(value) is list:
        node.value = [to_node(v, source, (*path, i), problems) for i, v in enumerate(value)]
    elif type(value) is float and not math.isfinite(value):
        problems.append(node.problem(f"{spelled(path)}: must be a finite number, not {value}"))
        node.value = Refused(value)
    elif type(value) is int and value.bit_length() > 64:
        problems.append(node.problem(f"{spelled(path)}: this number is too large"))
        node.value = Refused(math.inf)
    return node


def first_excess(text: str) -> tuple[str, int] | None:
    """A limit that the text passes, and where, before it can overflow or stall the parser."""
    depth = dots = values = 0
    previous = ""
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if mark == ".":
            dots += 1
        elif mark[0] not in "\"'":
            dots = 0
            depth += (mark in "[{") - (mark in "]}")
            values += mark in ",[" or (mark == "=" and previous != ",")
            previous = mark
        if depth > MAX_NESTING or dots > MAX_NESTING or values > MAX_VALUES:
            cause = _TOO_MANY if values > MAX_VALUES else _TOO_DEEP
            return cause, text.count("\n", 0, token.start()) + 1
    return None


def _syntax_error(message: str, text: str, name: str) -> tuple[str, str, int]:
    position = _POSITION.search(message)
    lines = text.rstrip("\n").split("\n")
    line = min(int(position[1]), len(lines)) if position and position[1] else len(lines)
    cause = _POSITION.sub("", message)[:200]
    cause = cause[:1].lower() + cause[1:]
    if cause == "cannot overwrite a value":
        cause = "this key is given twice"
    elif any(quote in lines[line - 1] for quote in "“”‘’"):
        cause += '; use straight quotes (")'
    elif any(char.isspace() and not char.isascii() for char in lines[line - 1]):
        cause += "; this line has a special space, such as a non-breaking one: retype it"
    elif cause == "invalid value":
        cause += '; write text in "quotes", true and false in lower case, and numbers like 0.5'
    return f"not valid TOML: {cause}", name, line
