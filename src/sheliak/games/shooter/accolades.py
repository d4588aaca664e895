"""Awards for kills in quick succession, and for many in one life."""

from collections import deque
from typing import Annotated, Literal

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Actor, Component, Cue, Handle, Message, replicated
from sheliak.gameplay import Game, Player

ACCOLADE_CUE = "Cue.Accolade"

_Seconds = Annotated[float, Field(gt=0, le=3600)]
_MAX_WAITING = 8


class Award(Definition):
    asset_type = "awards"

    title: Annotated[str, Field(min_length=1, max_length=40)]
    kind: Literal["chain", "streak"]
    kills: Annotated[int, Field(ge=1, le=10_000)]
    or_more: bool = False
    """Given again for each further kill."""

    def is_earned_by(self, kills: int) -> bool:
        return kills == self.kills or (self.or_more and kills > self.kills)


class Accolades(Component):
    """On a player state. It counts the player's kills, and shows their awards one at a time."""

    awards: Annotated[tuple[Award, ...], Field(max_length=256)] = ()
    chain_seconds: _Seconds = 4.5
    """The longest gap between two kills of a chain."""
    show_seconds: _Seconds = 1.8
    """How long an award has the HUD before the next may."""

    title: str = replicated("", owner_only=True)
    kind: str = replicated("", owner_only=True)
    kills: int = replicated(0, owner_only=True)

    def on_attach(self) -> None:
        self.chain = self.streak = self._last_kill_tick = 0
        self._waiting: deque[tuple[Award, int]] = deque(maxlen=_MAX_WAITING)
        self._showing: Handle | None = None
        if self.scene.authority:
            self.listen("Death.Started", self._on_death)
            self.listen("Match.Reset", self._on_reset)
            self.handles.add(self.actor.get(Player).spawned.connect(self._on_spawn))

    def _on_death(self, death: Message) -> None:
        if death.player == self.actor.id:
            # Once the tick is over, so that a kill traded for this life still counts toward it.
            self.handles.add(self.scene.clock.call_later(0.0, self._forget_kills))
        elif death.killer == self.actor.id and not self.scene.get(Game).state.decided:
            victim = self.scene.actors.get(death.actor)
            if victim is not None and victim.team != self.actor.team:
                self._count_kill()

    def _on_spawn(self, _pawn: Actor) -> None:
        """What a grenade killed while its thrower was dead belongs to no life."""
        self._forget_kills()

    def _on_reset(self, _reset: Message) -> None:
        self._forget_kills()
        self._waiting.clear()
        self.title = ""

    def _forget_kills(self) -> None:
        self.chain = self.streak = 0

    def _count_kill(self) -> None:
        clock = self.scene.clock
        gap = (clock.tick - self._last_kill_tick) / clock.tick_rate
        self.chain = self.chain + 1 if gap <= self.chain_seconds else 1
        self.streak += 1
        self._last_kill_tick = clock.tick
        for award in self.awards:
            kills = self.chain if award.kind == "chain" else self.streak
            if award.is_earned_by(kills):
                self._waiting.append((award, kills))
                self.scene.messages.send(
                    "Accolade",
                    player=self.actor.id,
                    title=award.title,
                    kind=award.kind,
                    kills=kills,
                )
        if self._showing is None:
            self._show_next()

    def _show_next(self) -> None:
        self._showing = None
        if self._waiting:
            award, self.kills = self._waiting.popleft()
            self.title, self.kind = award.title, award.kind
            self.scene.cues.send(Cue(ACCOLADE_CUE, actor=self.actor.id, magnitude=self.kills))
            timer = self.scene.clock.call_later(self.show_seconds, self._show_next)
            self._showing = self.handles.add(timer)
