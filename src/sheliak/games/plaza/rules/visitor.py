"""A human in the square."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Ability, Activation
from sheliak.core import Actor, Component, HandleGroup, replicated, wrap_angle
from sheliak.gameplay import Hero, PawnExtension
from sheliak.gameplay.interactions import Interactor, Offer, find_interaction

from .crowd import Crowd
from .greetings import Greeting, Metres
from .ground import ahead, place_of, yaw_of
from .meeting import Meeting

_LOOK_SECONDS = 0.2
_IN_LINE = 0.6


class Visitor(Component):
    """On every pawn, but at work only on a human's: it eases turns, and finds what to prompt."""

    pair: Greeting | None = None
    group: Greeting | None = None
    unwary: tuple[Offer, ...] = ()
    """Published for whoever has their back to it, within `stalking`."""
    stalking: Metres = 3.5
    turn_speed: Annotated[float, Field(gt=0, le=3600)] = 480.0

    partner: str = replicated("", owner_only=True)
    """The name of whoever would come, or is coming."""
    can_cheer: bool = replicated(False, owner_only=True)
    can_pounce: bool = replicated(False, owner_only=True)
    waiting: bool = replicated(False, owner_only=True)
    busy: bool = replicated(False, owner_only=True)
    greetings: int = replicated(0, owner_only=True)

    def on_attach(self) -> None:
        self.meeting: Meeting | None = None
        self._yaw = self.actor.yaw
        self._mark: Actor | None = None
        self._marking = self.handles.add(HandleGroup())
        self._interactor = self.actor.get(Interactor)
        self.start(self._serve())

    async def _serve(self) -> None:
        await self.scene.clock.wait()
        controller = self.actor.get(PawnExtension).controller
        player = self.actor.get(PawnExtension).player
        if controller is None or player is None or player.bot:
            return
        self.handles.add(self.scene.ticker.add(self.tick_stage, self._turn, "visitor"))
        while self.scene.authority:
            self._look_round(self.scene.get(Crowd))
            await self.scene.clock.wait(_LOOK_SECONDS)

    def _turn(self, dt: float) -> None:
        """The hero has just snapped to the way that it is steered: take most of that back."""
        pawn, meeting = self.actor, self.meeting
        if not self._interactor.busy:
            goal = pawn.yaw
            if meeting is not None and not any(pawn.get(Hero).move):
                goal = yaw_of(meeting.focus - place_of(pawn))
            most = self.turn_speed * dt
            pawn.yaw = (self._yaw + max(-most, min(wrap_angle(goal - self._yaw), most))) % 360.0
        self._yaw = pawn.yaw

    def _look_round(self, crowd: Crowd) -> None:
        pawn, meeting, here = self.actor, self.meeting, place_of(self.actor)
        self.busy = self._interactor.busy
        self.waiting = meeting is not None and not meeting.closed
        if self.busy:
            return
        guests = crowd.guests_for(pawn, self.pair) if self.pair else []
        coming = meeting.guests if meeting is not None and self.waiting else guests
        players = (guest.body.get(PawnExtension).player for guest in coming)
        self.partner = " and ".join(player.nickname for player in players if player)
        self.can_cheer = bool(self.group and crowd.guests_for(pawn, self.group))
        marks = (
            one.body
            for one in crowd.people
            if abs(place_of(one.body) - here) < self.stalking
            and not one.busy
            and ahead(pawn, place_of(one.body)) > _IN_LINE
            and ahead(one.body, here) < -_IN_LINE
        )
        mark = min(marks, key=lambda body: abs(place_of(body) - here), default=None)
        if mark is not self._mark:
            self._marking.close()
            self._mark, self.can_pounce = mark, mark is not None and bool(self.unwary)
            if mark is not None and self.unwary:
                self._marking.add(mark.get(Interactor).offer(*self.unwary))


class Hail(Ability):
    """Calls the nearest people over, and waits for the search to find a greeting with them."""

    predicted: bool = False

    greetings: Annotated[tuple[Greeting, ...], Field(min_length=1)]
    """Taken by turns."""

    def can_activate(self, use: Activation) -> bool:
        pawn = use.avatar
        free = not pawn.get(Interactor).busy
        return free and bool(use.scene.get(Crowd).guests_for(pawn, self._next(pawn)))

    async def run(self, use: Activation) -> None:
        use.commit()
        pawn, crowd, greeting = use.avatar, use.scene.get(Crowd), self._next(use.avatar)
        visitor = pawn.get(Visitor)
        visitor.meeting = use.hold(crowd.gather(greeting, crowd.guests_for(pawn, greeting), pawn))
        try:
            if await find_interaction(use, *greeting.offers, timeout=greeting.patience):
                await pawn.get(Interactor).ended.wait()
        finally:
            visitor.meeting = None

    def _next(self, pawn: Actor) -> Greeting:
        return self.greetings[pawn.get(Visitor).greetings % len(self.greetings)]
