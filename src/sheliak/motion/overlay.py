"""A clip that takes over the whole body, such as one part of a handshake."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .clip import Clip
    from .rig import Rig


class Overlay(NamedTuple):
    clip: "Clip"
    """For the rig's skeleton, and in the pawn's own frame."""
    time: float
    weight: float = 1.0
    """At 1 the pose is the clip's alone: nothing aims it, leans it or plants its feet."""


class PoseSource:
    """A base for a component that sometimes poses its actor's whole body."""

    def pose_at(self, now: float, rig: "Rig") -> Overlay | None:
        """What to show at this time on the scene's clock, which may lie between two ticks."""
        raise NotImplementedError
