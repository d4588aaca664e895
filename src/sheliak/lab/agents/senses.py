"""What some players' pawns sense of one match, as rows of numbers."""

from collections.abc import Sequence
from struct import Struct

import numpy as np

from sheliak.ai import Perception
from sheliak.core import Actor, HandleGroup
from sheliak.gameplay.game import Game
from sheliak.gameplay.health import Health
from sheliak.gameplay.models import Model
from sheliak.gameplay.players import Player
from sheliak.physics import Blocker, Movement, Physics

from . import kernels
from .layout import Layout
from .options import Vector
from .status import Status

_HEAD, _CHEST = 0.9, 0.62
"""Shares of a pawn's height."""
_BODILESS_HEIGHT = 1.6
_OBJECT_HEIGHT = 0.3
_ABOVE_BLOCKER = 0.05
_NO_EYE = (-1.0, 0.0, 0.0, 0.0)
_THING = Struct(f"{kernels.THING_WIDTH}d")


class Senses:
    def __init__(self, layout: Layout, game: Game, players: Sequence[Player]) -> None:
        self._layout, self._players, scene = layout, players, game.scene
        self._physics, self._perception = scene.find(Physics), scene.find(Perception)
        self._statuses = [Status(layout, game, player) for player in players]
        self._pawn_sorts = sum(1 << n for n, kind in enumerate(layout.kinds) if kind is None)
        self._pawns: dict[Actor, tuple[Health | None, Movement | None]] = {}
        self._objects: dict[Actor, tuple[Model | None, float, int]] = {}
        self._new = list(scene.actors.values())
        """Actors are sorted only once they are whole."""
        self._make_room(32)
        self._handles = HandleGroup()
        self._handles.add(scene.spawned.connect(self._new.append))
        self._handles.add(scene.removing.connect(self._forget))
        for status in self._statuses:
            self._handles.add(scene.messages.listen("Damage", status.note_damage))

    def close(self) -> None:
        self._handles.close()

    def sense(self) -> Vector:
        """A fresh array, with a row for each player."""
        layout = self._layout
        things, rows = self._gather()
        views: list[float] = []
        for player in self._players:
            pawn, controller = player.pawn, player.controller
            if pawn is None or controller is None or pawn not in rows:
                views += _NO_EYE
                continue
            body = self._pawns[pawn][1]
            height = _BODILESS_HEIGHT if body is None else body.current_height - body.eye_depth
            yaw = controller.yaw if layout.looks else 0.0
            views += (rows[pawn], height, yaw, controller.pitch)
        eyes = np.array(views, np.float64).reshape(-1, 4)
        line_count, pair_count = kernels.plan_lines(
            eyes, things, layout.rays, layout.sorts, layout.narrowest, self._lines, self._pairs
        )
        lines, pairs = self._lines[:line_count], self._pairs[:pair_count]
        shares = self._physics.clear_shares(lines) if self._physics else np.ones(line_count)
        if pair_count and self._perception is not None and self._perception._blockers:
            for line in range(pairs[0, 3], line_count):
                x, y, z, a, b, c = lines[line].tolist()
                if shares[line] >= 1.0 and self._perception.is_obscured((x, y, z), (a, b, c)):
                    shares[line] = 0.0
        sensed = np.zeros((len(eyes), len(layout.names)), np.float32)
        kernels.describe(
            eyes, things, len(layout.rays), layout.sorts, layout.bounds, pairs, shares, sensed
        )
        for row, status in enumerate(self._statuses):
            status.write(sensed, row)
        return sensed

    def _gather(self) -> tuple[kernels.Floats, dict[Actor, int]]:
        """All that could be seen, and the living pawns' rows."""
        if self._new:
            self._sort_new()
        rows: dict[Actor, int] = {}
        pack, data, size, sorts = _THING.pack_into, self._things.data, _THING.size, self._pawn_sorts
        count = 0
        for pawn, (health, body) in self._pawns.items():
            if health is None or health.stage == "alive":
                x, y, z = pawn.position
                vx, vy, vz = (0.0, 0.0, 0.0) if body is None else body.velocity
                tall = _BODILESS_HEIGHT if body is None else body.current_height
                pack(data, count * size, x, y, z, vx, vy, vz, pawn.yaw,
                     tall * _HEAD, tall * _CHEST, pawn.team or 0, sorts)  # fmt: skip
                rows[pawn] = count
                count += 1
        for actor, (model, tall, sorts) in self._objects.items():
            if model is None or model.visible:
                x, y, z = actor.position
                pack(data, count * size, x, y, z, 0.0, 0.0, 0.0, actor.yaw,
                     tall, tall, actor.team or 0, sorts)  # fmt: skip
                count += 1
        return self._things[:count], rows

    def _sort_new(self) -> None:
        for actor in (actor for actor in self._new if not actor.destroyed):
            if actor.kind == "pawn":
                self._pawns[actor] = actor.find(Health), actor.find(Movement)
                continue
            kinds = enumerate(self._layout.kinds)
            if sorts := sum(1 << n for n, kind in kinds if kind and actor.find(kind) is not None):
                # A solid thing would hide its own middle.
                box = actor.find(Blocker)
                height = _OBJECT_HEIGHT if box is None else box.size[2] + _ABOVE_BLOCKER
                self._objects[actor] = actor.find(Model), height, sorts
        self._new.clear()
        if (count := len(self._pawns) + len(self._objects)) > len(self._things):
            self._make_room(2 * count)

    def _forget(self, actor: Actor) -> None:
        self._pawns.pop(actor, None)
        self._objects.pop(actor, None)

    def _make_room(self, things: int) -> None:
        eyes = len(self._players)
        self._things = np.empty((things, kernels.THING_WIDTH))
        self._pairs = np.empty((eyes * things, kernels.PAIR_WIDTH), np.int64)
        self._lines = np.empty((eyes * (len(self._layout.rays) + 2 * things), 6))
