"""Teams: who joins which, and who may hurt whom."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Actor

from .bots.skills import Skill
from .pawn_data import PawnData

_Channel = Annotated[float, Field(ge=0, le=1)]


class Team(Definition):
    """Teams are numbered from 1, in the order that the experience lists them."""

    name: Annotated[str, Field(min_length=1, max_length=32)]
    colour: tuple[_Channel, _Channel, _Channel] = (0.8, 0.8, 0.8)
    damage: Annotated[float, Field(ge=0, le=1000)] = 1.0
    """Multiplies the damage that its members deal to anyone outside it."""
    skill: Skill | None = None
    """Its bots', unless their slot or `--skill` names one."""
    pawn_data: PawnData | None = None
    """Its players', unless their slot names one."""


def smallest_team(team_count: int, members: Iterable[int | None]) -> int:
    """The team with the fewest members; the lowest id on a tie."""
    taken = list(members)
    return min(range(1, team_count + 1), key=taken.count)


def may_damage(instigator: Actor, victim: Actor, *, friendly_fire: bool) -> bool:
    """Enemies and oneself take damage; teammates only with friendly fire on."""
    if friendly_fire or instigator.team is None or instigator.team != victim.team:
        return True
    return instigator is victim or (victim.owner is not None and instigator.owner == victim.owner)
