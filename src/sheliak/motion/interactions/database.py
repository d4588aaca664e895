"""A database: the takes of one kind of interaction, and how it is searched and played."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import ceil, floor, inf

import numpy as np

from ...core import SheliakError, did_you_mean
from .features import Weights, entry_rows
from .index import Index, build_index
from .layout import MAX_ROLES
from .takes import Part, Take

MAX_ENTRIES = 1_000_000
_DEFAULT_WEIGHTS = Weights()


class InteractionDatabase:
    """Takes with the same roles. It never changes, so scenes and threads may share it.

    `cost_bias` is added to every cost, so a negative one favours this database over others. An
    interaction starts only at a cost below `cost_limit`. A running one costs what its placement
    does, less `continuing_bias`. `warp_weights` are the roles' shares of the correction, made
    over `warp_seconds`; a role with 0 is not warped. A member that is held `max_slip` metres from
    where it should be ends the interaction, and none starts across `max_height`. `entry_rate` is
    the most entry frames for a second of a take.
    """

    def __init__(
        self,
        name: str,
        roles: Sequence[str],
        takes: Iterable[Take],
        *,
        weights: Weights = _DEFAULT_WEIGHTS,
        cost_limit: float = 1.0,
        cost_bias: float = 0.0,
        continuing_bias: float = 1.0,
        warp_weights: Sequence[float] | None = None,
        warp_seconds: float = 0.4,
        blend_out: float = 0.25,
        max_slip: float = 0.4,
        max_height: float = 0.5,
        mirror: bool = False,
        entry_rate: float = 30.0,
    ) -> None:
        self.name = name
        self.roles = tuple(roles)
        self.takes = tuple(takes)
        if mirror:
            self.takes += tuple(take.mirrored() for take in self.takes)
        self.weights = weights
        self.cost_limit = self._checked("cost_limit", cost_limit, -inf)
        self.cost_bias = self._checked("cost_bias", cost_bias, -inf)
        self.continuing_bias = self._checked("continuing_bias", continuing_bias)
        shares = [1.0] * len(self.roles) if warp_weights is None else warp_weights
        self.warp_weights = tuple(self._checked("warp_weights", share) for share in shares)
        self.warp_seconds = self._checked("warp_seconds", warp_seconds, 0.01)
        self.blend_out = self._checked("blend_out", blend_out)
        self.max_slip = self._checked("max_slip", max_slip, 0.001)
        self.max_height = self._checked("max_height", max_height)
        self._check_shape()
        self._checked("entry_rate", entry_rate, 0.01)
        self._frames = [_entry_frames(take, entry_rate) for take in self.takes]
        self._firsts = np.cumsum([0, *map(len, self._frames)])
        self.entry_count = int(self._firsts[-1])
        if self.entry_count > MAX_ENTRIES:
            raise self._error(f"has {self.entry_count:,} entry frames; {MAX_ENTRIES:,} is the most")
        self._parts = {
            take.name: tuple(Part(take, role) for role in range(len(self.roles)))
            for take in self.takes
        }

    def __repr__(self) -> str:
        return f"InteractionDatabase({self.name!r})"

    def role_index(self, role: str) -> int:
        if role not in self.roles:
            raise self._error(f"has no role {role!r}{did_you_mean(role, self.roles)}")
        return self.roles.index(role)

    def parts(self, take: str) -> tuple[Part, ...]:
        """What each role does in a take."""
        if take not in self._parts:
            raise self._error(f"has no take {take!r}{did_you_mean(take, self._parts)}")
        return self._parts[take]

    def part(self, take: str, role: str) -> Part:
        return self.parts(take)[self.role_index(role)]

    def entry(self, number: int) -> tuple[str, float]:
        """An entry frame's take and time."""
        place = int(self._firsts.searchsorted(number, "right")) - 1
        name = self.takes[place].name
        frame = self._frames[place][number - int(self._firsts[place])]
        return name, frame / self._parts[name][0].rate

    @cached_property
    def index(self) -> Index:
        """Built when first searched: a window that only draws the takes never needs it."""
        takes = [
            entry_rows(parts, frames, self.weights)
            for parts, frames in zip(self._parts.values(), self._frames, strict=True)
        ]
        return build_index(takes[0]._replace(rows=np.vstack([take.rows for take in takes])))

    def _check_shape(self) -> None:
        count = len(self.roles)
        if not 2 <= count <= MAX_ROLES or len(set(self.roles)) != count:
            raise self._error(f"needs 2 to {MAX_ROLES} roles, with different names")
        if len(self.warp_weights) != count or self.warp_weights.count(0.0) > 1:
            raise self._error("needs a warp weight for each role, and at most one may be 0")
        if not self.takes or len({take.name for take in self.takes}) != len(self.takes):
            raise self._error("needs one or more takes, with different names")
        for take in self.takes:
            if len(take.clips) != count:
                raise self._error(
                    f"has {count} roles, but its take {take.name!r} has {len(take.clips)} clips"
                )

    def _checked(self, setting: str, value: float, least: float = 0.0) -> float:
        if not (value >= least and abs(value) < inf):
            bound = "" if least == -inf else f" of {least:g} or more"
            raise self._error(f"needs a finite {setting}{bound}, not {value}")
        return float(value)

    def _error(self, problem: str) -> SheliakError:
        return SheliakError(f"the interaction database {self.name!r} {problem}")


def _entry_frames(take: Take, entry_rate: float) -> range:
    last = len(take.clips[0]) - 1
    rate = last / take.seconds
    start, end = (min(time, take.seconds) * rate for time in take.entry_times)
    first = min(ceil(start - 1e-6), last - 1)
    stop = max(min(floor(end + 1e-6), last - 1), first) + 1
    return range(first, stop, max(ceil(rate / entry_rate - 0.01), 1))
