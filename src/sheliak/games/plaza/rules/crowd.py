"""Who is in the square, and who goes to meet whom."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from sheliak.ai.navigation import Navigation, NavMesh
from sheliak.core import Actor, Component, Handle
from sheliak.gameplay import Game
from sheliak.physics import Movement

from .dodging import dodges
from .greetings import Greeting, Metres, Sight
from .ground import ahead, place_of
from .meeting import Meeting

if TYPE_CHECKING:
    from .stroller import Stroller

_THINK_SECONDS = 0.13
_TOO_NEAR = 2.0
"""Nearer than this, there is no room to walk up to someone."""


class Crowd(Component):
    """On the game state."""

    authority_only = True

    greetings: Annotated[tuple[Greeting, ...], Field(max_length=32)] = ()
    sights: Annotated[tuple[Sight, ...], Field(max_length=256)] = ()
    eagerness: Annotated[float, Field(ge=0, le=100)] = 0.4
    """How many times a second someone who is rested looks for company."""
    comfort: Metres = 1.25
    """How far apart people like to pass."""
    radius: Metres = 20.0
    """People tend to stay this near the origin."""

    def on_attach(self) -> None:
        self.people: list[Stroller] = []
        self.vacant = list(self.sights)
        self._meetings: list[Meeting] = []
        self._random = self.scene.random["crowd"]
        self.handles.add(self.scene.provide(Crowd, self))
        self.start(self._think())

    @property
    def navmesh(self) -> NavMesh:
        return self.scene.get(Navigation).navmesh

    def admit(self, person: "Stroller") -> Handle:
        self.people.append(person)
        return Handle(lambda: self.people.remove(person))

    def occupy(self, sight: Sight) -> Handle:
        self.vacant.remove(sight)
        return Handle(lambda: self.vacant.append(sight))

    def guests_for(self, host: Actor, greeting: Greeting) -> list["Stroller"]:
        """Who would come to a human, dropping anything but a greeting. Empty if too few would."""
        return self._company(host, greeting, (one for one in self.people if not one.busy), 0.0)

    def gather(
        self, greeting: Greeting, guests: list["Stroller"], host: Actor | None = None
    ) -> Meeting:
        self._meetings.append(Meeting(greeting, guests, host))
        return self._meetings[-1]

    async def _think(self) -> None:
        while True:
            await self.scene.clock.wait(_THINK_SECONDS)
            if self.people:
                self._introduce()
                self._meetings = [meeting for meeting in self._meetings if not meeting.closed]
                for meeting in self._meetings:
                    meeting.steer()
                self._advise()

    def _introduce(self) -> None:
        free, random = [one for one in self.people if one.sociable], self._random
        for person in free if self.greetings else ():
            if random.random() < self.eagerness * _THINK_SECONDS and person.sociable:
                weights = [greeting.weight for greeting in self.greetings]
                (greeting,) = random.choices(self.greetings, weights)
                others = (one for one in free if one is not person and one.sociable)
                if guests := self._company(person.body, greeting, others, _TOO_NEAR):
                    self.gather(greeting, [person, *guests])

    def _company(
        self, pawn: Actor, greeting: Greeting, people: Iterable["Stroller"], least: float
    ) -> list["Stroller"]:
        """The nearest who have a clear way to the pawn and each other; those in front first."""
        here = place_of(pawn)
        near = [one for one in people if least <= abs(place_of(one.body) - here) <= greeting.notice]
        near.sort(key=lambda one: abs((at := place_of(one.body)) - here) * (2.0 - ahead(pawn, at)))
        chosen: list[Stroller] = []
        for one in near:
            party = (pawn, *(other.body for other in chosen))
            if all(self._clear_way(one.body, other) for other in party):
                chosen.append(one)
                if len(chosen) == greeting.people - 1:
                    return chosen
        return []

    def _clear_way(self, first: Actor, second: Actor) -> bool:
        # Whoever stands against a wall is just off the mesh.
        end = self.navmesh.nearest(second.position)
        return end is not None and self.navmesh.walkable_line(first.position, end)

    def _advise(self) -> None:
        players = self.scene.get(Game).players.values()
        humans = [player.pawn for player in players if not player.bot and player.pawn]
        pawns = [*(one.body for one in self.people), *humans]
        parties = {pawn: pawn.id for pawn in pawns}
        for meeting in self._meetings:
            for pawn in (*(guest.body for guest in meeting.guests), meeting.host):
                if pawn in parties and not meeting.closed:
                    parties[pawn] = meeting.guests[0].body.id
        pushes = dodges(
            np.array([place_of(pawn) for pawn in pawns]),
            np.array([complex(*pawn.get(Movement).velocity[:2]) for pawn in pawns]),
            np.array(list(parties.values())),
            self.comfort,
        )
        for one, push in zip(self.people, pushes, strict=False):
            one.walker.dodge = push
