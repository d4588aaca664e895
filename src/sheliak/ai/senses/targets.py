"""What a listener knows of another actor."""

from typing import Literal, NamedTuple

from sheliak.core import Actor, Vec3

Sense = Literal["sight", "hearing", "damage"]
Affiliation = Literal["enemy", "neutral", "friend"]


def affiliation(team: int | None, other: int | None) -> Affiliation:
    if team is None or other is None:
        return "neutral"
    return "friend" if team == other else "enemy"


class Stimulus(NamedTuple):
    position: Vec3
    time: float
    strength: float = 1.0
    """A noise's loudness, or the amount of damage."""
    tag: str = ""


class Target:
    """One object for as long as the actor is known, kept up to date."""

    __slots__ = (
        "actor",
        "known",
        "position",
        "sense",
        "stimuli",
        "time",
        "visible",
        "visible_since",
    )

    def __init__(self, actor: Actor, sense: Sense, stimulus: Stimulus) -> None:
        self.actor = actor
        self.stimuli: dict[Sense, Stimulus] = {sense: stimulus}
        """The latest of each sense, until it expires."""
        self.position = stimulus.position
        """Where it was last sensed, which need not be where it is."""
        self.sense = sense
        """The sense that gave `position`."""
        self.time = stimulus.time
        """When any sense last noticed it."""
        self.visible = False
        self.visible_since: float | None = None
        """When the present unbroken sighting began."""
        self.known = True
        """False once it has been forgotten."""

    def __repr__(self) -> str:
        how = "visible" if self.visible else f"by {self.sense}" if self.known else "forgotten"
        return f"Target({self.actor}, {how})"
