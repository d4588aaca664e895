"""What a HUD would tell a player: attributes, rounds, cooldowns, the score, and who hit them."""

from math import cos, hypot, radians, sin
from struct import Struct

from sheliak.abilities.grants import Grant
from sheliak.core import Message
from sheliak.gameplay import tags
from sheliak.gameplay.game import Game
from sheliak.gameplay.items.inventory import ItemInstance
from sheliak.gameplay.items.quick_bar import QuickBar
from sheliak.gameplay.items.weapon import Weapon
from sheliak.gameplay.players import Player
from sheliak.physics import Movement

from .layout import Layout
from .options import Vector

_HURT_SECONDS = 2.0
_HALF_TIME_LEFT = 60.0


class Status:
    def __init__(self, layout: Layout, game: Game, player: Player) -> None:
        self._layout, self._game, self._player = layout, game, player
        self._system, self._clock, self._team = player.abilities, game.scene.clock, player.team
        self._pack = Struct(f"{layout.first_slot - layout.first_status}f").pack_into
        self._hurt = (-_HURT_SECONDS, 0, 0.0, 0.0)
        """When it was last hit, in which pawn, and the direction that the hit came from."""
        self._cooldowns: dict[str, list[int]] | None = None
        """The columns of the buttons whose abilities each tag holds back."""
        self._grants: tuple[Grant, ...] = ()
        self._item: ItemInstance | None = None
        self._weapon: Weapon | None = None

    def note_damage(self, damage: Message) -> None:
        if damage.fields.get("actor") == self._player.pawn_id and (pawn := self._player.pawn):
            x, y, _ = (self._game.actor(damage.fields.get("instigator")) or pawn).position
            x, y = x - pawn.position.x, y - pawn.position.y
            far = hypot(x, y) or 1.0
            self._hurt = (damage.time, pawn.id, x / far, y / far)

    def write(self, sensed: Vector, row: int) -> None:
        layout, player, system = self._layout, self._player, self._system
        pawn, controller = player.pawn, player.controller
        if controller is None or not player.attached:
            return
        if (grants := system.grants) != self._grants:
            self._grants, self._cooldowns = grants, None
        body = None if pawn is None else pawn.find(Movement)
        values: list[float] = [0.0, 0.0] if body is None else [body.grounded, body.crouched]

        when, victim, x, y = self._hurt
        if (
            pain := 1.0 - (self._clock.now - when) / _HURT_SECONDS
        ) > 0 and victim == player.pawn_id:
            yaw = radians(controller.yaw) if layout.looks else 0.0
            left, ahead = -(x * cos(yaw) + y * sin(yaw)), y * cos(yaw) - x * sin(yaw)
            values += (pain, left * pain, ahead * pain)
        else:
            values += (0.0, 0.0, 0.0)
        values += self._standing()

        for name, whole, half in layout.attributes:
            value = system.get(name)
            most = abs(value) + half if whole is None else max(system.get(whole), abs(value))
            values.append(value / most if most else 0.0)
        for tag in layout.tags:
            values.append(system.tags.has(tag))
        if layout.slots:
            bar = None if pawn is None else pawn.find(QuickBar)
            values += self._rounds(bar)
            if bar is not None and bar.active is not None and bar.active < layout.slots:
                sensed[row, layout.first_slot + bar.active] = 1.0
        self._pack(sensed.data, 4 * (row * len(layout.names) + layout.first_status), *values)

        for tag in controller.held:
            if tag in layout.held_columns:
                sensed[row, layout.held_columns[tag]] = 1.0
        for effect in system.effects:
            for tag in effect._tags_held:
                for column in (self._cooldowns or self._list_cooldowns()).get(tag.lower(), ()):
                    share = effect.remaining / effect.duration if effect.duration else 0.0
                    # An endless cooldown's share is not a number.
                    sensed[row, column] = share if share < 1.0 else 1.0

    def _standing(self) -> tuple[float, float]:
        state, own, best = self._game.state, 0, 0
        for team, score in state.scores.items():
            if team == self._team:
                own = score
            elif score > best:
                best = score
        lead = (own - best) / (abs(own - best) + (state.target or 20) / 4)
        if state.deadline_tick is None:
            return lead, 1.0
        left = max(state.deadline_tick - self._clock.tick, 0) / self._clock.tick_rate
        return lead, left / (left + _HALF_TIME_LEFT)

    def _rounds(self, bar: QuickBar | None) -> tuple[float, float]:
        if bar is None or (item := bar.item) is None:
            return 0.0, 0.0
        if item is not self._item:
            self._item, self._weapon = item, item.definition.fragment(Weapon)
        if (weapon := self._weapon) is None:
            return 0.0, 0.0
        loaded, spare = item.counters.count(tags.MAGAZINE), item.counters.count(tags.SPARE)
        return min(loaded / weapon.magazine, 1.0), min(spare / (weapon.most_spare or 1), 1.0)

    def _list_cooldowns(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        columns = self._layout.cooldown_columns
        for grant in self._grants:
            if grant.input and (column := columns.get(grant.input.lower())) is not None:
                found.setdefault(grant._plan.cooldown_key, []).append(column)
        self._cooldowns = found
        return found
