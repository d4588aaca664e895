"""Who a question is about. A player's state, controller and pawn count as one."""

from typing import NamedTuple, TypeVar

from sheliak.abilities import AbilitySystem
from sheliak.core import Actor, SheliakError, did_you_mean
from sheliak.gameplay.ability_host import AbilityHosts
from sheliak.gameplay.controllers import Controller
from sheliak.gameplay.game import Game
from sheliak.gameplay.pawn_extension import PawnExtension
from sheliak.gameplay.players import Player

from .answer import short

_T = TypeVar("_T")
_RANKS = {"player_state": 0, "pawn": 1, "game_state": 2}
_MOST_NAMED = 8

Who = Player | Actor | int | str


class Subject(NamedTuple):
    actors: tuple[Actor, ...]
    """The one that lasts longest comes first."""

    @property
    def id(self) -> int:
        return self.actors[0].id

    @property
    def name(self) -> str:
        player = self.actors[0].find(Player)
        return label(self.actors[0]) if player is None else player.nickname

    @property
    def body(self) -> Actor | None:
        return next((actor for actor in self.actors if actor.kind in ("pawn", "actor")), None)

    @property
    def system(self) -> AbilitySystem | None:
        systems = self.actors[0].scene.get(AbilityHosts).systems
        return next((systems[a] for a in reversed(self.actors) if a in systems), None)

    def find(self, kind: type[_T]) -> _T | None:
        return next((found for a in self.actors if (found := a.find(kind)) is not None), None)


def label(actor: Actor) -> str:
    return f"{short(actor.template).partition('#')[0] or actor.kind} {actor.id}"


def subject_of(actor: Actor) -> Subject:
    state = actor.scene.actors.get(actor.owner or 0)
    player = actor.find(Player) or (state and state.find(Player))
    if player:
        driving = player.controller
        family = (player.actor, driving.actor if driving else None, player.pawn)
        if actor in family:
            return Subject(tuple(filter(None, family)))
    if (controller := actor.find(Controller)) and controller.pawn is not None:
        return Subject((controller.pawn, actor))
    if (extension := actor.find(PawnExtension)) and (driver := extension.controller):
        return Subject((actor, driver.actor) if driver.pawn is actor else (actor,))
    return Subject((actor,))


def name_of(actor: Actor | None) -> str:
    return "someone who has gone" if actor is None else subject_of(actor).name


def name_of_system(system: AbilitySystem | None, game: Game) -> str:
    if system is None:
        return "nobody"
    return name_of(game.scene.get(AbilityHosts).holders.get(system))


def subjects(game: Game) -> list[Subject]:
    """Players, then other pawns, the game state and the rest."""
    found = {one.id: one for one in map(subject_of, game.scene.actors.values())}
    return sorted(found.values(), key=lambda one: (_RANKS.get(one.actors[0].kind, 3), one.id))


def find_subject(game: Game, who: Who) -> Subject:
    if isinstance(who, Player | Actor):
        actor = who if isinstance(who, Actor) else who.actor
        if game.scene.actors.get(actor.id) is not actor:
            raise SheliakError(f"{actor} is not in this match now")
        return subject_of(actor)
    if isinstance(who, int) and who in game.scene.actors:
        return subject_of(game.scene.actors[who])
    text, everyone = str(who).strip(), subjects(game)
    wanted = text.casefold()
    found = (
        [one for one in everyone if one.name.casefold() == wanted]
        or [one for one in everyone if wanted in (str(actor.id) for actor in one.actors)]
        or [one for one in everyone if any(_is_a(actor, wanted) for actor in one.actors)]
    )
    if len(found) == 1:
        return found[0]
    names = ", ".join(f"{one.name!r} ({one.id})" for one in (found or everyone)[:_MOST_NAMED])
    if found:
        raise SheliakError(f"{len(found)} actors are {text!r}; give a name or an id: {names}")
    hint = did_you_mean(text, (one.name for one in everyone)) or f"; among them are {names}"
    raise SheliakError(f"there is no actor {text!r:.80} in this match now{hint}")


def _is_a(actor: Actor, wanted: str) -> bool:
    return wanted in (actor.kind, actor.template.casefold(), short(actor.template).casefold())
