"""What a viewer's HUD can show, read from its replica by dotted paths."""

from collections import deque
from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any

from sheliak.core import Actor, Cue, HandleGroup, Message, angles_of, wrap_angle
from sheliak.core.tags import lineage
from sheliak.gameplay import tags
from sheliak.gameplay.health import is_alive
from sheliak.gameplay.items.definitions import Item
from sheliak.gameplay.items.quick_bar import QuickBar
from sheliak.gameplay.items.shooting import current_cone
from sheliak.gameplay.players import Player
from sheliak.gameplay.scoring import Scoring

from .ability_rows import read_ability, read_effect
from .actor_rows import ActorRows, component_field
from .replica import Replica

_NO_TEAM = (0.85, 0.85, 0.85)
_FEED_LENGTH = 6
_MOST_PATHS = 4096
# Besides the sections, these change only with a frame or a tick.
_STEADY_ROOTS = ("attributes", "tags", "cooldowns")
# These may change at any time, and cost little to read.
_QUICK_ROOTS = ("cues", "input")
_PREFETCH_TICKS = 60
"""How often `prefetch` starts afresh, to drop the paths that nothing shows any more."""

_Read = Callable[[], Any]


class HudModel:
    """`get("weapon.magazine")`. A path to nowhere gives None. Make it after the first frame."""

    def __init__(self, replica: Replica) -> None:
        self.blend = 0.0
        """How far the picture is past the replica's tick, so that fades run smoothly."""
        self._replica = replica
        self._game = replica.game
        self._cues: dict[str, tuple[float, Cue]] = {}
        self._feed: deque[tuple[float, dict[str, Any]]] = deque(maxlen=_FEED_LENGTH)
        self._sections: dict[str, Any] = {}
        self._sections_frame: object = None
        self._readers: dict[str, tuple[_Read, dict[str, _Read] | None]] = {}
        """By path, each with which of the next two it joins when it is asked for."""
        self._steady_readers: dict[str, _Read] = {}
        self._quick_readers: dict[str, _Read] = {}
        self._steady: dict[str, Any] = {}
        self._steady_frame: object = None
        self._steady_tick = self._prefetches = 0
        self._used: dict[str, bool] = {}
        self._born = (0, 0.0)
        self._builders: dict[str, Callable[[], Any]] = {
            "match": self._match,
            "player": self._player,
            "pawn": self._pawn,
            "weapon": self._weapon,
            "slots": self._slots,
            "teams": self._teams,
            "team": lambda: _sides(self._section("teams")),
            "team.alone": lambda: _sides(self._teams_alone()),
        }
        self._handles = HandleGroup()
        self.actors = self._handles.add(ActorRows(replica, lambda: self._now, self.colour_of))
        self._handles.add(replica.scene.cues.tap.connect(self._note_cue))
        self._handles.add(replica.scene.messages.listen("Death.Started", self._note_death))

    def close(self) -> None:
        self._forget_readers()
        self._handles.close()

    def get(self, path: str) -> Any:
        if (known := self._readers.get(path)) is None:
            if len(self._readers) >= _MOST_PATHS:
                self._forget_readers()
            read, root = self._reader(path), path.partition(".")[0]
            steady = root in _STEADY_ROOTS or getattr(read, "func", None) == self._section
            quick = self._quick_readers if root in _QUICK_ROOTS else None
            known = self._readers[path] = read, self._steady_readers if steady else quick
        read, prefetched = known
        if prefetched is not None:
            prefetched[path] = read
        return read()

    def prefetch(self, values: dict[str, Any]) -> None:
        """Put in most of the paths that were lately asked for, at far less cost than by `get`."""
        frame, tick = self._replica.frame, self._replica.scene.clock.tick
        if frame is not self._steady_frame or tick != self._steady_tick:
            self._steady_frame, self._steady_tick = frame, tick
            self._prefetches += 1
            if not self._prefetches % _PREFETCH_TICKS:
                self._steady_readers.clear()
                self._quick_readers.clear()
            self._steady = {path: read() for path, read in self._steady_readers.items()}
        values.update(self._steady)
        for path, read in self._quick_readers.items():
            values[path] = read()

    def _forget_readers(self) -> None:
        self._readers.clear()
        self._steady_readers.clear()
        self._quick_readers.clear()

    def _reader(self, path: str) -> Callable[[], Any]:
        """A path is taken apart once, since it is read in every frame."""
        root, _, rest = path.partition(".")
        clock = self._replica.scene.clock
        if root in ("game", "player", "pawn") and rest[:1].isupper():
            return partial(self._field, root, rest)
        if root == "actors":
            return partial(self.actors.having, rest)
        if path == "match.tick":
            return lambda: clock.tick + self.blend
        if path == "player.refusal_age":
            return self._refusal_age
        if path == "match.tick_rate":
            return lambda: clock.tick_rate
        if path == "match.banner_age":
            return lambda: max(0.0, self._now - self._game.state.banner_tick * clock.dt)
        if root in self._builders:
            keys = rest.split(".") if rest else []
            alone = root == "team" and len(keys) > 1 and keys[1] != "players"
            return partial(self._section, "team.alone" if alone else root, *keys)
        if root == "feed":
            return self._aged_feed
        if root == "cues":
            tag, _, part = rest.rpartition(".")
            return partial(self._cue, tag.lower(), part)
        if root == "used":
            return partial(self._has_used, rest)
        if root == "input":
            return partial(self._replica.input.held, rest)
        return partial(self._from_abilities, root, rest)

    def _aged_feed(self) -> list[dict[str, Any]]:
        now = self._now
        return [{**row, "age": now - time} for time, row in self._feed]

    def _refusal_age(self) -> float | None:
        me, dt = self._replica.player, self._replica.scene.clock.dt
        return max(0.0, self._now - me.refusal[1] * dt) if me and me.refusal[0] else None

    def colour_of(self, team: int | None) -> tuple[float, float, float]:
        teams = self._game.experience.teams
        return teams[team - 1].colour if team is not None and 0 < team <= len(teams) else _NO_TEAM

    @property
    def _now(self) -> float:
        clock = self._replica.scene.clock
        return clock.now + self.blend * clock.dt

    def _section(self, name: str, *keys: str) -> Any:
        """Sections change only with a frame, so each is built once for it."""
        if self._sections_frame is not self._replica.frame:
            self._sections_frame, self._sections = self._replica.frame, {}
        if name not in self._sections:
            self._sections[name] = self._builders[name]()
        value = self._sections[name]
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _has_used(self, tag: str) -> bool:
        """Since it was first asked about, which is when a hint first showed."""
        if tag not in self._used:
            self._used[tag] = False
            self._handles.add(self._replica.input.on(tag, lambda: self._used.update({tag: True})))
        return self._used[tag]

    def _seconds_to(self, tick: int | None) -> float | None:
        clock = self._replica.scene.clock
        return None if tick is None else max(0, tick - clock.tick) * clock.dt

    def _field(self, root: str, rest: str) -> Any:
        player = self._replica.player
        actor: Actor | None = self._game.state.actor if root == "game" else self._replica.pawn
        if root == "player":
            actor = None if player is None else player.actor
        return component_field(actor, rest)

    def _from_abilities(self, root: str, rest: str) -> Any:
        if (player := self._replica.player) is None:
            return None
        system = player.abilities
        if root == "attributes":
            return system[rest] if rest in system else None  # noqa: SIM401 - its get gives 0
        if root == "tags":
            return rest in system.tags
        if root == "abilities":
            return read_ability(system, rest)
        if root == "effects":
            return read_effect(system, rest)
        if root == "cooldowns":
            tag, _, part = rest.rpartition(".")
            left = system.cooldown_remaining(tag)
            fraction = left / system.cooldown_duration(tag) if left else 0.0
            return {"remaining": left, "fraction": fraction}.get(part)
        return None

    def _cue(self, tag: str, part: str) -> float | None:
        if (last := self._cues.get(tag)) is None:
            return None
        time, cue = last
        if part == "age":
            return max(0.0, self._now - time)
        if part == "angle":
            pawn, source = self._replica.pawn, self._replica.scene.actors.get(cue.instigator or 0)
            if pawn is None or source is None or source is pawn:
                return None
            return wrap_angle(pawn.yaw - angles_of(source.position - pawn.position)[0])
        return cue.magnitude if part == "magnitude" else None

    def _note_cue(self, cue: Cue) -> None:
        if cue.actor is None or self._replica.owns(cue.actor):
            for tag in lineage(cue.tag):
                self._cues[tag] = (self._replica.scene.clock.now, cue)

    def _note_death(self, death: Message) -> None:
        me, players = self._replica.player, self._game.players
        victim, killer = players.get(death.player), players.get(death.killer)
        if victim is None:
            return
        row = {
            "killer": "" if killer is None else killer.nickname,
            "killer_colour": self.colour_of(None if killer is None else killer.team),
            "victim": victim.nickname,
            "victim_colour": self.colour_of(victim.team),
            "icon": _icon(self._game.library.get(death.item, Item)) if death.item else "",
            "weak": death.weak,
            "mine": me is not None and me in (victim, killer),
        }
        self._feed.append((self._replica.scene.clock.now, row))

    def _match(self) -> dict[str, Any]:
        state, me, experience = self._game.state, self._replica.player, self._game.experience
        countdown, remaining = map(self._seconds_to, (state.countdown_tick, state.deadline_tick))
        if remaining is None and not state.decided:
            limits = (s.get("time_limit") for c, s in experience.rules if issubclass(c, Scoring))
            remaining = next(limits, None)
        return {
            "experience": experience.id,
            "title": experience.title,
            "phase": state.phases[-1] if state.phases else "",
            "banner": state.banner,
            "detail": state.detail,
            "countdown": ceil(countdown - 1e-6) if countdown else None,
            "remaining": remaining,
            "target": state.target,
            "over": state.decided,
            "won": None if me is None or state.winner is None else state.winner == me.team,
        }

    def _player(self) -> dict[str, Any] | None:
        if (me := self._replica.player) is None:
            return None
        return {
            **self._row(me),
            "team": me.team,
            "colour": self.colour_of(me.team),
            "respawn_in": self._seconds_to(me.respawn_tick),
            "killer": me.killer,
            "refusal": me.refusal[0],
        }

    def _pawn(self) -> dict[str, Any]:
        if (pawn := self._replica.pawn) is None:
            return {"alive": False}
        born = self._born if self._born[0] == pawn.id else (pawn.id, self._now)
        self._born, row = born, self.actors.of(pawn)
        return {
            "alive": is_alive(pawn),
            "id": pawn.id,
            "position": pawn.position,
            "yaw": pawn.yaw,
            "body": row.get("body"),
            "age": max(0.0, self._now - born[1]),
        }

    def _weapon(self) -> dict[str, Any] | None:
        pawn, me = self._replica.pawn, self._replica.player
        bar = None if pawn is None else pawn.find(QuickBar)
        item = None if bar is None else bar.item
        if pawn is None or me is None or item is None or item.definition.weapon is None:
            return None
        return {
            "title": item.definition.title,
            "icon": _icon(item.definition),
            "magazine": item.counters.count(tags.MAGAZINE),
            "capacity": item.definition.weapon.magazine,
            "spare": item.counters.count(tags.SPARE),
            "spread": current_cone(pawn, item, item.definition.weapon),
            "reloading": tags.RELOADING in me.abilities.tags,
        }

    def _slots(self) -> list[dict[str, Any]]:
        pawn = self._replica.pawn
        if pawn is None or (bar := pawn.find(QuickBar)) is None:
            return []
        return [
            {
                "number": index + 1,
                "title": "" if item is None else item.definition.title,
                "icon": "" if item is None else _icon(item.definition),
                "active": index == bar.active,
                "empty": item is None,
            }
            for index, item in enumerate(bar.slots)
        ]

    def _row(self, player: Player) -> dict[str, Any]:
        return {
            "name": player.nickname,
            "kills": player.kills,
            "deaths": player.deaths,
            "assists": player.assists,
            "me": player is self._replica.player,
            "bot": player.bot,
            "alive": is_alive(player.pawn),
        }

    def _teams_alone(self) -> list[dict[str, Any]]:
        """Without their players, who cost the most and show the least."""
        me = self._replica.player
        return [
            {
                "id": team_id,
                "name": team.name,
                "colour": team.colour,
                "score": self._game.state.scores.get(team_id, 0),
                "mine": me is not None and me.team == team_id,
            }
            for team_id, team in enumerate(self._game.experience.teams, 1)
        ]

    def _teams(self) -> list[dict[str, Any]]:
        ranked = sorted(self._game.players.values(), key=lambda p: (-p.kills, -p.assists, p.deaths))
        return [
            {**team, "players": [self._row(one) for one in ranked if one.team == team["id"]]}
            for team in self._teams_alone()
        ]


def _sides(teams: list[dict[str, Any]]) -> dict[str, Any]:
    """The viewer's team and its strongest rival; for an onlooker, the first and its rival."""
    mine = next((team for team in teams if team["mine"]), teams[0])
    others = [team for team in teams if team is not mine]
    return {"mine": mine, "other": max(others, key=lambda team: team["score"], default=None)}


def _icon(item: Item) -> str:
    return item.equipment.prop.id if item.equipment and item.equipment.prop else ""
