"""Characters that move by motion matching: one at a time, or many in one call."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core import SheliakError
from ...geometry.transforms import Floats
from ..skeleton import Pose
from . import records
from .database import ClipRange, Database
from .following import follow_capsules
from .records import DESIRED_VX, DESIRED_YAW, FACES_TRAVEL, LOCAL, POSITION, VX, WORLD, YAW
from .settings import DEFAULT_TUNING, Tuning
from .unchecked import unchecked

MAX_CHARACTERS = 100_000
# A longer pause is played as this one.
_LONGEST_STEP = 1.0
_CAPSULE = Struct(f"{records.CAPSULE_WIDTH}d")
_COLUMNS = ("x", "y", "z", "yaw", "vx", "vy", "desired_vx", "desired_vy", "desired_yaw")
CAPSULE = np.dtype(
    {
        "names": _COLUMNS,
        "formats": ["f8"] * len(_COLUMNS),
        "offsets": [8 * getattr(records, name.upper()) for name in _COLUMNS],
        "itemsize": _CAPSULE.size,
    }
)
"""A capsule's row, as a record."""
# The first two fields of a state.
_REQUEST = Struct("q?")
_FOOTFALLS = ((), (0,), (1,), (0, 1))


class Matchers:
    """Many characters on one database. Arrays are live views, with a row for each character."""

    def __init__(
        self, database: Database, count: int, tuning: Tuning = DEFAULT_TUNING, *, pose: bool = True
    ) -> None:
        """Without `pose`, characters have frames, roots and features, but no joints."""
        if not 0 <= count <= MAX_CHARACTERS:
            raise SheliakError(f"there can be up to {MAX_CHARACTERS:,} matchers, not {count}")
        self.database = database
        self.tuning = tuning
        settings, skeleton = database.settings, database.skeleton
        self._states = np.zeros(count, records.STATE)
        # Characters that start together search on different frames.
        self._states["stagger"] = 1 - np.arange(count) * 0.618 % 1
        self._capsules = np.zeros((count, records.CAPSULE_WIDTH))
        self._joints = np.zeros((count, len(skeleton) if pose else 0, records.JOINT_WIDTH))
        self._joints[..., [LOCAL, WORLD]] = 1.0
        self.roots: Floats = self._states["root"]
        self.frames: NDArray[np.int64] = self._states["frame"]
        self.costs: Floats = self._states["cost"]
        self.features = np.zeros((count, settings.width))
        self.trajectories = np.zeros((count, len(settings.times), 3))
        self.positions = self._joints[..., POSITION : POSITION + 3]

        tunings = np.array([(*astuple(tuning), settings.rate)], records.TUNING)
        scaling = np.stack((database.mean, database.scale))
        times = np.array(settings.times, np.float64)
        shared = (tunings, database.records)
        self._following = (*shared, database.raw_features, scaling, times, database.index.tree)
        self._pose: Callable[..., None] | None = None
        if pose:
            from .posing import pose_characters

            self._pose = pose_characters
        bones = (
            np.array(skeleton.parents, np.int64),
            np.array(skeleton.offsets, np.float64, order="C"),
        )
        self._posing = (*shared, database.rotations, *bones, database.legs)
        self._everyone = self._rows(slice(None))
        self._views: dict[int, Matcher] = {}
        # Nobody is active yet, so this step only checks the arrays' types.
        self._follow = follow_capsules
        self._step(0.0, self._everyone)
        self._follow, self._pose = unchecked(self._follow), self._pose and unchecked(self._pose)

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, index: int) -> "Matcher":
        """One of the characters, which can also be updated or reset alone."""
        index = range(len(self))[index]
        if index not in self._views:
            self._views[index] = Matcher.__new__(Matcher)
            self._views[index]._join(self, index)
        return self._views[index]

    def update(
        self,
        dt: float,
        positions: ArrayLike,
        yaws: ArrayLike,
        velocities: ArrayLike,
        desired_velocities: ArrayLike,
        desired_yaws: ArrayLike | None = None,
        tags: Sequence[str] | Sequence[Sequence[str]] = (),
        active: ArrayLike | None = None,
    ) -> None:
        """As `Matcher.update`, with a row for each. `tags` is for all, or a list of each one's."""
        capsules, mask_of = self._capsules, self.database.mask_of
        shared = [tag for tag in tags if isinstance(tag, str)]
        try:
            capsules[:, :YAW], capsules[:, YAW] = positions, yaws
            capsules[:, VX:DESIRED_VX] = np.asarray(velocities)[..., :2]
            capsules[:, DESIRED_VX:DESIRED_YAW] = np.asarray(desired_velocities)[..., :2]
            capsules[:, DESIRED_YAW] = 0.0 if desired_yaws is None else desired_yaws
            capsules[:, FACES_TRAVEL] = desired_yaws is None
            self._states["active"] = True if active is None else active
            self._states["required"] = (
                mask_of(shared) if len(shared) == len(tags) else [mask_of(own) for own in tags]
            )
        except ValueError as error:
            raise SheliakError(f"{len(self)} matchers need a row each: {error}") from None
        self._step(dt, self._everyone)

    def _rows(self, rows: slice) -> tuple[NDArray[Any], ...]:
        arrays = (self._states, self._capsules, self.features, self.trajectories, self._joints)
        return tuple(array[rows] for array in arrays)

    def _step(self, dt: float, rows: tuple[NDArray[Any], ...]) -> None:
        if not 0 <= dt < np.inf:
            raise SheliakError(f"a matcher's time step must be finite and 0 or more, not {dt}")
        dt = min(float(dt), _LONGEST_STEP)
        states, capsules, features, trajectories, joints = rows
        wild = self._follow(dt, states, capsules, features, trajectories, *self._following)
        if wild >= 0:
            numbers = capsules[wild, :FACES_TRAVEL].tolist()
            raise SheliakError(f"a capsule needs finite numbers, below a billion, not {numbers}")
        if self._pose:
            self._pose(dt, states, joints, *self._posing)


