"""A mode of rounds, in which the dead stay dead until the next."""

from math import inf
from typing import Annotated

from pydantic import Field

from sheliak.abilities import Effect
from sheliak.core import HandleGroup, Message, Tag, replicated

from .scoring import Scoring

_Seconds = Annotated[float, Field(ge=0, le=3600)]


class LastTeamStanding(Scoring):
    """The last team alive scores a point, and then a new round starts.

    A round starts with new pawns, and with no cooldown or other timed effect.
    """

    phase: Tag = "Game.Playing"
    """Rounds are played while this runs."""
    grace: _Seconds = 0.5
    """The last team must live this much longer, or the round is a draw."""
    rest: _Seconds = 3.0
    """Seconds between two rounds."""
    banner_seconds: _Seconds = 1.5
    """How long the number of a later round shows."""
    effects: Annotated[tuple[Effect, ...], Field(max_length=16)] = ()
    """Applied to every player as a round starts, as to refill mana."""

    round: int = replicated(1)

    def on_attach(self) -> None:
        super().on_attach()
        self._ending = self._continuing = False
        self._timers = self.handles.add(HandleGroup())
        self.listen("Death.Started", self._count_teams)
        self.listen("Player.Left", self._count_teams)

    def on_reset(self) -> None:
        self._timers.close()
        self._ending = False
        if self._continuing:
            self.round += 1
        else:
            self.round = 1
            super().on_reset()
        for player in tuple(self.game.players.values()):
            for active in player.abilities.effects:
                if active.remaining != inf:
                    active.close()
            for effect in self.effects:
                player.abilities.apply(effect)

    @property
    def _in_play(self) -> bool:
        return self.game.phases.is_active(self.phase) and not self.game.state.decided

    def _standing(self) -> list[int | None]:
        return list(dict.fromkeys(pawn.team for pawn in self.game.living()))

    def _count_teams(self, _: Message) -> None:
        if self._in_play and not self._ending:
            self._ending = True
            # Counted later, once the pawn of a player who leaves has gone.
            self._timers.add(self.after(0.0, self._begin_grace))

    def _begin_grace(self) -> None:
        self._ending = len(self._standing()) < 2
        if self._ending:
            self._timers.add(self.after(self.grace, self._settle))

    def _settle(self) -> None:
        standing = self._standing()
        if not self._in_play or len(standing) > 1:
            self._ending = False
            return
        winner = standing[0] if standing else None
        self.game.send("Round.Ended", round=self.round, winner=winner)
        self.add_score(winner)
        team = dict(enumerate(self.game.experience.teams, 1)).get(winner or 0)
        self.game.state.announce("Draw" if team is None else f"{team.name} takes the round")
        # Never before the score is judged, which is as this tick ends.
        self._timers.add(self.after(max(self.rest, self.scene.clock.dt), self._next_round))

    def _next_round(self) -> None:
        if not self._in_play:
            return
        self._continuing = True
        try:
            self.game.reset()
        finally:
            self._continuing = False
        self.game.state.announce(banner := f"Round {self.round}")
        self.game.send("Round.Started", round=self.round)
        self._timers.add(self.after(self.banner_seconds, lambda: self._clear(banner)))

    def _clear(self, banner: str) -> None:
        if self.game.state.banner == banner:
            self.game.state.announce("")
