"""Counting greetings, and closing the square."""

from sheliak.abilities import Activation, Phase, Step
from sheliak.core import Component, Cue, Message, Tag, replicated
from sheliak.gameplay import Game

from .greetings import Seconds
from .visitor import Visitor


class Tally(Component):
    """On the game state. Each greeting that is seen through scores for everyone in it."""

    first_phase: Phase | None = None
    counted: tuple[str, ...] = ()
    """The ids of the interactions that are greetings."""
    cue: Tag | None = None

    greetings: int = replicated(0)

    def on_attach(self) -> None:
        if self.scene.authority:
            self._game = self.scene.get(Game)
            self._last: int | None = None
            self.listen("Interaction.Ended", self._count)
            self.handles.add(self._game.when_loaded(self._begin))

    def _begin(self) -> None:
        if self.first_phase is not None:
            self._game.phases.start(self.first_phase)

    def _count(self, ended: Message) -> None:
        pawn, scores = self.scene.actors.get(ended.actor), self._game.state.scores
        if pawn is None or ended.reason != "finished" or ended.database not in self.counted:
            return
        # An interaction's members are told of one after another.
        self.greetings += ended.interaction != self._last
        self._last = ended.interaction
        pawn.get(Visitor).greetings += 1
        self.scene.messages.send("Greeting.Counted", actor=pawn.id)
        if pawn.team is not None:
            scores[pawn.team] += 1
        if self.cue is not None:
            self.scene.cues.send(Cue(self.cue, actor=pawn.id))


class StayOpen(Step):
    """Waits for some time, and then for as long as a human is in the match."""

    seconds: Seconds = 180.0

    async def run(self, use: Activation) -> None:
        players = use.scene.get(Game).players
        await use.wait(self.seconds)
        while not all(player.bot for player in players.values()):
            await use.wait(1.0)
