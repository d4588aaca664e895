"""What one of the crowd has in mind."""

from collections.abc import Coroutine
from itertools import pairwise
from math import inf
from typing import Any

from sheliak.core import Actor, Component, HandleGroup, first_of
from sheliak.gameplay import Controller
from sheliak.gameplay.interactions import Interactor, Offer

from .crowd import Crowd
from .greetings import Metres, Seconds, Share
from .ground import ahead, place_of, point_at
from .meeting import Meeting
from .walker import Walker

_SLOWEST = 0.6
"""A walk that averages fewer metres a second than this is given up."""


class Stroller(Component):
    """On a bot's controller, after its `Walker`. It wanders, sees the sights, and greets."""

    authority_only = True

    in_passing: tuple[Offer, ...] = ()
    """Published while it is rested, for whoever happens to come the other way."""
    rest: tuple[Seconds, Seconds] = (5.0, 14.0)
    """Between one greeting and the next."""
    pause: tuple[Seconds, Seconds] = (1.0, 3.5)
    pause_chance: Share = 0.4
    sightseeing: Share = 0.35
    """The share of its walks that lead to a sight."""
    roaming: Metres = 18.0

    def on_attach(self) -> None:
        self.walker = self.actor.get(Walker)
        self.meeting: Meeting | None = None
        self.busy = False
        """Whether it is playing an interaction."""
        self._rested_at = inf
        self._crowd = self.scene.get(Crowd)
        self._random = self.scene.random["strollers"]
        self._doing = self.handles.add(HandleGroup())
        self._life = self.handles.add(HandleGroup())
        controller = self.actor.get(Controller)
        self.handles.add(controller.possessed.connect(self._board))
        self._board(controller.pawn)

    @property
    def body(self) -> Actor:
        """The pawn, which it has for as long as it is in the crowd."""
        assert self.walker.pawn is not None
        return self.walker.pawn

    @property
    def sociable(self) -> bool:
        return self.meeting is None and self.scene.clock.now >= self._rested_at

    def attend(self, meeting: Meeting) -> None:
        self._drop_everything()
        self.meeting = meeting
        self._doing.add(self._interactor.offer(*meeting.greeting.offers))

    def excuse(self, meeting: Meeting) -> None:
        if self.meeting is meeting:
            self._carry_on(self.rest[0] / 2)

    def _board(self, pawn: Actor | None) -> None:
        self._life.close()
        if pawn is not None:
            self._interactor = pawn.get(Interactor)
            self._life.add(self._crowd.admit(self))
            self._life.add(self._interactor.started.connect(self._on_started))
            self._life.add(self._interactor.ended.connect(self._on_ended))
            self._life.on_close(self._drop_everything)
            self._carry_on(self._random.uniform(0.5, self.rest[1]))

    def _on_started(self, _: object) -> None:
        self._drop_everything()
        self.busy = True

    def _on_ended(self, _: object) -> None:
        self._carry_on(self._random.uniform(*self.rest))

    def _drop_everything(self) -> None:
        meeting, self.meeting = self.meeting, None
        self.busy, self._rested_at = False, inf
        self._doing.close()
        self.walker.stand()
        if meeting is not None:
            meeting.close()

    def _carry_on(self, rest: float) -> None:
        self._drop_everything()
        self._do(self._wander())
        self._do(self._rest(rest))

    def _do(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self._doing.add(self.start(coroutine))

    async def _rest(self, seconds: float) -> None:
        self._rested_at = self.scene.clock.now + seconds
        await self.scene.clock.wait(seconds)
        if self.in_passing:
            self._doing.add(self._interactor.offer(*self.in_passing))

    async def _wander(self) -> None:
        random, clock = self._random, self.scene.clock
        while True:
            await clock.wait()
            if random.random() < self.sightseeing:
                await self._see_a_sight()
            elif await self._walk_to(self._somewhere()) and random.random() < self.pause_chance:
                await clock.wait(random.uniform(*self.pause))

    async def _see_a_sight(self) -> None:
        here = place_of(self.body)
        near = [s for s in self._crowd.vacant if abs(complex(*s.at) - here) < self.roaming]
        if not near:
            return
        sight, clock = self._random.choice(near), self.scene.clock
        with self._crowd.occupy(sight):
            if await self._walk_to(complex(*sight.at), complex(*sight.facing)):
                await clock.wait(1.2)
                seconds = self._random.uniform(*sight.seconds)
                if sight.input is not None:
                    self.walker.tap(sight.input)
                    self._rested_at = max(self._rested_at, clock.now + seconds)
                await clock.wait(seconds)

    def _somewhere(self) -> complex:
        """Of a few places, the one that needs least turning back and is least out of the way."""
        pawn, crowd = self.body, self._crowd
        points = (
            crowd.navmesh.random_point(self._random, pawn.position, pawn.position, self.roaming)
            for _ in range(3)
        )
        return max(
            (complex(point[0], point[1]) for point in points if point is not None),
            key=lambda place: ahead(pawn, place) - (abs(place) / crowd.radius) ** 6,
            default=place_of(pawn),
        )

    async def _walk_to(self, goal: complex, facing: complex | None = None) -> bool:
        path = self._crowd.navmesh.find_path(self.body.position, point_at(goal))
        if path is None:
            await self.scene.clock.wait(1.0)
            return False
        route = [complex(corner[0], corner[1]) for corner in path]
        seconds = 2.0 + sum(abs(b - a) for a, b in pairwise(route)) / _SLOWEST
        self.walker.follow(route[1:], short=0.8 if facing is None else 0.3, facing=facing)
        late, _ = await first_of(self.walker.arrived.wait(), self.scene.clock.wait(seconds))
        if late:
            self.walker.stand()
        return not late
