"""What can be tuned: how a database is built, and how it is played."""

from dataclasses import dataclass
from itertools import pairwise

from ...core import SheliakError

POSE_FEATURES = 15


def _check(settings: object, low: float, high: float, *names: str) -> None:
    for name in names:
        value = getattr(settings, name)
        if not (isinstance(value, int | float) and low <= value <= high):
            raise SheliakError(f"{name} must be from {low:g} to {high:g}, not {value!r}")


@dataclass(frozen=True)
class MatchSettings:
    """How clips become a database."""

    rate: float = 60.0
    """Frames a second."""
    mirror: bool = True
    times: tuple[float, ...] = (0.33, 0.67, 1.0)
    """When, in the future, trajectories are compared."""

    # The weight of each group of features.
    foot_position: float = 0.75
    foot_velocity: float = 1.0
    hip_velocity: float = 1.0
    trajectory_position: float = 1.5
    trajectory_facing: float = 1.5

    # Joints, found by their common names unless they are named here.
    hips: str | None = None
    feet: tuple[str, str] | None = None
    toes: tuple[str, str] | None = None

    smoothing: float = 0.12
    """The time over which the root is smoothed. Facing is smoothed over twice as long."""
    end_margin: float = 0.2
    """No search lands this near to a clip's end."""
    contact_speed: float = 0.35
    contact_height: float = 0.06
    """A toe is planted while it is slower than that, and this near to its lowest."""
    fault_speed: float = 12.0
    """A joint whose velocity changes by this much between two frames is a capture fault."""
    skip_jumps: bool = True

    def __post_init__(self) -> None:
        _check(self, 10, 240, "rate")
        _check(self, 0, 100, "foot_position", "foot_velocity", "hip_velocity")
        _check(self, 0, 100, "trajectory_position", "trajectory_facing")
        _check(self, 0, 2, "smoothing", "end_margin", "contact_speed", "contact_height")
        _check(self, 1, 1e6, "fault_speed")
        rising = all(a < b <= 5 for a, b in pairwise((0, *self.times)))
        if not (1 <= len(self.times) <= 4 and rising):
            raise SheliakError(f"times must be 1 to 4 rising times up to 5 s, not {self.times!r}")
        for name, pair in (("feet", self.feet), ("toes", self.toes)):
            if pair is not None and (len(pair) != 2 or pair[0] == pair[1]):
                raise SheliakError(f"{name} must name two joints, left and right, not {pair!r}")

    @property
    def width(self) -> int:
        """How many features a frame has."""
        return POSE_FEATURES + 4 * len(self.times)


@dataclass(frozen=True)
class Tuning:
    """How a database is played."""

    search_interval: float = 0.1
    blend_halflife: float = 0.08
    """How soon the difference that a jump leaves dies away."""
    velocity_halflife: float = 0.2
    facing_halflife: float = 0.2
    """How soon the capsule answers the stick, for predicting where it will be."""
    adjust_halflife: float = 0.15
    """How soon the body is drawn to the capsule."""
    max_distance: float = 0.15
    max_angle: float = 60.0
    """How far the body may ever be from the capsule."""
    min_rate: float = 0.8
    max_rate: float = 1.25
    """How far playback may slow down or speed up, to match the capsule's speed."""
    loyalty: float = 0.15
    """The share by which another frame must cost less than the playing one."""
    lock_feet: bool = True
    lock_reach: float = 0.25
    """A planted foot takes a step once it is this far from where the clip has it."""

    def __post_init__(self) -> None:
        _check(self, 0, 10, "search_interval", "max_distance", "lock_reach")
        _check(self, 0.001, 10, "blend_halflife", "adjust_halflife")
        _check(self, 0.001, 10, "velocity_halflife", "facing_halflife")
        _check(self, 0, 180, "max_angle")
        _check(self, 0.1, 1, "min_rate")
        _check(self, 1, 4, "max_rate")
        _check(self, 0, 0.9, "loyalty")


DEFAULT_SETTINGS = MatchSettings()
DEFAULT_TUNING = Tuning()
