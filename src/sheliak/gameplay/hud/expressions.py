"""The little language of bindings. It reads paths and computes; it can call nothing.

Loosest first: `a if b else c`, `or`, `and`, `not`, comparisons, `+ -`, `* / @`. A missing value
is None: it is false, spreads through arithmetic, and is neither less nor more than anything.
"""

import operator
import re
from collections.abc import Callable, Mapping
from math import isfinite
from numbers import Real
from typing import Any, NamedTuple, NoReturn

from sheliak.core import SheliakError

from .colours import as_colour, parse_colour
from .scope import LiveRow, Scope

MAX_LENGTH = 400
MAX_DEPTH = 16

Reader = Callable[[Scope], Any]

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>[0-9]+(?:\.[0-9]+)?)(?![\w.])
    | (?P<colour>\#\w*)
    | '(?P<text>[^']*)'
    | (?P<word>[^\W\d]\w*(?:\.\w+)*)
    | (?P<sign>[<>=!]=|[-+*/@<>()])
    )""",
    re.VERBOSE,
)
_CONSTANTS = {"true": True, "false": False, "none": None}
_KEYWORDS = ("if", "else", "or", "and", "not", "in")


class BindingError(SheliakError, ValueError):
    """A binding cannot be read."""


class Expression(NamedTuple):
    read: Reader
    paths: tuple[str, ...]
    """Every path that it reads. With none, its value never changes."""
    kind: str = "any"
    """`number`, `text`, `colour` or `flag`, where that is plain without a model."""


def parse_expression(source: str) -> Expression:
    if len(source) > MAX_LENGTH:
        raise BindingError(f"a binding has at most {MAX_LENGTH} characters, not {len(source)}")
    return _Parser(source).whole()


def as_number(value: object) -> float | None:
    """The value, if it is a number of a sane size."""
    if isinstance(value, (int, float)):
        return value if -1e15 < value < 1e15 else None
    return as_number(float(value)) if value is not None and isinstance(value, Real) else None


def _numeric(apply: Callable[[float, float], Any]) -> Callable[[Any, Any], Any]:
    def checked(left: Any, right: Any) -> Any:
        left, right = as_number(left), as_number(right)
        return None if left is None or right is None else apply(left, right)

    return checked


def _divide(left: float, right: float) -> float | None:
    return left / right if right and isfinite(left / right) else None


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left.lower() == right.lower()  # Tags ignore case.
    return bool(left == right)


def _with_opacity(colour: Any, opacity: Any) -> Any:
    red, green, blue, alpha = as_colour(colour)
    return (red, green, blue, alpha * min(max(as_number(opacity) or 0.0, 0.0), 1.0))


_Operators = Mapping[str, Callable[[Any, Any], Any]]
_COMPARISONS: _Operators = {
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "in": lambda one, many: isinstance(many, list | tuple) and any(_equal(one, v) for v in many),
    "<": _numeric(operator.lt),
    "<=": _numeric(operator.le),
    ">": _numeric(operator.gt),
    ">=": _numeric(operator.ge),
}
_SUMS: _Operators = {"+": _numeric(operator.add), "-": _numeric(operator.sub)}
_PRODUCTS: _Operators = {"*": _numeric(operator.mul), "/": _numeric(_divide), "@": _with_opacity}


def _constant(value: Any, kind: str) -> Expression:
    return Expression(lambda _: value, (), kind)


def _path(path: str) -> Expression:
    root, *keys = path.split(".")
    if root not in ("item", "outer"):
        return Expression(lambda scope: scope.readings[path], (path,))

    rest = ".".join(keys)

    def read(scope: Scope) -> Any:
        value = scope.item if root == "item" else scope.outer and scope.outer.item
        if keys and isinstance(value, LiveRow):
            return value.get(rest)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def read_field(scope: Scope) -> Any:
        item = scope.item
        return item.get(rest) if isinstance(item, (dict, LiveRow)) else None

    return Expression(read_field if root == "item" and len(keys) == 1 else read, (path,))


def _joined(word: str, left: Expression, right: Expression) -> Expression:
    first, second, paths = left.read, right.read, left.paths + right.paths
    if word == "and":
        return Expression(lambda scope: first(scope) and second(scope), paths)
    return Expression(lambda scope: first(scope) or second(scope), paths)


def _applied(
    apply: Callable[[Any, Any], Any], left: Expression, right: Expression, kind: str
) -> Expression:
    first, second, paths = left.read, right.read, left.paths + right.paths
    return Expression(lambda scope: apply(first(scope), second(scope)), paths, kind)


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._depth = 0
        self._tokens: list[tuple[str, str]] = []
        at, end = 0, len(source.rstrip())
        while at < end:
            found = _TOKEN.match(source, at)
            if found is None or found.lastgroup is None:
                rest = source[at:].strip()
                hint = "; compare with '=='" if rest.startswith("=") else ""
                self._fail(f"cannot read {rest[:20]!r}{hint}")
            kind, text = found.lastgroup, found[found.lastgroup]
            if kind == "word" and text.lower() in _KEYWORDS:
                kind, text = "sign", text.lower()
            self._tokens.append((kind, text))
            at = found.end()
        self._tokens.reverse()

    def whole(self) -> Expression:
        result = self._choice()
        if self._tokens:
            self._fail(f"{self._tokens[-1][1]!r} is unexpected")
        return result

    def _fail(self, cause: str) -> NoReturn:
        raise BindingError(f"in the binding {self._source!r}: {cause}")

    def _take(self, *signs: str) -> str | None:
        if self._tokens and self._tokens[-1][0] == "sign" and self._tokens[-1][1] in signs:
            return self._tokens.pop()[1]
        return None

    def _nested(self, parse: Callable[[], Expression]) -> Expression:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self._fail(f"it nests more than {MAX_DEPTH} deep")
        result = parse()
        self._depth -= 1
        return result

    def _choice(self) -> Expression:
        chosen = self._either()
        if not self._take("if"):
            return chosen
        condition = self._either()
        if not self._take("else"):
            self._fail("'if' needs an 'else'")
        other = self._nested(self._choice)
        yes, test, no = chosen.read, condition.read, other.read
        return Expression(
            lambda scope: yes(scope) if test(scope) else no(scope),
            chosen.paths + condition.paths + other.paths,
            chosen.kind if chosen.kind == other.kind else "any",
        )

    def _either(self) -> Expression:
        result = self._both()
        while self._take("or"):
            result = _joined("or", result, self._both())
        return result

    def _both(self) -> Expression:
        result = self._negation()
        while self._take("and"):
            result = _joined("and", result, self._negation())
        return result

    def _negation(self) -> Expression:
        if not self._take("not"):
            return self._comparison()
        read, paths, _ = self._nested(self._negation)
        return Expression(lambda scope: not read(scope), paths, "flag")

    def _comparison(self) -> Expression:
        left = self._sum()
        sign = self._take(*_COMPARISONS)
        return _applied(_COMPARISONS[sign], left, self._sum(), "flag") if sign else left

    def _sum(self) -> Expression:
        result = self._product()
        while sign := self._take(*_SUMS):
            result = _applied(_SUMS[sign], result, self._product(), "number")
        return result

    def _product(self) -> Expression:
        result = self._value()
        while sign := self._take(*_PRODUCTS):
            kind = "colour" if sign == "@" else "number"
            result = _applied(_PRODUCTS[sign], result, self._value(), kind)
        return result

    def _value(self) -> Expression:
        if self._take("-"):
            return _applied(_SUMS["-"], _constant(0, "number"), self._nested(self._value), "number")
        if self._take("("):
            inner = self._nested(self._choice)
            if not self._take(")"):
                self._fail("a ')' is missing")
            return inner
        if not self._tokens:
            self._fail("a value is missing at the end")
        kind, text = self._tokens.pop()
        if kind == "number":
            if as_number(float(text)) is None:
                self._fail("a number is too large")
            return _constant(float(text) if "." in text else int(text), kind)
        if kind == "text":
            return _constant(text, kind)
        if kind == "colour":
            try:
                return _constant(parse_colour(text), kind)
            except ValueError as error:
                raise BindingError(str(error)) from None
        if kind == "sign":
            self._fail(f"a value is missing before {text!r}")
        if text.lower() in _CONSTANTS:
            return _constant(_CONSTANTS[text.lower()], "flag")
        return _path(text)
