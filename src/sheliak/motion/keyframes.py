"""Clips that a feature writes as data: poses at times, which fit any humanoid."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..content import Definition
from ..core import did_you_mean

if TYPE_CHECKING:
    from .joint_paths import JointPaths

MAX_SECONDS = 60.0
MAX_KEYS = 512

_TORSO = ("hips", "spine", "chest", "neck", "head")
_PAIRS = ("clavicle", "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe")
_JOINTS = (*_TORSO, *(f"{pair}{side}" for pair in _PAIRS for side in ("", "_left", "_right")))


def _pitch_alone(value: Any) -> Any:
    return (0, value, 0) if isinstance(value, int | float) else value


Degrees = Annotated[float, Field(ge=-3600, le=3600)]
Metres = Annotated[float, Field(ge=-10, le=10)]
Angles = Annotated[tuple[Degrees, Degrees, Degrees], BeforeValidator(_pitch_alone)]
Side = Literal["left", "right", "both"]
Ease = Literal["smooth", "linear", "in", "out"]


class Keyframe(Definition):
    """Part of a pose. Whatever it leaves out moves on between the keys that do give it.

    Angles are yaw, pitch and roll, or a pitch alone. Both sides are written alike: yaw turns a limb
    inwards, and roll and x take it outwards. Metres are those of a body 1.8 m tall.
    """

    time: float = Field(ge=0, le=MAX_SECONDS)
    ease: Ease = "smooth"
    """How the pose arrives: `in` gathers speed, and `out` starts with a snap."""
    turn: dict[str, Angles] = Field(default={})
    """By joint, or by pair of joints, in the parent's frame."""
    shift: tuple[Metres, Metres, Metres] | None = None
    """Moves the hips right, forward and up."""
    spin: Angles | None = None
    """Turns the whole finished pose about the hips."""
    reach: dict[Side, tuple[Degrees, Degrees, Annotated[float, Field(ge=0.1, le=1)]]] = Field(
        default={}
    )
    """A wrist, seen from its shoulder: yaw, pitch above level, and share of the arm's length."""
    grip: dict[Side, Angles] = Field(default={})
    """Turns a hand so that what it holds has these angles, whatever the arm does."""
    step: dict[Side, tuple[Metres, Metres, Metres]] = Field(default={})
    """A foot's place: out from the middle, forward, and above the ground."""

    @field_validator("turn")
    @classmethod
    def _joints_exist(cls, turn: dict[str, Any]) -> dict[str, Any]:
        for name in turn:
            if name not in _JOINTS:
                raise ValueError(f"there is no joint {name!r}{did_you_mean(name, _JOINTS)}")
        return turn


class Keyframes(Definition):
    """A clip that lasts until its last key."""

    asset_type = "clips"

    keys: tuple[Keyframe, ...] = Field(min_length=2, max_length=MAX_KEYS)
    aim: float = Field(default=0.0, ge=0, le=1)
    """How far the spine and head still follow the pawn's aim."""

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        for before, after in pairwise(self.keys):
            if after.time <= before.time:
                raise ValueError(
                    f"the key at {after.time:g} s must come later"
                    f" than the one before it, at {before.time:g} s"
                )
        for side in ("left", "right"):
            for target, joints in (("reach", _PAIRS[1:3]), ("step", _PAIRS[4:6])):
                if self.targets(target, side) and self.turns(side, *joints):
                    raise ValueError(
                        f"the {side} {' and '.join(joints)} are posed by `{target}`,"
                        " so they cannot have a `turn` too"
                    )
        return self

    @property
    def seconds(self) -> float:
        return self.keys[-1].time

    def targets(self, field: str, side: str) -> bool:
        """Whether any key has a `reach`, `grip` or `step` for a side."""
        return any(name in getattr(key, field) for key in self.keys for name in (side, "both"))

    def turns(self, side: str, *pairs: str) -> bool:
        names = [name for pair in pairs for name in (pair, f"{pair}_{side}")]
        return any(name in key.turn for key in self.keys for name in names)

    @cached_property
    def paths(self) -> "JointPaths":
        """Where it takes a standard body's joints, worked out when a socket first asks."""
        from .joint_paths import JointPaths

        return JointPaths(self)
