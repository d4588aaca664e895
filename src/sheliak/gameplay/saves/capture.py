"""Takes the chosen state of a match as plain data."""

from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from sheliak.abilities.save_format import SavedRandom, SavedSystem
from sheliak.abilities.transfer import Transfer
from sheliak.ai import Brain
from sheliak.content import Definition
from sheliak.core import Actor, SheliakError, did_you_mean

from ..ability_host import Abilities
from ..health import is_alive
from ..items.inventory import Inventory
from ..items.quick_bar import QuickBar
from ..pawn_extension import PawnExtension
from ..players import Player
from .fields import saved_fields, to_plain
from .slot_format import PARTS, SavedActor, SavedItem, SavedPlayer, Snapshot

if TYPE_CHECKING:
    from ..game import Game


def transfer_of(game: "Game") -> Transfer:
    """One that finds assets by id, and the abilities and effects of features' code by name."""

    def resolve(name: str) -> Any:
        if ":" in name:
            return game.library.get(name)
        imported = game.library.catalog._imported.values()
        classes = (kind for found in imported if isinstance(found, tuple) for kind in found)
        return next((k for k in classes if k.__name__ == name and issubclass(k, Definition)), None)

    return Transfer(game.world, resolve)


def world_actors(game: "Game") -> list[Actor]:
    """What a save of the world keeps besides players: living pawns, and whatever holds state."""

    def is_kept(actor: Actor) -> bool:
        if actor.kind == "pawn":
            return actor.owner is None and is_alive(actor)
        return actor.kind == "actor" and any(
            isinstance(component, Inventory | Brain | Abilities) or saved_fields(type(component))
            for component in actor.components.values()
        )

    actors = game.scene.actors.values()
    return [actor for actor in actors if actor.template and not actor.destroyed and is_kept(actor)]


def controller_of(actor: Actor) -> Actor | None:
    """That of a player state, or of a pawn that no player has."""
    holder = actor.find(Player) or (actor.find(PawnExtension) if actor.owner is None else None)
    return None if holder is None or holder.controller is None else holder.controller.actor


def checked_parts(parts: Iterable[str]) -> list[str]:
    chosen = [str(part).lower() for part in ((parts,) if isinstance(parts, str) else parts)]
    for part in chosen:
        if part not in PARTS:
            hint = did_you_mean(part, PARTS) or f"; the parts are {', '.join(PARTS)}"
            raise SheliakError(f"{part!r} is not a part of a save{hint}")
    return [part for part in PARTS if part in chosen]


class Capture:
    """`rules` takes the game state's own fields; `world` also every other actor and the scores."""

    def __init__(
        self,
        game: "Game",
        players: Sequence[Player],
        parts: Collection[str],
        *,
        rules: bool,
        world: bool,
    ) -> None:
        self._game, self._players, self._parts = game, players, parts
        self._rules, self._world = rules, world
        self._others = world_actors(game) if world else []
        own = (actor for player in players for actor in (player.actor, _living_pawn(player)))
        actors = (*own, game.state.actor if world else None, *self._others)
        self._systems = [host.system for a in actors if a and (host := a.find(Abilities))]
        self._transfer = transfer_of(game)

    def take(self) -> Snapshot:
        game = self._game
        if self._systems:
            self._transfer.name_parts_of(map(game.library.get, game.library.loaded))
        snapshot = Snapshot(game.experience.id, list(self._parts))
        snapshot.players = [self._player(player) for player in self._players]
        if self._rules:
            snapshot.game = self._actor(game.state.actor)
            if "random" in self._parts:
                snapshot.random = SavedRandom(**game.scene.random.save())
        if self._world:
            snapshot.actors = [self._actor(actor) for actor in self._others]
            snapshot.scores = dict(game.state.scores)
        return snapshot

    def _player(self, player: Player) -> SavedPlayer:
        pawn = _living_pawn(player)
        saved = SavedPlayer(player.nickname, self._actor(player.actor), player.bot)
        saved.skill = player.skill.id if player.skill else ""
        if "pawn_data" in self._parts and player.pawn_data is not None:
            saved.pawn_data = player.pawn_data.id
        saved.pawn = None if pawn is None else self._actor(pawn)
        if self._world:
            saved.tally = (player.kills, player.deaths, player.assists)
        system = saved.state.system
        if system is not None and player.abilities.get("Health", 1.0) <= 0.0:
            # The fallen come back as they would respawn.
            system.attributes = {n: a for n, a in system.attributes.items() if n != "Health"}
        return saved

    def _actor(self, actor: Actor) -> SavedActor:
        parts = self._parts
        saved = SavedActor(actor.id, actor.recipe, actor.template, actor.team)
        if "places" in parts and actor.kind in ("pawn", "actor"):
            x, y, z = actor.position
            saved.place = (float(x), float(y), float(z), float(actor.yaw))
        if (host := actor.find(Abilities)) and host.system in self._systems:
            saved.system = self._system(host)
        if "items" in parts and (inventory := actor.find(Inventory)):
            saved.items = self._items(inventory)
        if "fields" in parts:
            saved.fields = _fields(actor)
            if brain := actor.find(Brain):
                saved.blackboard = brain.blackboard.save()
            if (controller := controller_of(actor)) is not None:
                saved.controller = self._actor(controller)
        return saved

    def _system(self, host: Abilities) -> SavedSystem:
        whole, chosen = self._transfer.capture(host.system, self._systems), SavedSystem()
        if "attributes" in self._parts:
            chosen.attributes = whole.attributes
        if "effects" in self._parts:
            chosen.effects, chosen.cooldowns = whole.effects, whole.cooldowns
            chosen.tags = whole.tags
        if "abilities" in self._parts:
            chosen.grants = whole.grants
        if "fields" in self._parts:
            chosen.sections = deepcopy(whole.sections)
        return chosen

    def _items(self, inventory: Inventory) -> list[SavedItem]:
        bar, now = inventory.actor.find(QuickBar), self._game.scene.clock.now
        held = None if bar is None else bar.item
        # In the quick bar's order, since restored stacks take its slots as they come.
        slotted = [stack for stack in (bar.slots if bar else ()) if stack is not None]
        return [
            SavedItem(
                stack.definition.id,
                stack.count,
                stack.counters.as_dict(),
                stack.heat,
                min(now - stack.used_at, 1e9),
                stack is held,
            )
            for stack in dict.fromkeys((*slotted, *inventory.items))
        ]


def _living_pawn(player: Player) -> Actor | None:
    return player.pawn if is_alive(player.pawn) else None


def _fields(actor: Actor) -> dict[str, dict[str, Any]]:
    return {
        component.name: {
            name: to_plain(getattr(component, name), kind, f"{component.name}.{name}")
            for name, kind in fields.items()
        }
        for component in actor.components.values()
        if (fields := saved_fields(type(component)))
    }
