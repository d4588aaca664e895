"""Zones: upright cylinders that know which living pawns stand in them."""

from math import floor
from typing import Annotated

from pydantic import Field

from sheliak.core import Actor, Component, Scene, Signal, TickStage

from .health import is_alive

_CELL = 2.0
_PER_METRE = 1 / _CELL
_BELOW = 0.5
"""A pawn's feet may be this far under the zone's floor, as on a slope."""


class Zone(Component):
    """A pawn is inside when its feet are. `game.move` and `game.attach` take it along."""

    authority_only = True

    radius: Annotated[float, Field(gt=0, le=200)] = 1.0
    height: Annotated[float, Field(gt=0, le=1000)] = 2.0

    def on_attach(self) -> None:
        self.occupants: list[Actor] = []
        """In the order that they came."""
        self.entered: Signal[Actor] = Signal()
        self.left: Signal[Actor] = Signal()
        """Also emits a pawn that died or was removed inside."""
        self._cells: list[tuple[int, int]] = []
        self._index = self.scene.find(_ZoneIndex) or _ZoneIndex(self.scene)
        self._index.add(self)

    def on_detach(self) -> None:
        self._index.remove(self)

    def moved(self) -> None:
        """Call after setting its actor's position."""
        if _cells_of(self) != self._cells:
            self._index.unlist(self)
            self._index.add(self)

    def holds(self, pawn: Actor) -> bool:
        centre, feet, radius = self.actor.position, pawn.position, self.radius
        x, y = feet[0] - centre[0], feet[1] - centre[1]
        return x * x + y * y <= radius * radius and -_BELOW <= feet[2] - centre[2] <= self.height


# A replica has its shape, unattached, so that it can predict a launch pad.
Zone.in_replicas = True


class _ZoneIndex:
    """Finds each pawn's zones through a grid, so that far zones cost nothing."""

    def __init__(self, scene: Scene) -> None:
        self._cells: dict[tuple[int, int], list[Zone]] = {}
        self._pawns: dict[Actor, list[Zone]] = {}
        scene.provide(_ZoneIndex, self)
        scene.handles.add(scene.ticker.add(TickStage.INTERACTIONS, self._update, "zones"))
        scene.handles.add(scene.spawned.connect(self._follow))
        scene.handles.add(scene.removing.connect(self._forget))
        for actor in scene.actors.values():
            self._follow(actor)

    def add(self, zone: Zone) -> None:
        zone._cells = _cells_of(zone)
        for cell in zone._cells:
            self._cells.setdefault(cell, []).append(zone)

    def unlist(self, zone: Zone) -> None:
        for cell in zone._cells:
            self._cells[cell].remove(zone)
            if not self._cells[cell]:
                del self._cells[cell]

    def remove(self, zone: Zone) -> None:
        self.unlist(zone)
        for pawn in zone.occupants:
            self._pawns[pawn] = [kept for kept in self._pawns[pawn] if kept is not zone]
        zone.occupants.clear()

    def _follow(self, actor: Actor) -> None:
        if actor.kind == "pawn":
            self._pawns[actor] = []

    def _forget(self, actor: Actor) -> None:
        if actor in self._pawns:
            self._move(actor, [])
            del self._pawns[actor]

    def _update(self, _dt: float) -> None:
        cells = self._cells
        for pawn, before in tuple(self._pawns.items()):
            place = pawn.position
            near = cells.get((floor(place[0] * _PER_METRE), floor(place[1] * _PER_METRE)))
            if near or before:
                inside = []
                for zone in near or ():
                    if zone.holds(pawn):
                        inside.append(zone)
                if inside and (pawn.destroyed or not is_alive(pawn)):
                    inside = []
                if inside != before:
                    self._move(pawn, inside)

    def _move(self, pawn: Actor, inside: list[Zone]) -> None:
        before, self._pawns[pawn] = self._pawns[pawn], inside
        for zone in before:
            if zone not in inside and pawn in zone.occupants:
                zone.occupants.remove(pawn)
                zone.left.emit(pawn)
        for zone in inside:
            if zone not in before and zone.attached:
                zone.occupants.append(pawn)
                zone.entered.emit(pawn)


def _cells_of(zone: Zone) -> list[tuple[int, int]]:
    columns, rows = (
        range(floor((centre - zone.radius) / _CELL), floor((centre + zone.radius) / _CELL) + 1)
        for centre in zone.actor.position[:2]
    )
    return [(column, row) for column in columns for row in rows]
