"""Abilities as definitions, with the parts that they are written from."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import Discriminator, field_validator, model_validator
from pydantic import Tag as Branch

from ..content import Definition
from ..core import Tag
from .fields import EMPTY, FROZEN, MAX_SECONDS, SHORT, Name
from .magnitudes import Magnitude, check_range

if TYPE_CHECKING:
    from .activation import Activation

Tags = Annotated[tuple[Tag, ...], SHORT]


class Cost(Definition):
    """A price other than attributes, such as ammunition. Subclass it."""

    def can_pay(self, use: "Activation") -> bool:
        raise NotImplementedError(f"{type(self).__name__} must define can_pay")

    def pay(self, use: "Activation") -> Callable[[], object] | None:
        """Take the price. Return a refund, for a rejected prediction or a failed commit."""
        raise NotImplementedError(f"{type(self).__name__} must define pay")


class Step(Definition):
    """One line of an ability that is written as data. Subclass it."""

    async def run(self, use: "Activation") -> None:
        raise NotImplementedError(f"{type(self).__name__} must define run")


class Trigger(Definition):
    """What starts an ability, other than input. Give exactly one field."""

    event: Tag | None = None
    """An event with this tag or a descendant."""
    tag_added: Tag | None = None
    tag_removed: Tag | None = None
    tag_present: Tag | None = None
    """Starts when the tag comes, and is cancelled when it goes."""

    @model_validator(mode="after")
    def _one_cause(self) -> Self:
        if (self.event, self.tag_added, self.tag_removed, self.tag_present).count(None) != 3:
            raise ValueError("give exactly one of event, tag_added, tag_removed and tag_present")
        return self


_Trigger = Annotated[
    Annotated[Tag, Branch("<event>")] | Annotated[Trigger, Branch("<table>")],
    Discriminator(lambda trigger: "<event>" if isinstance(trigger, str) else "<table>"),
]


class Ability(Definition):
    """Something that an actor can do. Override `run`, or list `steps`.

    One definition serves every actor: state belongs in `run`'s local variables.
    """

    asset_type: ClassVar[str] = "abilities"

    tags: Tags = ()
    """What it is. `cancel_tags`, `block_tags` and relationships match these."""
    cooldown: Magnitude = 0.0
    """Seconds from its commit until it can start again."""
    cooldown_tag: Tag | None = None
    """Abilities with the same one share a cooldown. By default each has its own."""
    cost: Annotated[Mapping[Name, Magnitude], SHORT, FROZEN] = EMPTY
    """Attributes to the amounts that its commit takes from them."""
    costs: Annotated[tuple[Cost, ...], SHORT] = ()
    """Other prices, such as ammunition."""
    required_tags: Tags = ()
    """The owner must hold all of these."""
    blocked_tags: Tags = ()
    """The owner must hold none of these."""
    owned_tags: Tags = ()
    """The owner holds these while it runs."""
    cancel_tags: Tags = ()
    """Starting cancels abilities with any of these tags."""
    block_tags: Tags = ()
    """While it runs, abilities with any of these tags cannot start."""
    group: Literal["independent", "replaceable", "blocking"] = "independent"
    """Another exclusive one cancels a `replaceable`; a `blocking` one refuses those."""
    policy: Literal["on_press", "while_held", "on_spawn"] = "on_press"
    """When its input starts it. `on_spawn` needs none: it starts when an avatar arrives."""
    triggers: Annotated[tuple[_Trigger, ...], SHORT] = ()
    """A bare tag is an event."""
    cancellable: bool = True
    predicted: bool = True
    """If false, it runs only with authority."""
    needs_avatar: bool = True
    steps: Annotated[tuple[Step, ...], SHORT] = ()
    """What it does, in order."""

    def can_activate(self, use: "Activation") -> bool:
        """A check of your own. `use` has not started: only read from it."""
        return True

    async def run(self, use: "Activation") -> None:
        """The ability's logic; it ends when this returns. With no steps, it only commits."""
        if not self.steps:
            use.commit()
        await use.run_steps(self.steps)

    @field_validator("cooldown")
    @classmethod
    def _cooldown_in_range(cls, cooldown: Magnitude) -> Magnitude:
        check_range("cooldown", cooldown, 0.0, MAX_SECONDS)
        return cooldown

    @field_validator("cost")
    @classmethod
    def _costs_in_range(cls, cost: Mapping[str, Magnitude]) -> Mapping[str, Magnitude]:
        for name, amount in cost.items():
            check_range(f"the cost in {name}", amount, 0.0, float("inf"))
        return cost

    @model_validator(mode="after")
    def _replaceable_can_be_cancelled(self) -> Self:
        if self.group == "replaceable" and not self.cancellable:
            raise ValueError("a replaceable ability must be cancellable")
        return self


class Relationship(Definition):
    """Adds to the tags of every ability that has `tag`."""

    tag: Tag
    block_tags: Tags = ()
    cancel_tags: Tags = ()
    required_tags: Tags = ()
    blocked_tags: Tags = ()


class Relationships(Definition):
    """How abilities get on with each other, in one place. All matching rows combine."""

    asset_type: ClassVar[str] = "relationships"

    rows: Annotated[tuple[Relationship, ...], SHORT] = ()
