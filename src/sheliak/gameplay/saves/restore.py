"""Puts a snapshot into a running match. All of it is checked before any of it is used."""

import logging
from typing import TYPE_CHECKING, Any

import msgspec

from sheliak.ai import Brain
from sheliak.core import Actor, SheliakError
from sheliak.physics import Movement

from ..ability_host import Abilities
from ..health import is_alive
from ..items.definitions import Item
from ..items.inventory import Inventory
from ..items.quick_bar import QuickBar
from ..pawn_data import PawnData, PawnTemplate
from ..players import Player
from .capture import controller_of, transfer_of, world_actors
from .fields import from_plain, saved_fields
from .slot_format import SavedActor, SavedItem, SavedPlayer, Snapshot

if TYPE_CHECKING:
    from ..game import Game

log = logging.getLogger("sheliak.saves")


def check(game: "Game", snapshot: Snapshot) -> None:
    """Raise if it names a definition that is missing, or a field that its type no longer takes."""
    transfer, sources = transfer_of(game), len(snapshot.systems())
    records = snapshot.records()
    for player in snapshot.players:
        if player.pawn_data:
            _definition(game, player.pawn_data, PawnData)
    for record in snapshot.actors or ():
        _definition(game, record.template, None)
    for record in (*records, *(record.controller for record in records if record.controller)):
        if record.system is not None:
            transfer.check(record.system, sources)
        for item in record.items or ():
            _definition(game, item.item, Item)
        for name, values in record.fields.items():
            try:
                kinds = saved_fields(game.library.component_class(name))
            except SheliakError:
                if _same_game(game, snapshot):
                    raise SheliakError(f"the component {name!r} is missing") from None
                continue
            for field in (field for field in values if field in kinds):
                from_plain(values[field], kinds[field], f"{name}.{field}")


def _same_game(game: "Game", snapshot: Snapshot) -> bool:
    return snapshot.experience.partition(":")[0] == game.experience.id.partition(":")[0]


def _definition(game: "Game", asset_id: str, kind: type[Any] | None) -> Any:
    try:
        return game.library.get(asset_id, kind)
    except SheliakError as error:
        raise SheliakError(f"the definition {asset_id!r} is missing: {error}") from None


