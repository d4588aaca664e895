"""Effects as definitions: changes to attributes and tags, at once or for a time."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, field_validator, model_validator
from pydantic import Tag as Branch

from ..content import Definition
from ..core import Curve, TagQuery
from .ability import Ability, Tags
from .fields import MAX_SECONDS, MAX_STACKS, MIN_PERIOD, SHORT, Name
from .magnitudes import FromAttribute, FromCaller, Magnitude, check_range, magnitude_kind

if TYPE_CHECKING:
    from .context import EffectContext

OPERATIONS = ("add", "percent", "multiply", "final_add", "override")
ADD, PERCENT, MULTIPLY, FINAL_ADD, OVERRIDE = range(len(OPERATIONS))


def _instance(value: Any) -> Any:
    return value() if isinstance(value, type) and issubclass(value, Definition) else value


OR_CLASS = BeforeValidator(_instance)
"""Lets Python definitions name a class where an instance with its defaults is meant."""


class Modifier(Definition):
    """One change to one attribute. Give exactly one operation.

    Current = (base + adds) × (1 + percents / 100, floored at 0) × multipliers + final adds.
    """

    attribute: Name
    add: Magnitude | None = None
    percent: Magnitude | None = None
    multiply: Magnitude | None = None
    final_add: Magnitude | None = None
    override: Magnitude | None = None

    @model_validator(mode="after")
    def _one_operation(self) -> Self:
        if sum(getattr(self, name) is not None for name in OPERATIONS) != 1:
            raise ValueError(f"give exactly one of {', '.join(OPERATIONS)}")
        return self


class Execution(Definition):
    """A calculation in Python, run by an instant effect or on each tick of a periodic one."""

    def execute(self, run: "EffectContext") -> None:
        """Read the source and the target, then call `run.add` or `run.set`."""
        raise NotImplementedError(f"{type(self).__name__} must define execute")


class Stacking(Definition):
    """How applications of one effect add up."""

    by: Literal["target", "source"] = "target"
    """One stack on the target, or one for each applier."""
    limit: Annotated[int, Field(ge=1, le=MAX_STACKS)] = MAX_STACKS
    restart_duration: bool = True
    restart_period: bool = False
    expiry: Literal["clear", "drop_one"] = "clear"
    """Whether the end of the duration removes all stacks or one."""
    at_limit: Literal["refresh", "refuse", "clear"] = "refresh"
    """What reapplying at the limit does to the stack. Overflow effects fire in any case."""


_Duration = Annotated[
    Annotated[float, Branch("<number>")]
    | Annotated[Curve, Branch("<curve>")]
    | Annotated[FromCaller, Branch("<caller>")]
    | Annotated[FromAttribute, Branch("<attribute>")]
    | Annotated[Literal["infinite"], Branch("<word>")],
    Discriminator(lambda value: "<word>" if isinstance(value, str) else magnitude_kind(value)),
]

_LASTING_ONLY = ("period", "stacking", "abilities", "immunity", "ongoing_requires", "removed_when")


class Effect(Definition):
    """With no duration it is instant, and changes base values. Otherwise it lasts."""

    asset_type: ClassVar[str] = "effects"

    tags: Tags = ()
    """What the effect is; `removes` and `immunity` match these and `granted_tags`."""
    duration: _Duration | None = None
    """Seconds, or "infinite". With none it is instant."""
    period: Magnitude | None = None
    """With a period, modifiers change the base on each tick, not the current value."""
    tick_on_apply: bool = True
    """Whether a periodic effect also ticks as it is applied."""
    modifiers: Annotated[tuple[Modifier, ...], SHORT] = ()
    executions: Annotated[tuple[Execution, ...], SHORT] = ()
    granted_tags: Tags = ()
    """The target holds these while the effect lasts. An instant effect grants none."""
    cues: Tags = ()
    stacking: Stacking | None = None
    overflow: Annotated[tuple["Effect", ...], SHORT] = ()
    """Applied when the effect is reapplied at its stack limit."""
    application_requires: TagQuery | None = None
    """The target's tags must match this, or the effect is not applied."""
    ongoing_requires: TagQuery | None = None
    """It does nothing while the target's tags do not match this."""
    removed_when: TagQuery | None = None
    """It ends once the target's tags match this."""
    removes: Tags = ()
    """Removes the target's effects that have or grant these tags, as a dispel does."""
    cancel_tags: Tags = ()
    """Cancels the target's running abilities that have these tags, as a stun does."""
    immunity: Tags = ()
    """While it lasts, effects that have or grant these tags are rejected."""
    abilities: Annotated[tuple[Annotated[Ability, OR_CLASS], ...], SHORT] = ()
    """Granted while it lasts."""

    @field_validator("duration")
    @classmethod
    def _duration_in_range(cls, duration: Any) -> Any:
        if duration == 0:
            raise ValueError("a duration must be above 0; leave it out for an instant effect")
        check_range("duration", duration, 0.0, MAX_SECONDS)
        return duration

    @field_validator("period")
    @classmethod
    def _period_in_range(cls, period: Any) -> Any:
        check_range("period", period, MIN_PERIOD, MAX_SECONDS)
        return period

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        if self.duration is None:
            for name in _LASTING_ONLY:
                if getattr(self, name) not in (None, ()):
                    raise ValueError(f'{name} needs a duration: seconds, or "infinite"')
        elif self.executions and self.period is None:
            raise ValueError("executions need an instant effect, or a period")
        if self.overflow and self.stacking is None:
            raise ValueError("overflow needs stacking with a limit")
        return self
