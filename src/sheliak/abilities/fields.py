"""Field types and limits that the package's definitions share."""

from collections.abc import Mapping
from math import isfinite
from typing import Annotated, Any, NoReturn

from pydantic import AfterValidator, Field, StringConstraints

from ..core import SheliakError

INPUT_BLOCKED = "Input.Blocked"
SURVIVES_DEATH = "Ability.SurvivesDeath"
COOLDOWN = "Cooldown"

MAX_LIST = 256
MAX_LEVEL = 1_000_000
MAX_STACKS = 10_000
MAX_SECONDS = 1e9
MIN_PERIOD = 0.001

Name = Annotated[str, StringConstraints(pattern=r"^\w+$", max_length=100)]
"""The name of an attribute or of a caller's value."""
Level = Annotated[float, Field(ge=0, le=MAX_LEVEL)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
SHORT = Field(max_length=MAX_LIST)


class FrozenTable(dict[str, Any]):
    """A table inside a definition, which must stay immutable and hashable."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenTable, (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a definition cannot be changed")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


EMPTY: Mapping[str, Any] = FrozenTable()
FROZEN = AfterValidator(lambda table: FrozenTable(table))


def finite(value: float, what: str) -> float:
    """`value` as a float, or an error that names `what`."""
    try:
        if isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise SheliakError(f"{what} must be a finite number, not {value!r}")
