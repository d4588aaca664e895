"""Travel as a phase's step."""

from typing import Annotated, Any, Literal

from pydantic import Field

from sheliak.abilities import Activation, Step
from sheliak.content import Of, Ref

from ..game import Game

_Part = Literal[
    "attributes", "effects", "abilities", "items", "fields", "pawn_data", "places", "random"
]


class Travel(Step):
    """Ends the match, and takes its players on to another experience."""

    experience: Annotated[Ref[Any], Of("experiences")]
    """Where they go."""
    carry: tuple[_Part, ...] = ("attributes", "items", "fields")
    """What they take, besides their names and teams."""
    if_winner: Annotated[int, Field(ge=1)] | None = None
    """Travel only if this team has won; otherwise go on to the next step."""

    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        if self.if_winner in (None, game.state.winner):
            game.travel(self.experience.id, carry=self.carry)
            use.end()
