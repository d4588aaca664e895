"""Waves of AI pawns, from data."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Effect
from sheliak.content import Definition
from sheliak.core import Actor, Triple, replicated

from .health import is_alive
from .pawn_data import PawnTemplate
from .scripts import Script

_Seconds = Annotated[float, Field(ge=0, le=3600)]


class Squad(Definition):
    """Pawns of one kind in each wave from `first` to `last`."""

    pawn: PawnTemplate
    count: Annotated[int, Field(ge=0, le=1000)] = 1
    more: Annotated[float, Field(ge=0, le=100)] = 0.0
    """How many more come in each later wave."""
    first: Annotated[int, Field(ge=1)] = 1
    last: Annotated[int, Field(ge=1)] | None = None

    def size_in(self, wave: int) -> int:
        if not self.first <= wave <= (self.last or wave):
            return 0
        return self.count + int(self.more * (wave - self.first))


class Waves(Script):
    """A rule that sends a wave, waits until it is dead, rests, and sends the next."""

    squads: Annotated[tuple[Squad, ...], Field(min_length=1, max_length=100)]
    team: Annotated[int, Field(ge=1)] = 2
    places: tuple[Triple, ...] = ()
    """Where they appear; by default the map's starts for their team, or failing that any."""
    total: Annotated[int, Field(ge=1)] | None = None
    """With none, they never end."""
    rest: _Seconds = 5.0
    """Before each wave."""
    first_rest: _Seconds | None = None
    """Before the first wave, if that differs."""
    effect: Effect | None = None
    """Applied to each pawn with the wave as its level. The pawn then starts at full health."""
    interval: _Seconds = 0.5
    """Between two pawns."""
    most_alive: Annotated[int, Field(ge=1, le=1000)] = 24

    wave: int = replicated(0)
    """The number of the present wave or, while resting, of the last."""
    remaining: int = replicated(0)
    """Alive, or still to come."""
    resting: bool = replicated(True)
    next_tick: int | None = replicated(None)
    """When the rest ends."""

    def on_start(self) -> None:
        self._alive: list[Actor] = []
        self._task = self.start(self._run())

    def on_reset(self) -> None:
        self._task.close()
        for pawn in self._alive:
            pawn.destroy()
        self.wave = self.remaining = 0
        self.on_start()

    def skip_rest(self) -> None:
        if self.next_tick is not None:
            self.next_tick = self.scene.clock.tick

    def on_spawned(self, pawn: Actor) -> None:
        """Override to change each pawn."""

    async def _run(self) -> None:
        clock, game = self.scene.clock, self.game
        for wave in count(1) if self.total is None else range(1, self.total + 1):
            rest = self.first_rest if wave == 1 and self.first_rest is not None else self.rest
            self.resting, self.next_tick = True, clock.tick_at(clock.now + rest)
            await self.wait()
            while clock.tick < self.next_tick:
                await self.wait()
            self.resting, self.next_tick = False, None
            if game.state.decided:
                return
            self.wave = wave
            await self._fight(list(self._pawns_of(wave)))
            game.send("Wave.Cleared", wave=wave)
        game.send("Wave.AllCleared", wave=self.wave)

    async def _fight(self, coming: list[PawnTemplate]) -> None:
        clock, random, places = self.scene.clock, self.scene.random["waves"], self._places()
        random.shuffle(coming)
        self.remaining, due, turn = len(coming), clock.now, random.randrange(len(places))
        self.game.send("Wave.Started", wave=self.wave, count=self.remaining)
        while self.remaining:
            room = len(self._alive) < self.most_alive and not self.game.state.decided
            if coming and room and clock.tick >= clock.tick_at(due):
                due, turn = clock.now + self.interval, (turn + 1) % len(places)
                self._alive.append(self.game.spawn_pawn(coming.pop(), places[turn], team=self.team))
                self.start(self._prepare(self._alive[-1]))
            await self.wait()
            self._alive = [pawn for pawn in self._alive if not pawn.destroyed and is_alive(pawn)]
            self.remaining = len(coming) + len(self._alive)

    async def _prepare(self, pawn: Actor) -> None:
        """A task of its own, so that a mistake here does not end the waves."""
        if self.effect is not None:
            self.game.apply(self.effect, pawn, level=self.wave)
            system = self.game.abilities_of(pawn)
            if "Health" in system and "MaxHealth" in system:
                system.set_base("Health", system["MaxHealth"])
        self.on_spawned(pawn)

    def _pawns_of(self, wave: int) -> Iterator[PawnTemplate]:
        for squad in self.squads:
            yield from [squad.pawn] * squad.size_in(wave)

    def _places(self) -> list[Triple]:
        starts = self.game.experience.map.all_starts()
        own = [start for start in starts if start.team == self.team] or starts
        return list(self.places) or [start.position for start in own] or [(0.0, 0.0, 0.0)]
