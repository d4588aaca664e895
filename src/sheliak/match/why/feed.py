"""The match's half of the inspector: plain data in, plain data out."""

from typing import Any

from sheliak.core import SheliakError
from sheliak.gameplay.game import Game

from .answer import said
from .asking import Why
from .subjects import subjects


class InspectorFeed:
    """It answers when called, not on a tick, so a paused match answers too. It records."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._why = Why(game, record=True)

    def close(self) -> None:
        self._why.close()

    def report(self, actor: int | None, question: str) -> dict[str, Any]:
        """Everyone, the questions about one, and one answer. If it has gone, about the first."""
        everyone = subjects(self._game)
        chosen = next((one for one in everyone if one.id == actor), everyone[0])
        questions = self._why.questions(chosen.actors[0])
        if question not in questions and chosen.id != actor:
            question = questions[0]
        try:
            answer = self._why.ask(chosen.actors[0], question or questions[0])
        except SheliakError as error:
            answer = said("error", str(error))
        except Exception as error:
            # A game's own values are read and printed here, and must not end its match.
            answer = said("error", f"this could not be answered: {error!r}")
        return {
            "time": self._game.scene.clock.now,
            "actors": [
                {"id": one.id, "name": one.name, "body": one.body and one.body.id}
                for one in everyone
            ],
            "actor": chosen.id,
            "questions": questions,
            "question": question or questions[0],
            "answer": answer.as_dict(),
        }
