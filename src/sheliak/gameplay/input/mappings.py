"""Which action each device key drives, and how."""

from math import hypot
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sheliak.content import Definition
from sheliak.core import did_you_mean

from .keys import Pair, key_name

MAX_MAPPINGS = 512


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _digit(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _both_axes(value: Any) -> Any:
    return (value, value) if isinstance(value, int | float) else value


def _by_word(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lower() in ("negate", "swap"):
        return Modifier(negate="xy") if value.lower() == "negate" else Modifier(swap=True)
    raise ValueError(
        f"{value!r} is not a modifier: write 'negate', 'swap', {{ scale = 2 }} or "
        f"{{ dead_zone = 0.2 }}{did_you_mean(value, ('negate', 'swap'))}"
    )


Action = Annotated[str, Field(min_length=1, max_length=100)]
Factor = Annotated[float, Field(ge=-1e6, le=1e6)]
Trigger = Literal["down", "press", "release", "hold", "tap", "chord"]


class Modifier(Definition):
    """One change to a key's value. In a mapping, the word "negate" or "swap" will do."""

    negate: Annotated[Literal["x", "y", "xy"], BeforeValidator(_lower)] | None = None
    swap: bool = False
    """Exchange the axes, so that a button drives the second one."""
    scale: Annotated[tuple[Factor, Factor], BeforeValidator(_both_axes)] | None = None
    dead_zone: Annotated[float, Field(ge=0, lt=1)] | None = None
    """Lengths up to this become 0, and those from here to 1 are stretched over 0 to 1."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        given = (self.negate, self.swap or None, self.scale, self.dead_zone)
        if type(self).apply is Modifier.apply and sum(part is not None for part in given) != 1:
            raise ValueError("a modifier has exactly one of negate, swap, scale and dead_zone")
        return self

    def apply(self, value: Pair) -> Pair:
        x, y = value
        if self.negate is not None:
            return -x if "x" in self.negate else x, -y if "y" in self.negate else y
        if self.scale is not None:
            return x * self.scale[0], y * self.scale[1]
        if self.dead_zone is not None:
            length = hypot(x, y)
            if length <= self.dead_zone:
                return 0.0, 0.0
            factor = (min(length, 1.0) - self.dead_zone) / (1.0 - self.dead_zone) / length
            return x * factor, y * factor
        return y, x


class Mapping(Definition):
    """One key driving one action."""

    key: Annotated[str, BeforeValidator(_digit), AfterValidator(key_name)]
    action: Action
    """A name that an input config binds to a tag."""
    modifiers: Annotated[
        tuple[Annotated[Modifier, BeforeValidator(_by_word)], ...], Field(max_length=16)
    ] = ()
    """Changes to the key's value, in order."""
    trigger: Annotated[Trigger, BeforeValidator(_lower)] = "down"
    """`press`, `release` and `tap` fire for an instant; the others last while the key is down."""
    seconds: Annotated[float, Field(gt=0, le=3600)] = 0.25
    """How long a hold takes, or how long a tap may."""
    chord: Action | None = None
    """An action that must be active too. While it is, the key's plain mappings give way."""
    threshold: Annotated[float, Field(gt=0, le=1e6)] = 0.5
    """The modified value at which the key counts as down."""
    consume: bool = True
    """Whether contexts of lower priority lose this key."""

    @model_validator(mode="after")
    def _chord_is_whole(self) -> Self:
        if self.trigger == "chord" and self.chord is None:
            raise ValueError('a chord names the action held with it, as in chord = "Aim"')
        if self.chord is not None and self.chord.lower() == self.action.lower():
            raise ValueError(f"the action {self.action!r} cannot be its own chord")
        return self

    def modified(self, value: Pair) -> Pair:
        for modifier in self.modifiers:
            value = modifier.apply(value)
        return value


class MappingContext(Definition):
    """Mappings that come and go together."""

    asset_type = "input"

    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 0
    """Where two contexts map one key, the higher comes first."""
    mappings: Annotated[tuple[Mapping, ...], Field(max_length=MAX_MAPPINGS)] = ()
