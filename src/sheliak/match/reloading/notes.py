"""What a reload cannot show at once, and must therefore say."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from sheliak.content import Definition
from sheliak.content.grafting import same
from sheliak.content.revision import Revision

_READ_AT_START = {
    "experiences": ("pawn_data", "roster", "friendly_fire", "bots.controller", "bots.count",
                    "bots.with_humans", "bots.names", "bots.skill", "player_teams", "max_players"),
    "pawn_data": ("ability_sets",),
}  # fmt: skip
_READ_AT_NEXT = {
    "pawn_data": {"template": "spawn", "input_config": "spawn", "relationships": "spawn"},
    "pawns": {"controller": "spawn"},
    "items": {
        "counters": "pickup or spawn",
        "weapon.spare": "pickup or spawn",
        "weapon.magazine": "reload",
        "equipment": "equipping",
    },
    "cosmetic_parts": {"": "spawn"},
    "cosmetic_rules": {"": "spawn"},
}


@dataclass
class Notes:
    later: list[str] = field(default_factory=list)
    restart: list[str] = field(default_factory=list)

    def compare(self, revision: Revision) -> None:
        """Note the changed fields that nothing reads again. For before the revision's commit."""
        for key in revision.changed:
            old, new = revision.old(key), revision.new(key)
            for name in _READ_AT_START.get(old.asset_type, ()):
                if _differs(old, new, name):
                    self.restart.append(f"{key}: {name}")
            for name in ("skill", "pawn_data") if old.asset_type == "experiences" else ():
                teams = zip(old.teams, new.teams, strict=False)
                if any(_differs(before, after, name) for before, after in teams):
                    self.restart.append(f"{key}: a team's {name}")
            for name, event in _READ_AT_NEXT.get(old.asset_type, {}).items():
                if not name or _differs(old, new, name):
                    self.later.append(f"{key}: {name or 'this'} applies from the next {event}")
            if old.asset_type == "interactions" or type(old) is not type(new):
                unheld = old.asset_type in ("hud", "sounds", "abilities", "phases", "cameras")
                self.restart += [] if unheld else [key]
        self.later += [f"{key}: its file is gone, but it stays loaded" for key in revision.deleted]


def _differs(old: Any, new: Any, path: str) -> bool:
    before, after = _read(old, path), _read(new, path)
    inline = all(isinstance(table, Definition) and not table.id for table in (before, after))
    if inline and path != "equipment" and before.model_fields_set:
        # Its own fields are changed in place; only a list of sets is never read again.
        return _differs(before, after, "ability_sets")
    return not same(before, after, ())


def _read(asset: Any, path: str) -> Any:
    try:
        return attrgetter(path)(asset)
    except AttributeError:
        return None
