"""Who sees whom: all of a tick's looks, worked out together."""

from collections.abc import Callable, Mapping
from itertools import compress
from math import cos, nan, radians
from struct import Struct, pack_into
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Actor, Tracer, Triple

from .cones import COUNT, EYE_WIDTH, HEIGHTS, SOURCE_WIDTH, find_sightlines

if TYPE_CHECKING:
    from .listener import Senses
    from .source import StimuliSource

_write_eye = Struct(f"{EYE_WIDTH}d").pack_into
_write_source = Struct(f"{COUNT}d").pack_into
_read_ends = Struct("3q").iter_unpack
_EYE_BYTES, _SOURCE_BYTES = 8 * EYE_WIDTH, 8 * SOURCE_WIDTH


class Sight:
    """Give it each look with `add`, then call `resolve`. Its arrays last from tick to tick."""

    def __init__(self, sources: Mapping[Actor, "StimuliSource"]) -> None:
        self._sources = sources
        self._looks: list[tuple[Senses, list[Actor]]] = []
        self._make_eyes(np.empty((8, EYE_WIDTH)))
        self._make_lines(64)
        self.forget_sources()

    def add(
        self, listener: "Senses", body: Actor, eye: Triple, ahead: Triple, near: float, far: float
    ) -> list[Actor]:
        """Returns the list that `resolve` fills with whom it sees."""
        if self._stale:
            self._list_sources()
        if (row := len(self._looks)) == len(self._eyes):
            self._make_eyes(np.vstack([self._eyes, self._eyes]))
        (x, y, z), (ahead_x, ahead_y, ahead_z), wanted = eye, ahead, listener.affiliations
        # The slack keeps what lies exactly on the cone's edge inside it.
        narrowest = cos(radians(listener.half_angle)) - 1e-9
        _write_eye(
            self._eye_bytes, row * _EYE_BYTES, x, y, z, nan if body.team is None else body.team,
            ahead_x, ahead_y, ahead_z, narrowest, near, far,
            "friend" in wanted, "enemy" in wanted, "neutral" in wanted, self._rows.get(body, -1),
        )  # fmt: skip
        seen: list[Actor] = []
        self._looks.append((listener, seen))
        return seen

    def resolve(
        self, tracer: Tracer | None, is_obscured: Callable[[Triple, Triple], bool] | None
    ) -> None:
        looks, self._looks = self._looks, []
        if not looks or not (count := self._find_lines(len(looks))):
            return
        lines, actors = self._lines[:count], self._actors
        if tracer is None:
            self._clear[:count] = True
        else:
            tracer._mark_clear(lines, self._clear)
        clear = self._clear_bytes[:count]
        if is_obscured is not None:
            for index, (x, y, z, to_x, to_y, to_z) in enumerate(lines.tolist()):
                clear[index] = clear[index] and not is_obscured((x, y, z), (to_x, to_y, to_z))
        for eye, source, past_near in compress(_read_ends(self._end_bytes), clear):
            (listener, seen), actor = looks[eye], actors[source]
            if past_near and not ((known := listener._known.get(actor)) and known.visible):
                continue
            if not seen or seen[-1] is not actor:
                seen.append(actor)

    def forget_sources(self) -> None:
        """Call when the sources, or their heights, have changed."""
        self._stale = True
        self._actors: list[Actor] = []
        self._rows: dict[Actor, int] = {}
        self._places: list[tuple[Actor, StimuliSource, int]] = []

    def _find_lines(self, eyes: int) -> int:
        table = self._source_bytes
        for actor, source, offset in self._places:
            x, y, z = actor.position
            team = nan if actor.team is None else actor.team
            _write_source(table, offset, x, y, z, team, source.height_scale)
        while True:
            count = find_sightlines(
                self._eyes, eyes, self._table, len(self._actors), self._lines, self._ends
            )
            if count <= len(self._lines):
                return count
            self._make_lines(2 * count)

    def _list_sources(self) -> None:
        self._stale, self._actors = False, list(self._sources)
        self._rows = {actor: row for row, actor in enumerate(self._actors)}
        self._places = [(a, self._sources[a], row * _SOURCE_BYTES) for a, row in self._rows.items()]
        self._table = np.empty((len(self._actors), SOURCE_WIDTH))
        self._source_bytes = self._table.data
        for _, source, offset in self._places:
            heights = source.heights[: SOURCE_WIDTH - HEIGHTS]
            form = f"{len(heights) + 1}d"
            pack_into(form, self._source_bytes, offset + 8 * COUNT, len(heights), *heights)

    def _make_eyes(self, eyes: NDArray[np.float64]) -> None:
        self._eyes, self._eye_bytes = eyes, eyes.data

    def _make_lines(self, count: int) -> None:
        self._lines, self._ends = np.empty((count, 6)), np.zeros((count, 3), np.int64)
        self._clear = np.zeros(count, np.bool_)
        self._end_bytes, self._clear_bytes = self._ends.data, self._clear.data
