"""Text with bindings in braces: `{weapon.magazine} / {weapon.spare}`, `{match.remaining:clock}`.

A model's text is inserted once and never read as a template again.
"""

import re
from collections.abc import Callable, Mapping
from math import ceil
from numbers import Real
from typing import Any

from sheliak.core import did_you_mean

from .expressions import BindingError, Expression, as_number, parse_expression
from .scope import Scope

MAX_TEXT = 4000

_PIECE = re.compile(r"\{\{|\}\}|\{((?:'[^']*'|[^{}':])*)(?::\s*(\w*)\s*)?\}|[{}]|[^{}]+")
# Control characters (some are commands to a text renderer), halves of surrogate pairs, and the
# marks that reverse the direction of writing.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u200b-\u200f\u202a-\u202e]")
_IMMUTABLE = (str, int, float, bool, type(None))
_BREAK = re.compile("\r\n|[\n\r\v\f\u2028\u2029]")


def _lines(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Real):
        number = as_number(value)
        return "" if number is None else f"{round(number, 2) + 0:.2f}".rstrip("0").rstrip(".")
    text = _UNPRINTABLE.sub("", str(value)[:MAX_TEXT])
    return _BREAK.sub("\n", text).replace("\t", " ")


def _plain(value: Any) -> str:
    return _lines(value).replace("\n", " ")


def _clock(seconds: float) -> str:
    minutes, rest = divmod(ceil(max(seconds, 0)), 60)
    return f"{minutes}:{rest:02}"


def _numeric(write: Callable[[float], str]) -> Callable[[Any], str]:
    return lambda value: "" if (number := as_number(value)) is None else write(number)


FORMATS: Mapping[str, Callable[[Any], str]] = {
    "clock": _numeric(_clock),
    "whole": _numeric(lambda value: str(round(value))),
    "ceil": _numeric(lambda value: str(ceil(value))),
    "tenths": _numeric(lambda value: f"{value:.1f}"),
    "percent": _numeric(lambda value: f"{round(value * 100)}%"),
    "signed": _numeric(lambda value: f"{round(value):+}"),
    "upper": lambda value: _plain(value).upper(),
    "count": lambda value: str(len(value)) if isinstance(value, list | tuple) else "0",
    "lines": _lines,
}


def parse_template(source: str) -> Expression:
    if len(source) > MAX_TEXT:
        raise BindingError(f"a text has at most {MAX_TEXT} characters, not {len(source)}")
    parts = [_part(source, piece) for piece in _PIECE.finditer(source)]
    if len(parts) == 1:
        return parts[0]
    readers = [part.read for part in parts]
    return Expression(
        lambda scope: "".join([read(scope) for read in readers]),
        tuple(path for part in parts for path in part.paths),
        "text",
    )


def _part(source: str, piece: re.Match[str]) -> Expression:
    whole, binding, name = piece[0], piece[1], piece[2]
    if whole in ("{", "}"):
        raise BindingError(
            f"in the text {source[:80]!r}: a {whole!r} has no partner, or holds more than a binding"
            f" and a format's name; write {whole * 2!r} for the sign itself"
        )
    if binding is None:
        literal = whole[0] if whole in ("{{", "}}") else _lines(whole)
        return Expression(lambda _: literal, (), "text")
    write = _plain if name is None else FORMATS.get(name.lower())
    if write is None:
        hint = did_you_mean(name, FORMATS) or f"; the formats are {', '.join(FORMATS)}"
        raise BindingError(f"{name!r} is not a format{hint}")
    read, paths, _ = parse_expression(binding)
    # Most values stay the same from frame to frame, and writing costs more than comparing.
    last_value: Any = None
    last_text = write(None)

    def written(scope: Scope) -> str:
        nonlocal last_value, last_text
        value = read(scope)
        kind = type(value)
        if kind is not type(last_value) or kind not in _IMMUTABLE or value != last_value:
            last_value, last_text = value, write(value)
        return last_text

    return Expression(written, paths, "text")
