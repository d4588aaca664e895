"""One tick's availabilities, as arrays: who could meet whom, and the searches among them."""

import logging
from collections.abc import Sequence
from math import inf, nan
from struct import Struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import layout
from .catalogue import Catalogue
from .database import InteractionDatabase
from .linking import link_offers, predict_trajectories
from .search import search_island

if TYPE_CHECKING:
    from .participant import Participant

log = logging.getLogger("sheliak.interactions")

_STATE = Struct(f"{layout.CEILING + 1}d")
_STATE_BYTES = 8 * layout.STATE_WIDTH


class Candidate(NamedTuple):
    cost: float
    cast: tuple[int, ...]
    """For each role, a place in the gathering's members."""
    database: InteractionDatabase
    entry: int


class Gathering:
    """`members` are in the order of their actor ids, and are known here by their places in it."""

    def __init__(self, members: list["Participant"], catalogue: Catalogue, room: int) -> None:
        """`room` is a guess at the number of links."""
        self.members = members
        self._catalogue = catalogue
        count = len(members)
        packed: list[bytes] = []
        firsts, labels, positions = [0], list(range(count)), list[float]()
        for place, member in enumerate(members):
            member._place = place
            packed.append(member._offers)
            firsts.append(firsts[-1] + len(member._standing))
            positions += member.actor.position
            if member._running is not None:
                labels[place] = member._running.eldest._place
        self._offers = np.frombuffer(bytearray().join(packed)).reshape(-1, layout.OFFER_WIDTH)
        self._firsts = np.array(firsts, np.int64)
        self._owners = np.arange(count, dtype=np.int64).repeat(self._firsts[1:] - self._firsts[:-1])
        self._starts = np.empty(len(self._offers) + 1, np.int64)
        self.states = np.empty((count, layout.STATE_WIDTH))
        self._state_bytes = self.states.data.cast("B")
        places = np.array(positions, np.float64).reshape(count, 3)
        self._labels = np.array(labels, np.int64)
        reach = float(self._offers[:, layout.RADIUS].max())
        self.link_count = room + 1
        self._links = np.empty(0, np.int64)
        while len(self._links) < self.link_count:
            self._links = np.empty(2 * self.link_count, np.int64)
            scratch = np.full(4 * count + (2 << count.bit_length()), -1, np.int64)
            self.link_count = link_offers(
                places,
                self._offers,
                self._firsts,
                catalogue.agreeable,
                reach,
                self._labels,
                self._starts,
                self._links,
                scratch,
            )
        self._grouped = self._labels.argsort(kind="stable")

    def groups(self) -> list[tuple[range, list["Participant"]]]:
        """Each island: its span, by which the other methods know it, and its members."""
        grouped = [self.members[place] for place in self._grouped.tolist()]
        groups, low = [], 0
        for size in np.bincount(self._labels).tolist():
            if size > 1:
                groups.append((range(low, low + size), grouped[low : low + size]))
            low += size
        return groups

    def links(self) -> list[tuple[int, int]]:
        """The pairs of places that could meet, each once."""
        sources = self._owners.repeat(np.diff(self._starts)).tolist()
        targets = self._owners[self._links[: self.link_count]].tolist()
        return sorted({(a, b) for a, b in zip(sources, targets, strict=True) if a < b})

    def predict(self, span: range, members: Sequence["Participant"], now: float) -> None:
        """Read the members' states as they are now, and predict their trajectories."""
        pack, states = _STATE.pack_into, self._state_bytes
        for member in members:
            try:
                if member.sense is not None and member._island is not None:
                    member.sense()
                actor, velocity, wish = member.actor, member.velocity, member.desired_velocity
                x, y, z = actor.position
                phase, pose = member.phase, member.pose
                pack(
                    states,
                    member._place * _STATE_BYTES,
                    x,
                    y,
                    z,
                    actor.yaw,
                    velocity[0],
                    velocity[1],
                    wish[0],
                    wish[1],
                    nan if phase is None else phase,
                    pose is not None,
                    -inf if now < member._free_at else inf,
                )
                if pose is not None:
                    self.states[member._place, layout.FEATURES + layout.POSE :] = pose
            except Exception:
                log.exception("the motion of %s could not be read", member.actor)
                self.states[member._place] = nan
        predict_trajectories(self.states, self._grouped, span.start, span.stop)

    def set_ceiling(self, member: "Participant", cost: float) -> None:
        """Leave out the candidates with this member that cost as much as this."""
        self.states[member._place, layout.CEILING] = cost

    def search(self, span: range, mode: int) -> list[list[float]]:
        """The candidates whose first role is in `span`, as rows that sort into their order."""
        catalogue, count = self._catalogue, 64 + 8 * len(span)
        while True:
            out = np.empty((count, layout.CANDIDATE_WIDTH))
            count = search_island(
                catalogue.numbers,
                catalogue.table,
                self._offers,
                self._owners,
                self._firsts,
                self._starts,
                self._links,
                self.states,
                self._grouped,
                span.start,
                span.stop,
                span.step,
                mode,
                out,
            )
            if count <= len(out):
                return out[:count].tolist() if count else []

    def candidate(self, row: list[float]) -> Candidate:
        cost, *places, database, entry = row
        cast = tuple([int(place) for place in places if place >= 0])
        return Candidate(cost, cast, self._catalogue.databases[int(database)], int(entry))
