"""What everyone knows of the match as a whole."""

from sheliak.core import Component, Signal, replicated


class MatchState(Component):
    """On the game state. Times are the ticks that they end on."""

    phases: tuple[str, ...] = replicated(())
    scores: dict[int, int] = replicated({})
    """By team id."""
    target: int | None = replicated(None)
    deadline_tick: int | None = replicated(None)
    countdown_tick: int | None = replicated(None)
    banner: str = replicated("")
    detail: str = replicated("")
    banner_tick: int = replicated(0)
    decided: bool = replicated(False)
    winner: int | None = replicated(None)
    """None while undecided, and for a draw."""
    finished: bool = replicated(False)
    """The last phase is over."""

    def on_attach(self) -> None:
        self.on_decided: Signal[int | None] = Signal()

    @property
    def leader(self) -> int | None:
        """The one team with the highest score, if there is one."""
        best = max(self.scores.values(), default=0)
        leaders = [team for team, score in self.scores.items() if score == best]
        return leaders[0] if len(leaders) == 1 else None

    def announce(self, banner: str, detail: str = "") -> None:
        self.banner, self.detail, self.banner_tick = banner, detail, self.scene.clock.tick

    def decide(self, winner: int | None) -> None:
        """Settle the result. Only the first call counts."""
        if not self.decided:
            self.decided, self.winner = True, winner
            scores = {str(team): score for team, score in self.scores.items()}
            self.scene.messages.send("Match.Decided", winner=winner, scores=scores)
            self.on_decided.emit(winner)
