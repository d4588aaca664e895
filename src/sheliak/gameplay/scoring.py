"""The base of a mode's rules."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Phase
from sheliak.core import Message

from .players import Player
from .scripts import Script


class Scoring(Script):
    """Injected into the game state. It starts the first phase and keeps players' tallies.

    A mode subclasses it and calls `add_score`. The first team alone at the target wins, or the
    leader at the time limit.
    """

    first_phase: Phase | None = None
    target: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    time_limit: Annotated[float, Field(gt=0, le=86_400)] | None = None

    def on_attach(self) -> None:
        self.game.state.target = self.target
        self.listen("Death.Started", self._on_death)
        self.handles.add(self.game.when_loaded(self._begin))

    def add_score(self, team: int | None, points: int = 1) -> None:
        state = self.game.state
        if team is None or state.decided:
            return
        state.scores[team] = state.scores.get(team, 0) + points
        self.scene.messages.send("Score", team=team, score=state.scores[team])
        # Judged once the tick is over, so that all who score in it count.
        self.handles.add(self.scene.clock.call_later(0.0, self._judge))

    def on_kill(self, killer: Player, victim: Player | None) -> None:
        """Called when a player kills an enemy. The victim is None if it was no player."""

    def on_reset(self) -> None:
        """Clears what is kept per round: by default, every score and tally."""
        self.game.state.scores = dict.fromkeys(self.game.state.scores, 0)
        for player in self.game.players.values():
            player.kills = player.deaths = player.assists = 0

    def _begin(self) -> None:
        if self.first_phase is not None:
            self.game.phases.start(self.first_phase)

    def _judge(self) -> None:
        state = self.game.state
        leader = state.leader
        if self.target is not None and leader is not None and state.scores[leader] >= self.target:
            state.decide(leader)

    def _on_death(self, death: Message) -> None:
        players, team = self.game.players, self.scene.actors[death.actor].team
        victim, killer = players.get(death.player), players.get(death.killer)
        if victim is not None:
            victim.killer = "" if killer in (None, victim) or killer is None else killer.nickname
        if self.game.state.decided:
            return
        if victim is not None:
            victim.deaths += 1
        for helper in map(players.get, death.assists):
            if helper is not None and helper.team != team:
                helper.assists += 1
        if killer is not None and killer.team != team:
            killer.kills += 1
            self.on_kill(killer, victim)