class Restoration:
    """One snapshot on its way in. Players who are not there yet get theirs as they join."""

    def __init__(self, game: "Game", snapshot: Snapshot) -> None:
        self._game, self._snapshot = game, snapshot
        self._transfer = transfer_of(game)
        self._here = snapshot.experience == game.experience.id
        """Places and other actors mean nothing in another experience."""
        self.waiting = list(snapshot.players)
        self._seated: dict[Player, SavedPlayer] = {}
        self._actors: dict[int, Actor] = {}
        """By their saved ids."""

    def begin(self, seats: dict[Player, SavedPlayer] | None = None) -> None:
        """Restore the world, and the players in `seats` or else those with saved names."""
        snapshot, game = self._snapshot, self._game
        if snapshot.game is not None:
            self._restore_fields(game.state.actor, snapshot.game)
        for player, saved in (seats or {}).items():
            self._seat(player, saved)
        self._fill([*(seats or ()), *self._seat_by_name()], world=True)

    def admit(self, *, strangers: bool = False) -> None:
        """Restore newcomers by name; with `strangers` the rest in order, humans to humans."""
        players = self._seat_by_name()
        for player in tuple(self._game.players.values()) if strangers else ():
            saved = next((saved for saved in self.waiting if saved.bot == player.bot), None)
            if saved is not None and player not in self._seated:
                self._seat(player, saved)
                players.append(player)
        self._fill(players, world=False)

    def repeat(self) -> None:
        """Put back what the start of a round has just replaced."""
        self._fill([player for player in self._seated if player.attached], world=True)

    def _seat_by_name(self) -> list[Player]:
        found = []
        for player in tuple(self._game.players.values()):
            alike = (s for s in self.waiting if (s.name, s.bot) == (player.nickname, player.bot))
            if player not in self._seated and (saved := next(alike, None)) is not None:
                self._seat(player, saved)
                found.append(player)
        return found

    def _seat(self, player: Player, saved: SavedPlayer) -> None:
        self.waiting = [other for other in self.waiting if other is not saved]
        self._seated[player] = saved
        data = self._game.library.get(saved.pawn_data, PawnData) if saved.pawn_data else None
        changed = data is not None and (player.pawn_data is None or player.pawn_data.id != data.id)
        if changed:
            player.pawn_data = data
        if changed or not is_alive(player.pawn):
            self._game.respawn(player, opening=True)
        self._restore_fields(player.actor, saved.state)

    def _fill(self, players: list[Player], *, world: bool) -> None:
        snapshot = self._snapshot
        pairs = self._restore_world() if world and self._here else []
        for player in players:
            saved = self._seated[player]
            if saved.tally is not None and self._here:
                player.kills, player.deaths, player.assists = saved.tally
            if saved.pawn is not None and player.pawn is not None:
                pairs.append((player.pawn, saved.pawn))
            pairs.append((player.actor, saved.state))
        self._actors.update({saved.id: actor for actor, saved in pairs})
        for actor, record in pairs:
            self._restore_actor(actor, record)
        if world and snapshot.random is not None:
            self._game.scene.random.restore(msgspec.structs.asdict(snapshot.random))

    def _restore_world(self) -> list[tuple[Actor, SavedActor]]:
        """Make and remove actors until those that were saved are there."""
        snapshot, game = self._snapshot, self._game
        if snapshot.actors is None:
            return []
        game.state.scores = game.state.scores | (snapshot.scores or {})
        pairs = [] if snapshot.game is None else [(game.state.actor, snapshot.game)]
        spare = {actor.id: actor for actor in world_actors(game)}
        # The map's actors have the same ids in every match; the rest go in order.
        same = {
            saved.id: spare.pop(saved.id)
            for saved in snapshot.actors
            if saved.id in spare and spare[saved.id].recipe == saved.recipe
        }
        for saved in snapshot.actors:
            alike = (actor for actor in spare.values() if actor.recipe == saved.recipe)
            actor = same.get(saved.id) or next(alike, None) or self._spawn(saved)
            spare.pop(actor.id, None)
            actor.team = saved.team
            pairs.append((actor, saved))
        for actor in spare.values():
            actor.destroy()
        return pairs

    def _spawn(self, saved: SavedActor) -> Actor:
        x, y, z, yaw = saved.place or (0.0, 0.0, 0.0, 0.0)
        template = self._game.library.get(saved.template)
        if isinstance(template, PawnTemplate):
            return self._game.spawn_pawn(template, (x, y, z), yaw, team=saved.team)
        return self._game.spawn(template, (x, y, z), yaw, team=saved.team)

    def _restore_actor(self, actor: Actor, saved: SavedActor) -> None:
        if saved.place is not None and self._here:
            self._move(actor, saved.place)
        if saved.items is not None and (inventory := actor.find(Inventory)):
            self._restore_items(inventory, saved.items)
        if saved.system is not None and (host := actor.find(Abilities)):
            self._restore_system(host, saved)
        if actor.kind not in ("player_state", "game_state"):
            self._restore_fields(actor, saved)
        if saved.blackboard is not None and self._here and (brain := actor.find(Brain)):
            board = brain.blackboard
            kept = {key: value for key, value in saved.blackboard.items() if key in board}
            try:
                board.restore(kept, self._actor_of)
            except SheliakError as error:
                log.warning("the blackboard of %s starts afresh: %s", actor, error)
        if saved.controller is not None and (controller := controller_of(actor)) is not None:
            self._restore_actor(controller, saved.controller)

    def _actor_of(self, saved_id: Any) -> Actor | None:
        actor = self._actors.get(saved_id)
        return None if actor is None or actor.destroyed else actor

    def _move(self, actor: Actor, place: tuple[float, float, float, float]) -> None:
        self._game.move(actor, place[:3])
        actor.yaw = place[3]
        if movement := actor.find(Movement):
            movement.steer(0.0, 0.0, place[3])
        for player in self._game.players.values():
            if player.pawn is actor and player.controller is not None:
                player.controller.yaw = place[3]

    def _restore_system(self, host: Abilities, record: SavedActor) -> None:
        saved, parts, transfer = record.system, self._snapshot.parts, self._transfer
        assert saved is not None
        # Before, for the effects that follow them, and after, for the bounds that effects raise.
        transfer.restore_attributes(host.system, saved)
        if "effects" in parts:
            holders = (self._actor_of(holder.id) for holder in self._snapshot.systems())
            hosts = (holder and holder.find(Abilities) for holder in holders)
            everyone = [found.system if found else None for found in hosts]
            transfer.restore_effects(host.system, saved, everyone, exact=self._here)
            transfer.restore_attributes(host.system, saved)
        if "abilities" in parts:
            transfer.restore_grants(host.system, saved, exact=self._here)
        transfer.restore_sections(host.system, saved)

    def _restore_items(self, inventory: Inventory, items: list[SavedItem]) -> None:
        now = self._game.scene.clock.now
        inventory.restore([])
        inventory.restore(
            [
                [
                    inventory._new_id(),
                    item.item,
                    item.count,
                    item.counters,
                    item.heat,
                    now - item.idle,
                ]
                for item in items
            ]
        )
        bar = inventory.actor.find(QuickBar)
        for stack, item in zip(inventory.items, items, strict=True):
            if bar is not None and item.in_hand and stack.id in bar.slot_ids:
                bar.select(bar.slot_ids.index(stack.id))

    def _restore_fields(self, actor: Actor, saved: SavedActor) -> None:
        for name, values in saved.fields.items():
            if (component := actor.components.get(name)) is None:
                continue
            for field, kind in saved_fields(type(component)).items():
                if field in values:
                    setattr(component, field, from_plain(values[field], kind, f"{name}.{field}"))
            if hook := getattr(component, "on_restored", None):
                hook()
