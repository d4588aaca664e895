"""Small interfaces through which packages that may not import each other meet."""

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from .signals import Signal
from .vectors import Triple, Vec3

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .actors import Actor


class Hit(NamedTuple):
    position: Vec3
    normal: Vec3
    distance: float
    actor: "Actor | None"
    """The pawn that was hit; None for the level."""
    part: str
    """The pawn's hit shape (`head`, `body`), or the name of the level's material."""


class Tracer:
    """Asks what lies along a line. Get the scene's with `scene.get(Tracer)`."""

    def trace(
        self,
        origin: Triple,
        direction: Triple,
        distance: float,
        *,
        ignore: "Actor | None" = None,
        pawns: bool = True,
    ) -> Hit | None:
        """The first thing along a unit direction."""
        raise NotImplementedError

    def clear_line(self, start: Triple, end: Triple) -> bool:
        """Whether no part of the level lies between two points."""
        raise NotImplementedError

    def clear_lines(self, lines: "NDArray[np.float64]") -> "NDArray[np.bool_]":
        """`clear_line` for each row of start and end (N × 6), in one call."""
        raise NotImplementedError

    def _mark_clear(self, lines: "NDArray[np.float64]", clear: "NDArray[np.bool_]") -> None:
        """`clear_lines` for a caller whose arrays are contiguous and its own."""
        clear[: len(lines)] = self.clear_lines(lines)

    def sweep_sphere(self, start: Triple, end: Triple, radius: float) -> float:
        """How far, from 0 to 1, a sphere gets before it touches the level."""
        raise NotImplementedError


class Sockets:
    """Named places on a body. Find an actor's with `actor.find(Sockets)`."""

    def socket(self, name: str) -> tuple[Vec3, Vec3]:
        """The socket's world position and the direction it faces."""
        raise NotImplementedError


class Playback(Protocol):
    """One playing of a montage."""

    events: Signal[str]
    """Emits each timed event's tag as its time comes."""
    ended: Signal[bool]
    """Emits once: True if it played to its end, False if it was stopped or replaced."""

    @property
    def closed(self) -> bool: ...

    def close(self) -> None:
        """Stop it. Harmless once it has ended."""


class MontagePlayer:
    """Plays montages on a body. Find an actor's with `actor.find(MontagePlayer)`."""

    def play(self, montage: Any, rate: float = 1.0) -> Playback:
        raise NotImplementedError
