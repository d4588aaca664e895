"""What the names and custom properties of a level file's nodes mean."""

import re
import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from sheliak.core import did_you_mean
from sheliak.geometry.levels import LevelNode

ROLES = ("mesh", "spawn", "waypoint", "trigger", "view", "actor", "pawn", "ignore")
_SHARED = ("role", "ignore")
_PLACED = (*_SHARED, "team", "yaw", "template", "pawn", "route", "remote", "components")
_PROPERTIES = {
    "mesh": (*_SHARED, "solid", "visible", "surface", "template", "pawn"),
    "spawn": (*_SHARED, "team", "yaw", "reserved"),
    "waypoint": (*_SHARED, "team", "route", "order", "label", "remote"),
    "trigger": (*_PLACED, "label", "signal"),
    "view": (*_SHARED, "fov"),
    "actor": _PLACED,
    "pawn": _PLACED,
    "ignore": _SHARED,
}
_FLAGS = ("ignore", "solid", "visible", "reserved", "remote")
_TEXTS = ("role", "surface", "route", "label", "signal", "template", "pawn")
_INHERITED = ("solid", "visible", "surface")
_WORDS = {"collision": ("visible", False), "decor": ("solid", False), "ignore": ("ignore", True)}
_COPY = re.compile(r"\.(\d{3,9})$")
_BREAK = re.compile(r"[\s_.-]+")
_TEAM = re.compile(r"[\s_.-]team[\s_.-]?(\d{1,4})(?![^\s_.-])", re.IGNORECASE)


@dataclass
class Meaning:
    role: str
    subject: str
    """The rest of its name: `north` in `Waypoint_north.002`."""
    copy: int
    """The number that Blender gave a duplicate, or 0."""
    properties: dict[str, Any] = field(default_factory=dict)
    components: dict[str, Any] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)


def plain_name(name: str) -> str:
    """Without Blender's `.001`, in lower case."""
    return _COPY.sub("", name.strip()).lower()


def meaning_of(name: str, node: LevelNode, parent: Meaning | None) -> Meaning:
    """Raises `ValueError` with the cause."""
    copy = _COPY.search(name.strip())
    stem = _COPY.sub("", name.strip())
    inherited = parent.properties if parent else {}
    said = {key: inherited[key] for key in _INHERITED if key in inherited}
    if team := _TEAM.search(stem):
        said["team"], stem = int(team[1]), _TEAM.sub("", stem)
    first, *others = words = _BREAK.split(stem.lower())
    said |= dict(_WORDS[word] for word in (first, words[-1]) if word in _WORDS)
    if "surface" in words[1:-1]:
        said["surface"] = words[words.index("surface", 1) + 1]
    given = {key.strip(): value for key, value in node.properties.items()}
    lowered = {key.lower(): value for key, value in given.items()}

    # A mesh may well be called Spawn_Room or View_Tower.
    scenery = first == "view" or (first == "spawn" and not all(map(str.isdecimal, others)))
    named = first in ROLES and not (node.skins and scenery)
    role = first if named else "view" if node.fov is not None else "mesh"
    if role == "mesh":
        role = "pawn" if "pawn" in lowered else "actor" if "template" in lowered else role
    role = str(lowered.get("role", role)).strip().lower()
    if role not in ROLES:
        hint = did_you_mean(role, ROLES) or f"; the roles are {', '.join(ROLES)}"
        raise ValueError(f"there is no role {role[:60]!r}{hint}")
    subject = "".join(_BREAK.split(stem, 1)[1:]) if named else stem
    meaning = Meaning(role, subject, int(copy[1]) if copy else 0, said)
    for key, value in given.items():
        _take(meaning, key, value)
    if not named and not node.skins and (hint := _slip(first, ROLES[1:4])):
        meaning.doubts += [f"its name places nothing{hint}"] * (role == "mesh" and first[-1] != "s")
    # A marker's meshes only show the artist what will stand there.
    stands_in = parent is not None and parent.role not in ("mesh", "view") and role == "mesh"
    if said.get("ignore") or stands_in or inherited.get("ignore"):
        meaning.role = "ignore"
    return meaning


def _take(meaning: Meaning, key: str, value: Any) -> None:
    known, lower = _PROPERTIES[meaning.role], key.lower()
    if lower in known and lower != "components":
        meaning.properties[lower] = _property(lower, value)
    elif "components" in known and lower == "components":
        table = _parsed(value)
        if not isinstance(table, dict):
            raise ValueError("components: must be a table, such as { Zone = { radius = 2 } }")
        for name, settings in table.items():
            _set(meaning.components, [name], settings)
    elif "components" in known and "." in key:
        steps = key.split(".")
        _set(meaning.components, steps[steps[0].lower() == "components" :], _parsed(value))
    elif hint := _slip(lower, known):
        # Add-ons leave properties of their own, so an unknown one is no error.
        meaning.doubts.append(f"the property {key[:60]!r} does nothing{hint}")


def _slip(word: str, known: tuple[str, ...]) -> str:
    """A hint, only for a word so near a known one that it is likely a slip of the hand."""
    near = get_close_matches(word[:60], known, 1, 0.75)
    return f"; did you mean {near[0]!r}?" if near else ""


def _property(key: str, value: Any) -> Any:
    if key in _TEXTS:
        if not isinstance(value, str):
            raise ValueError(f"{key}: must be text; set the property's type to String")
        return value.strip()
    value = _parsed(value)
    if key in _FLAGS:
        if value not in (0, 1):
            raise ValueError(f"{key}: must be true or false, or 1 or 0, not {str(value)[:60]!r}")
        return bool(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"{key}: must be a number, not {str(value)[:60]!r}")
    return value


def _parsed(value: Any) -> Any:
    """A property is a float unless the artist says otherwise, and text may hold a TOML value."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, list):
        return [_parsed(item) for item in value]
    if isinstance(value, dict):
        return {key: _parsed(item) for key, item in value.items()}
    if isinstance(value, str) and len(value) < 10_000:
        text = value.strip()
        text = text.lower() if text.lower() in ("true", "false") else text
        try:
            parsed = tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError) as error:
            if text.startswith(("{", "[")):
                raise ValueError(f"{text[:60]!r} is not a TOML value: {error}") from None
        else:
            return parsed if isinstance(parsed, str | int | float | list | dict) else value
    return value


def _set(table: dict[str, Any], steps: list[str], value: Any) -> None:
    for step in steps[:-1]:
        table = table.setdefault(step, {})
        if not isinstance(table, dict):
            raise ValueError(f"{'.'.join(steps)[:80]}: {step} is already set, and not to a table")
    known = table.get(steps[-1])
    both = isinstance(known, dict) and isinstance(value, dict)
    table[steps[-1]] = known | value if both else value
