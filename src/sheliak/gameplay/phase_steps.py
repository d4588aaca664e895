"""Steps that phases are written from."""

from typing import Annotated

from pydantic import Field

from sheliak.abilities import Activation, Step
from sheliak.core import Cue, Handle, first_of

from . import tags
from .game import Game
from .scoring import Scoring

_Seconds = Annotated[float, Field(ge=0, le=86_400)]
_Text = Annotated[str, Field(max_length=120)]


class Announce(Step):
    """Shows a banner until the next one, until the phase ends, or for some seconds."""

    text: _Text
    detail: _Text = ""
    """`{target}` stands for the score that wins."""
    seconds: _Seconds | None = None

    async def run(self, use: Activation) -> None:
        state = use.scene.get(Game).state
        detail = self.detail.replace("{target}", str(state.target))
        state.announce(self.text, detail)

        def clear() -> None:
            if (state.banner, state.detail) == (self.text, detail):
                state.announce("")

        use.hold(Handle(clear))
        if self.seconds is not None:
            use.hold(use.scene.clock.call_later(self.seconds, clear))


class WaitForPlayers(Step):
    """Waits for a number of players, bots included, or for a time limit."""

    minimum: Annotated[int, Field(ge=0)] = 2
    time_limit: _Seconds = 20.0

    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        if len(game.players) < self.minimum:
            enough = game.joined.wait(lambda _: len(game.players) >= self.minimum)
            if (await first_of(enough, use.wait(self.time_limit)))[0] == 0:
                # Let the join that woke it finish first.
                await use.wait(0.0)


class Countdown(Step):
    seconds: Annotated[int, Field(ge=0, le=600)] = 3

    async def run(self, use: Activation) -> None:
        state, clock = use.scene.get(Game).state, use.scene.clock
        state.countdown_tick = clock.tick_at(clock.now + self.seconds)
        try:
            for left in range(self.seconds, 0, -1):
                use.scene.cues.send(Cue(tags.COUNTDOWN_CUE, magnitude=left))
                await use.wait(1.0)
        finally:
            state.countdown_tick = None


class Reset(Step):
    """Starts a round: clears what is kept per round and respawns every pawn."""

    async def run(self, use: Activation) -> None:
        use.scene.get(Game).reset()


class WaitForResult(Step):
    """Waits until the scoring decides, or gives the match to the leader at its time limit."""

    async def run(self, use: Activation) -> None:
        state, clock = use.scene.get(Game).state, use.scene.clock
        limit = state.actor.get(Scoring).time_limit
        if state.decided:
            return
        waits = [state.on_decided.wait()]
        if limit is not None:
            state.deadline_tick = clock.tick_at(clock.now + limit)
            waits.append(use.wait(limit))  # type: ignore[arg-type]
        try:
            await first_of(*waits)
        finally:
            state.deadline_tick = None
        state.decide(state.leader)


class AnnounceResult(Step):
    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        winner, teams = game.state.winner, game.experience.teams
        scores = " : ".join(
            str(score) for score in sorted(game.state.scores.values(), reverse=True)
        )
        game.state.announce("Draw" if winner is None else f"{teams[winner - 1].name} wins", scores)
        for player in game.players.values():
            tag = tags.VICTORY_CUE if player.team == winner else tags.DEFEAT_CUE
            use.scene.cues.send(Cue(tag, actor=player.id))


class FinishMatch(Step):
    """Marks the match as over: `sim` stops, and the window goes back to its menu."""

    async def run(self, use: Activation) -> None:
        state = use.scene.get(Game).state
        state.decide(state.leader)
        state.finished = True
        use.scene.messages.send("Match.Finished", winner=state.winner)
        use.end()
