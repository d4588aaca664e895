"""The component that lets a pawn take part in interactions."""

from math import cos, hypot, radians, sin
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from sheliak.content import Library
from sheliak.core import Component, Cue, Handle, Scene, Signal, TickStage, Vec3, replicated
from sheliak.motion import Overlay, PoseSource
from sheliak.physics import Movement

from ..character.footsteps import Footsteps
from ..health import is_alive
from ..hero import Hero
from ..pawn_extension import PawnExtension
from .capsule import Capsule
from .offers import InteractionAsset, Offer, TimedEvent, continuing
from .showing import Showing
from .takeover import Takeover

if TYPE_CHECKING:
    from sheliak.motion import Rig
    from sheliak.motion.interactions import Availability, Ending, Result

_STIRRING_SPEED = 0.3


class Interactor(Component, PoseSource):
    """Publishes offers while its pawn is alive and on the ground, and plays what comes."""

    offers: Annotated[tuple[Offer, ...], Field(max_length=16)] = ()
    """Standing offers: made whenever it is `ready`."""
    cooldown: Annotated[float, Field(ge=0, le=3600)] = 3.0
    """Seconds after an interaction in which it makes no standing offers."""
    while_crouched: bool = False
    """Whether it makes offers from a crouch too."""

    showing: tuple[Any, ...] = replicated(())
    """The fields of a `Showing`, from an interaction's start to the end of its blend-out."""
    led_yaw: float = replicated(0.0, owner_only=True)
    """For an owner who predicts its pawn, and so takes no yaw from frames."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.started: Signal[Result] = Signal()
        self.ended: Signal[Ending] = Signal()
        self.event: Signal[str] = Signal()
        self.result: Result | None = None
        """The search's latest, while an interaction plays. A replica has none."""
        self._offered: list[tuple[Offer, ...]] = []
        self._wanted: tuple[Availability, ...] = ()
        self._current: tuple[Availability, ...] = ()
        self._assets: dict[str, InteractionAsset] = {}
        self._events: list[TimedEvent] = []
        self._takeover: Takeover | None = None
        self._cooling: Handle | None = None
        self._staying = False

    def on_attach(self) -> None:
        self._movement = self.actor.get(Movement)
        self._capsule = Capsule(self._movement)
        if not self.scene.authority:
            return
        # Imported here, so that a game without interactions never loads the search.
        from sheliak.motion.interactions import Participant

        self._hero, self._extension = self.actor.find(Hero), self.actor.find(PawnExtension)
        self._roster = self.scene.find(_Roster) or _Roster(self.scene)
        self._participant = participant = self.actor.add(Participant())
        participant.sense = self._sense
        self.handles.add(participant.started.connect(self._start))
        self.handles.add(participant.updated.connect(self._follow))
        self.handles.add(participant.ended.connect(self._end))
        self._gather()

    def on_detach(self) -> None:
        if self.scene.authority:
            self.actor.remove(self._participant)
            self._roster.members.pop(self, None)
        self._release()

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        if "showing" in changed:
            self._release()
            if self.busy:
                self._takeover = Takeover(
                    self.actor, self._asset(self.interaction_id), self._capsule
                )
        if self.busy and self._movement.predicted:
            self.actor.yaw = self.led_yaw

    @property
    def busy(self) -> bool:
        return bool(self.showing) and Showing(*self.showing).ended is None

    @property
    def ready(self) -> bool:
        """Neither busy nor cooling down."""
        return self._cooling is None and not self.busy

    @property
    def interaction_id(self) -> str:
        """The asset that is playing; empty if none is."""
        return Showing(*self.showing).interaction if self.busy else ""

    @property
    def role(self) -> str:
        return Showing(*self.showing).role if self.busy else ""

    def offer(self, *offers: Offer) -> Handle:
        """Publish these until the handle closes, cooldown or not. That stops none that plays."""

        def withdraw() -> None:
            self._offered.remove(offers)
            self._gather()

        if not self.scene.authority:
            return Handle()
        self._offered.append(offers)
        self._gather()
        return Handle(withdraw)

    def is_offering(self, interaction_id: str, role: str) -> bool:
        """Whether it is free, and would take this role. Only the match knows."""
        return not self.busy and any(
            wanted.database.name == interaction_id and role in (wanted.roles or (role,))
            for wanted in self._wanted
        )

    def leave(self) -> None:
        """End its interaction, for its partners too."""
        if self.result is not None:
            self._participant.leave()

    def pose_at(self, now: float, rig: "Rig") -> Overlay | None:
        if not self.showing:
            return None
        showing = Showing(*self.showing)
        asset = self._asset(showing.interaction)
        weight = showing.weight(now, asset.blend_in, asset.blend_out)
        if weight <= 0.0:
            return None
        clip = asset.clip(showing.take, showing.role, rig.skeleton)
        return Overlay(clip, showing.time(now), weight)

    def _asset(self, asset_id: str) -> InteractionAsset:
        if asset_id not in self._assets:
            self._assets[asset_id] = self.scene.get(Library).get(asset_id)
        return self._assets[asset_id]

    def _gather(self) -> None:
        """Work out what to publish, and whether it needs any part of the tick."""
        if not self.attached:
            return
        offers = [offer for group in self._offered for offer in group]
        offers += self.offers if self._cooling is None else ()
        self._assets.update((offer.asset.id, offer.asset) for offer in offers)
        before, self._wanted = self._wanted, tuple([offer.availability for offer in offers])
        if self._participant.result is None and any(one not in self._wanted for one in before):
            # Or what it published in the last tick could still start something.
            self._participant.leave()
        if self._wanted or self.result is not None or self._staying:
            self._roster.members[self] = None
        else:
            self._roster.members.pop(self, None)

    def _after_movement(self) -> None:
        movement, result, takeover = self._movement, self.result, self._takeover
        if result is not None and takeover is not None:
            self.actor.yaw = self.led_yaw = result.next_yaw % 360.0
            self._participant.wanted = self._current
            if takeover.walks_off():
                self.leave()
        elif self._staying:
            if movement.speed > _STIRRING_SPEED or not is_alive(self.actor):
                self._blend_out()
        else:
            upright = self.while_crouched or not movement.crouched
            able = movement.grounded and upright and is_alive(self.actor)
            self._participant.wanted = self._wanted if able else ()

    def _sense(self) -> None:
        movement, participant = self._movement, self._participant
        participant.velocity = participant.desired_velocity = movement.velocity
        gait = self.actor.find(Footsteps)
        participant.phase = None if gait is None else gait.phase
        controller = None if self._extension is None else self._extension.controller
        if self._hero is not None and controller is not None and self.result is None:
            (right, forward), yaw = self._hero.move, radians(controller.yaw)
            speed = movement.run_speed * movement.speed_scale / max(hypot(right, forward), 1.0)
            x, y = right * cos(yaw) - forward * sin(yaw), right * sin(yaw) + forward * cos(yaw)
            participant.desired_velocity = (x * speed, y * speed, 0.0)

    def _start(self, result: "Result") -> None:
        asset, now = self._asset(result.database.name), self.scene.clock.now
        self._release()
        self.result, self._staying = result, False
        # With nothing else on offer, nothing cheaper can take it away half way.
        self._current = (continuing(result, self.scene),)
        self._participant.wanted = self._current
        self.showing = tuple(Showing(asset.id, result.clip, result.role, now - result.time, now))
        self.led_yaw = self.actor.yaw
        self._takeover = Takeover(self.actor, asset, self._capsule)
        self._events = sorted(
            (
                event
                for event in asset.events_of(result.clip)
                if event.time >= result.time and result.role in (event.roles or asset.roles)
            ),
            key=lambda event: event.time,
        )
        self._gather()
        self.started.emit(result)

    def _follow(self, result: "Result") -> None:
        if self._takeover is not None:
            self.result = result
            self._takeover.aim(result)
            self._fire_until(result.time + self.scene.clock.dt / 2, result)

    def _fire_until(self, time: float, result: "Result") -> None:
        actors, roles = self.scene.actors, result.database.roles
        while self._events and self._events[0].time <= time:
            event = self._events.pop(0)
            cast = [
                actors[member]
                for member, role in zip(result.members, roles, strict=True)
                if role in (event.roles or roles) and member in actors
            ]
            if event.cue is not None and cast[0] is self.actor:
                middle = sum((actor.position for actor in cast), Vec3()) * (1.0 / len(cast))
                place = middle + Vec3(z=event.height)
                self.scene.cues.send(Cue(event.cue, actor=self.actor.id, position=place))
            self.event.emit(event.tag)
            if self._extension is not None and (system := self._extension.abilities) is not None:
                partners = tuple(actors[one] for one in result.partners if one in actors)
                target = partners[0] if partners else None
                system.send_event(event.tag, role=result.role, target=target, partners=partners)

    def _end(self, ending: "Ending") -> None:
        if self.result is None:
            return
        finished, clock = ending.reason == "finished", self.scene.clock
        if finished:
            self._fire_until(ending.result.time + clock.dt, ending.result)
        self.result, self._events, self._participant.wanted = None, [], ()
        self._release()
        showing = Showing(*self.showing)._replace(ended=clock.now, cut=not finished)
        self.showing = tuple(showing)
        self._staying = finished and showing.role in self._asset(showing.interaction).stay
        if self._cooling is not None:
            self._cooling.close()
        self._cooling = self.handles.add(clock.call_later(self.cooldown, self._cooled))
        if self._staying:
            self._gather()
        else:
            self._blend_out()
        self.ended.emit(ending)

    def _blend_out(self) -> None:
        def forget() -> None:
            if self.showing is shown:
                self.showing = ()

        clock, showing = self.scene.clock, Showing(*self.showing)
        self.showing = shown = tuple(showing._replace(released=clock.now))
        self._staying = False
        seconds = self._asset(showing.interaction).blend_out + clock.dt
        self.handles.add(clock.call_later(seconds, forget))
        self._gather()

    def _cooled(self) -> None:
        self._cooling = None
        self._gather()

    def _release(self) -> None:
        takeover, self._takeover = self._takeover, None
        if takeover is not None:
            takeover.close()


class _Roster:
    """The interactors that offer or play, seen to in one place: after the physics."""

    def __init__(self, scene: Scene) -> None:
        self.members: dict[Interactor, None] = {}
        scene.provide(_Roster, self)
        scene.handles.add(scene.ticker.add(TickStage.MOVEMENT, self._tick, "interactors"))

    def _tick(self, _dt: float) -> None:
        for member in tuple(self.members):
            if member.attached:
                member._after_movement()
