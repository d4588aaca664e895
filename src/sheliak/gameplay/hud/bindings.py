"""The types of bound fields. Each is checked at load, and kept as it was written."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, Field, PlainValidator

from .colours import Rgba, as_colour
from .expressions import BindingError, as_number, parse_expression
from .scope import Scope
from .templates import parse_template

MAX_LENGTH = 10_000.0
_LONE_BINDING = re.compile(r"\{([^{}:]+)\}")
_PERCENT = re.compile(r"(100|[0-9]{1,2}(\.[0-9]+)?)%")


def _gives(kind: str, example: str) -> Callable[[str], str]:
    def check(source: str) -> str:
        found = parse_expression(source).kind
        if found not in (kind, "any"):
            raise BindingError(f"{source!r} is not a {kind}: write one like {example}")
        return source

    return check


def _colour(source: str) -> str:
    # A bare word would be a path that reads nothing, and the widget would be white.
    if source.strip().isalnum() and source.strip().lower() not in ("item", "outer"):
        raise BindingError(
            f"{source!r} is not a colour: write '#rrggbb', '#name' or a path like 'player.colour'"
        )
    return _gives("colour", "'#ff8800' or 'player.colour'")(source)


def _expression(source: str) -> str:
    parse_expression(source)
    return source


def _condition(value: object) -> str | bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return _expression(value)
    raise BindingError(f"expected true, false or a binding like 'pawn.alive', not {value!r}")


def _number(value: object) -> str | float:
    if isinstance(value, str):
        return _gives("number", "0.5 or 'attributes.Health'")(value)
    number = None if isinstance(value, bool) else as_number(value)
    if number is None:
        raise BindingError(f"expected a finite number or a binding, not {value!r}")
    return number


def _template(source: str) -> str:
    parse_template(source)
    return source


def _cell(value: object) -> str | float:
    if isinstance(value, str):
        return _template(value)
    if isinstance(value, int | float) and as_number(value) is not None:
        return value
    raise BindingError(f"expected a text, a finite number, true or false, not {value!r}")


def _extent(value: object) -> str | float:
    if isinstance(value, str):
        if value.lower() in ("auto", "fill") or _PERCENT.fullmatch(value):
            return value.lower()
    elif isinstance(value, int | float) and type(value) is not bool and 0 <= value <= MAX_LENGTH:
        return value
    raise ValueError(
        f"expected a length from 0 to {MAX_LENGTH:.0f}, 'auto', 'fill' or a share like '40%', "
        f"not {value!r}"
    )


Binding = Annotated[str, AfterValidator(_expression)]
Condition = Annotated[str | bool, PlainValidator(_condition, json_schema_input_type=str | bool)]
"""`true`, or a binding such as `pawn.alive and not menu.open`."""
Number = Annotated[str | float, PlainValidator(_number, json_schema_input_type=str | float)]
"""A number, or a binding such as `1 - cooldowns.Cooldown.Dash.fraction`."""
Colour = Annotated[str, AfterValidator(_colour)]
"""`#rrggbb`, `#name` or a binding. `colour @ 0.5` is half as opaque."""
Template = Annotated[str, AfterValidator(_template)]
"""Text with bindings in braces."""
Cell = Annotated[str | float, PlainValidator(_cell, json_schema_input_type=str | float | bool)]
"""A number, a flag or a text. A text that is only `{binding}` gives that binding's own value."""
Extent = Annotated[str | float, PlainValidator(_extent, json_schema_input_type=str | float)]
Length = Annotated[float, Field(ge=0, le=MAX_LENGTH)]
Coordinate = Annotated[float, Field(ge=-MAX_LENGTH, le=MAX_LENGTH)]
Seconds = Annotated[float, Field(ge=0, le=3600)]


def number_reader(source: str | float) -> Callable[[Scope], float | None]:
    if not isinstance(source, str):
        return lambda _: source
    read = parse_expression(source).read
    return lambda scope: as_number(read(scope))


def cell_reader(source: str | float) -> Callable[[Scope], object]:
    if not isinstance(source, str):
        return lambda _: source
    alone = _LONE_BINDING.fullmatch(source)
    return (parse_expression(alone[1]) if alone else parse_template(source)).read


def colour_reader(source: str) -> Callable[[Scope], Rgba]:
    read, paths, _ = parse_expression(source)
    if paths:
        return lambda scope: as_colour(read(scope))
    colour = as_colour(read(Scope({})))
    return lambda _: colour
