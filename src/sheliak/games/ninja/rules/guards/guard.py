"""What one guard is told to do, and what every viewer may know of it."""

from typing import Annotated, Literal

from pydantic import Field

from sheliak.abilities import AbilitySystem
from sheliak.core import Component, Cue, Handle, replicated
from sheliak.gameplay import Fragment, PawnExtension, QuickBar
from sheliak.gameplay.interactions import Interactor, Offer

from .company import Company

State = Literal["Roam", "Heard", "Spotted", "Search", "Alerted", "SmokeBombed"]

_APPROACH = 1.5
"""As far as a ninja comes between two sensings."""

_Coordinate = Annotated[float, Field(ge=-2000, le=2000)]
_Point = tuple[_Coordinate, _Coordinate, _Coordinate]
_Speed = Annotated[float, Field(gt=0, le=30)]
_Turn = Annotated[float, Field(gt=0, le=10_000)]


class WeaponRange(Fragment):
    """How near a guard comes before it attacks with this item."""

    metres: Annotated[float, Field(gt=0, le=1000)]


class Guard(Component):
    """On the pawn, so that a map can give each guard its own round."""

    waypoints: Annotated[tuple[_Point, ...], Field(max_length=64)] = ()
    """With none, it keeps to the place and yaw that it began with."""
    pause: Annotated[float, Field(ge=0, le=3600)] = 0.5
    """How long it stands at a waypoint before it looks around."""
    walk_speed: _Speed = 1.7
    run_speed: _Speed = 4.6
    walk_turn: _Turn = 200.0
    """Degrees a second."""
    quick_turn: _Turn = 720.0
    """While it sees a player: enough to keep one that it glimpsed over its shoulder."""
    unwary: Annotated[tuple[Offer, ...], Field(max_length=16)] = ()
    """What can be done to it unless it is Alerted, such as a takedown."""

    state: str = replicated("Roam")
    """Empty once it is knocked out."""
    spotted_tick: int | None = replicated(None)
    alert_tick: int | None = replicated(None)
    """While Spotted, the tick at which it will be Alerted."""

    def on_attach(self) -> None:
        self.post, self.post_yaw = self.actor.position, self.actor.yaw
        self.next_waypoint = 0
        self._announced = ""
        self._offering: Handle | None = None
        self._open_within = max((offer.radius for offer in self.unwary), default=0.0) + _APPROACH
        if self.scene.authority:
            self._company = self.scene.find(Company) or Company(self.scene)
            self.handles.add(self.actor.get(PawnExtension).when_abilities(self._use))

    @property
    def destination(self) -> _Point:
        return self.waypoints[self.next_waypoint] if self.waypoints else self.post

    @property
    def weapon_range(self) -> float:
        """That of the item in its hand; 0 with none."""
        item = self.actor.get(QuickBar).item
        reach = None if item is None else item.definition.fragment(WeaponRange)
        return 0.0 if reach is None else reach.metres

    def enter(self, state: State, cue: str | None = None) -> bool:
        """Tell the match and its viewers, and say whether the state is a new one."""
        if state == self._announced:
            return False
        self.state = self._announced = state
        self.update_offers()
        if cue is not None:
            self.scene.cues.send(Cue(cue, actor=self.actor.id))
        self.scene.messages.send("AI.State", actor=self.actor.id, state=state)
        return True

    def update_offers(self) -> None:
        """An offer costs something each tick, so it is made only while a player is near."""
        unwary = self.state not in ("Alerted", "")
        wanted = unwary and self._company.is_near(self.actor.position, self._open_within)
        if wanted and self._offering is None:
            self._offering = self.actor.get(Interactor).offer(*self.unwary)
        elif not wanted and self._offering is not None:
            self._offering.close()
            self._offering = None

    def _use(self, system: AbilitySystem) -> None:
        self.handles.add(system.tags.watch("Status.Dead", self._knocked_out))

    def _knocked_out(self, *_: object) -> None:
        self.state = ""
        self.update_offers()