class Matcher:
    """Follows a capsule that someone else moves. Its arrays are live views: copy them to keep."""

    pose: Pose
    """Local rotations, and the first joint's position, in the space of `root`."""
    positions: Floats
    """J × 3, in the world."""
    rotations: Floats
    """J × 4, in the world."""
    trajectory: Floats
    """The capsule's predicted x, y and yaw, at each of the settings' times."""
    features: Floats
    """The playing frame's pose features, then the predicted trajectory's. Not normalised."""
    record: NDArray[Any]
    """Its row of `records.STATE`, for other kernels to read."""
    capsule: NDArray[Any]
    """One `CAPSULE`, which another kernel may fill in before `advance`."""

    def __init__(
        self, database: Database, tuning: Tuning = DEFAULT_TUNING, *, pose: bool = True
    ) -> None:
        """Without `pose`, it has a frame, a root and features, but no joints."""
        self._join(Matchers(database, 1, tuning, pose=pose), 0)

    def _join(self, group: Matchers, index: int) -> None:
        self.database = group.database
        self._step = group._step
        self._rows = group._rows(slice(index, index + 1))
        states = self.record = self._rows[0]
        self._request = states.view(np.uint8).data
        self._fields = {name: states[name] for name in records.STATE.names or ()}
        _, capsule, self.features, self.trajectory, joints = (a[0] for a in self._rows)
        self._capsule, self.capsule = capsule.data, capsule.view(CAPSULE)
        self.pose = Pose(joints[:, LOCAL : LOCAL + 4], states["origin"][0])
        self.rotations = joints[:, WORLD : WORLD + 4]
        self.positions = joints[:, POSITION : POSITION + 3]

    def update(
        self,
        dt: float,
        position: Sequence[float],
        yaw: float,
        velocity: Sequence[float],
        desired_velocity: Sequence[float],
        desired_yaw: float | None = None,
        tags: Sequence[str] = (),
    ) -> None:
        """Call after the capsule has moved. With no `desired_yaw`, it means to face its travel."""
        x, y, z = position
        wish = (desired_velocity[0], desired_velocity[1], desired_yaw or 0.0, desired_yaw is None)
        _CAPSULE.pack_into(self._capsule, 0, x, y, z, yaw, velocity[0], velocity[1], *wish)
        self.advance(dt, tags)

    def advance(self, dt: float, tags: Sequence[str] = ()) -> None:
        """As `update`, with what `capsule` holds."""
        _REQUEST.pack_into(self._request, 0, self.database.mask_of(tags), True)
        self._step(dt, self._rows)

    def reset(self) -> None:
        """The next update starts afresh at the capsule, as after a teleport."""
        self._fields["started"][0] = False

    @property
    def root(self) -> tuple[float, float, float, float]:
        """The body's x, y, z and yaw in the world."""
        x, y, z, yaw = self._fields["root"].tolist()[0]
        return x, y, z, yaw

    @property
    def contacts(self) -> tuple[bool, bool]:
        left, right = self._fields["contacts"].tolist()[0]
        return bool(left), bool(right)

    @property
    def footfalls(self) -> tuple[int, ...]:
        """The feet that landed in the last update: 0 is the left, and 1 the right."""
        left, right = self._fields["landed"].tolist()[0]
        return _FOOTFALLS[int(left + 2 * right)]

    @property
    def frame(self) -> int:
        return int(self._fields["frame"].item())

    @property
    def clip(self) -> ClipRange:
        return self.database.range_of(self.frame)

    @property
    def cost(self) -> float:
        """What the playing frame cost at the last search."""
        return float(self._fields["cost"].item())

    @property
    def rate(self) -> float:
        return float(self._fields["rate"].item())

    @property
    def searched(self) -> bool:
        """Whether the last update searched."""
        return bool(self._fields["searched"].item())

    @property
    def query(self) -> Floats:
        """`features`, normalised for `Database.search`."""
        return self.database.normalise(self.features)
