"""The steps that abilities written as data are made of."""

from collections.abc import Mapping
from math import dist
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..content import Definition, Of
from ..core import Tag, Wait, first_of, forever
from .ability import Step, Tags
from .activation import Activation
from .effect import OR_CLASS, Effect
from .fields import EMPTY, FROZEN, SHORT, Name, Seconds
from .system import AbilitySystem

_Montage = Annotated[Definition, Of("montages")]


class Commit(Step):
    """Pay the cost and start the cooldown, or end the ability."""

    async def run(self, use: Activation) -> None:
        use.commit()


class WaitSeconds(Step):
    seconds: Seconds

    async def run(self, use: Activation) -> None:
        await use.wait(self.seconds)


class _TimedWait(Step):
    timeout: Seconds | None = None
    """End the ability if the wait takes longer than this."""

    async def _wait(self, use: Activation, wait: Wait[Any]) -> Any:
        if self.timeout is None:
            return await wait
        index, value = await first_of(wait, use.wait(self.timeout))
        if index:
            use.abort()
        return value


class WaitForEvent(_TimedWait):
    """An event that carries a `target` makes it the ability's."""

    event: Tag

    async def run(self, use: Activation) -> None:
        event = await self._wait(use, use.wait_event(self.event))
        use.target = event.get("target", use.target)


class WaitForPress(_TimedWait):
    async def run(self, use: Activation) -> None:
        await self._wait(use, use.wait_press())


class WaitForRelease(_TimedWait):
    async def run(self, use: Activation) -> None:
        await self._wait(use, use.wait_release())


class WaitForTag(_TimedWait):
    """Waits until the owner has the tag or, with `present = false`, lacks it."""

    tag: Tag
    present: bool = True

    async def run(self, use: Activation) -> None:
        await self._wait(use, use.wait_tag(self.tag, self.present))


class WaitUntilCancelled(Step):
    async def run(self, use: Activation) -> None:
        await forever()


class PlayMontage(Step):
    """Play `montage`, or a random one of several. It stops when the ability ends."""

    montage: _Montage | None = None
    one_of: Annotated[tuple[_Montage, ...], SHORT] = ()
    rate: Annotated[float, Field(gt=0, le=100)] = 1.0
    wait: bool = False
    """Wait for its end, and end the ability if it is interrupted."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.montage is None) == (not self.one_of):
            raise ValueError("give either montage or one_of")
        return self

    async def run(self, use: Activation) -> None:
        montage = self.montage
        if montage is None:
            # A replica cannot follow the server's stream, but both know a prediction's key.
            pick = (use.key * 2654435761 >> 16) or use.scene.random["montages"].getrandbits(30)
            montage = self.one_of[pick % len(self.one_of)]
        playing = use.play(montage, self.rate)
        if self.wait and not await playing:
            use.abort()


class WaitForMontage(Step):
    """Wait for an event of the last montage, or its end. An interruption ends the ability."""

    event: Tag | None = None

    async def run(self, use: Activation) -> None:
        playing = use.playing
        if playing is None:
            raise ValueError("WaitForMontage needs a PlayMontage before it")
        if not await (playing.wait_event(self.event) if self.event else playing.wait_end()):
            use.abort()


class ApplyEffect(Step):
    """Applies an effect to the owner, the target or all in an area."""

    effect: Annotated[Effect, OR_CLASS]
    to: Literal["self", "target", "area"] = "self"
    radius: Annotated[float, Field(ge=0)] = 0.0
    """An area holds every avatar whose `position` is this near its centre."""
    around: Literal["self", "target"] = "self"
    include_self: bool = False
    affects: Literal["all", "enemies", "allies"] = "all"
    """Who in an area, by their avatars' `team`. One with no team is everyone's enemy."""
    values: Annotated[Mapping[Name, float], SHORT, FROZEN] = EMPTY
    """The values that the effect's magnitudes name with `caller`."""
    hold: bool = False
    """Remove the effect when the ability ends."""

    @model_validator(mode="after")
    def _area_has_radius(self) -> Self:
        if (self.to == "area") != (self.radius > 0):
            raise ValueError('to = "area" and a radius go together')
        if self.affects != "all" and self.to != "area":
            raise ValueError('affects needs to = "area"')
        return self

    async def run(self, use: Activation) -> None:
        if self.to == "area":
            receivers: list[Any] = self._in_area(use)
        else:
            receivers = [use.system if self.to == "self" else use.target]
        for receiver in receivers:
            if receiver is not None:
                application = use.apply(self.effect, receiver, values=self.values)
                if self.hold:
                    use.hold(application)

    def _in_area(self, use: Activation) -> list[AbilitySystem]:
        centre = _position(use.system if self.around == "self" else use.target)
        return [
            system
            for system in (use.world.systems if centre is not None else ())
            if (self.include_self or system is not use.system)
            and (position := _position(system)) is not None
            and dist(position, centre) <= self.radius
            and (self.affects == "all" or _allied(use.system, system) == (self.affects == "allies"))
        ]


def _allied(one: AbilitySystem, other: AbilitySystem) -> bool:
    team = getattr(one.avatar, "team", None)
    return one is other or (team is not None and team == getattr(other.avatar, "team", None))


def _position(thing: Any) -> Any:
    """Where a system, an avatar or a point is."""
    if isinstance(thing, AbilitySystem):
        return getattr(thing.avatar, "position", None)
    return getattr(thing, "position", thing if isinstance(thing, tuple | list) else None)


class SendEvent(Step):
    event: Tag
    to: Literal["self", "target"] = "self"

    async def run(self, use: Activation) -> None:
        if self.to == "self":
            use.send_event(self.event, instigator=use.system, target=use.target)
        elif use.authority and (receiver := use.world.system_of(use.target)) is not None:
            receiver.send_event(self.event, instigator=use.system)


class SendCue(Step):
    cue: Tag
    magnitude: float = 0.0
    hold: bool = False
    """Send *added* now and *removed* at the ability's end, instead of *executed*."""

    async def run(self, use: Activation) -> None:
        send = use.add_cue if self.hold else use.cue
        send(self.cue, magnitude=self.magnitude)


class GrantTags(Step):
    """Own these tags from here to the ability's end."""

    tags: Tags

    async def run(self, use: Activation) -> None:
        use.grant_tags(*self.tags)


class Repeat(Step):
    """Run steps again and again. A round takes at least one tick, so a loop cannot hang."""

    steps: Annotated[tuple[Step, ...], SHORT]
    times: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """With none, there is no limit."""
    while_held: bool = False
    """Stop after a round if the input is no longer held."""

    async def run(self, use: Activation) -> None:
        clock, rounds = use.scene.clock, 0
        while True:
            began = clock.tick
            await use.run_steps(self.steps)
            rounds += 1
            if rounds == self.times:
                return
            if clock.tick == began:
                await use.wait()
            if self.while_held and not use.input_held:
                return
