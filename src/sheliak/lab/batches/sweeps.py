"""Reading `PATH=A,B`, and the names that a batch knows besides assets' fields."""

import json
import re
from collections.abc import Iterable

from sheliak.core import SheliakError, did_you_mean

SIDE_FIELDS = tuple(f"{side}.{name}" for side in "ab" for name in ("damage", "skill", "pawn_data"))
OWN_FIELDS = (*SIDE_FIELDS, "skill", "map", "bots")

_PIECE = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'|.""", re.DOTALL)


def split_values(text: str) -> list[str]:
    """Split at commas, but not at those in a list, a table or quotes."""
    values: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == "," and depth <= 0:
            values.append([])
        else:
            values[-1].append(piece)
    return ["".join(pieces).strip() for pieces in values]


def pairs(option: str, texts: Iterable[str], form: str) -> dict[str, str]:
    """The `NAME=VALUE` texts that a repeated option was given."""
    found: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise SheliakError(f"{option} {text[:200]}: write {form}")
        if name in found:
            raise SheliakError(f"{option} {name[:200]}: it is given twice")
        found[name] = value
    return found


def written(value: object) -> str:
    """A Python value as the command line has it. A text is taken as already written."""
    return value if isinstance(value, str) else _toml(value)


def _toml(value: object) -> str:
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(str(k))} = {_toml(v)}" for k, v in value.items()) + "}"
    return str(value)


def side_field(name: str) -> str:
    if name.lower() not in SIDE_FIELDS:
        raise SheliakError(f"--side {name[:200]}: the fields are {', '.join(SIDE_FIELDS)}")
    return name.lower()


def checked_sweep(path: str, values: Iterable[object]) -> tuple[str, tuple[str, ...]]:
    option = f"--sweep {path[:200]}"
    if path.lower() in OWN_FIELDS:
        path = path.lower()
    elif "/" not in path:
        raise SheliakError(
            f"{option}: write TYPE/NAME.FIELD, or one of {', '.join(OWN_FIELDS)}"
            + did_you_mean(path, OWN_FIELDS)
        )
    if isinstance(values, str):
        values = split_values(values)
    if not isinstance(values, Iterable):
        raise SheliakError(f"{option}: give a list of values, not {values!r:.80}")
    texts = tuple(map(written, values))
    if not texts or "" in texts:
        raise SheliakError(f"{option}: a value is missing; write PATH=A,B")
    if len(set(texts)) < len(texts):
        raise SheliakError(f"{option}: it has a value twice")
    return path, texts
