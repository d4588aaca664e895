"""Finds paths in the HUD's bindings that lead nowhere, and so would quietly show nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, get_args

from sheliak.abilities import AttributeSet
from sheliak.content import Definition, Finding
from sheliak.content.declarations import declarations
from sheliak.content.lines import KeyPath
from sheliak.content.survey import Place, Survey
from sheliak.core import Component, did_you_mean
from sheliak.gameplay.hud import bindings
from sheliak.gameplay.hud.expressions import Expression, parse_expression
from sheliak.gameplay.hud.templates import parse_template
from sheliak.gameplay.hud.widgets import Repeater

from ..ability_rows import ABILITY_KEYS, EFFECT_KEYS, split_path

_PLAYER = "name kills deaths assists me bot alive"
_TEAM = "id name colour score mine players"
SECTIONS = {
    "game": "",
    "match": "experience tick tick_rate title phase banner detail banner_age countdown remaining "
    "target over won",
    "pawn": "alive id body age position yaw",
    "player": f"{_PLAYER} team colour respawn_in killer refusal refusal_age",
    "team": "mine other",
    "team.mine": _TEAM,
    "team.other": _TEAM,
    "view": "anchors halved field_of_view",
    "weapon": "title icon magazine capacity spare spread reloading",
}
"""The parts of the model that have exactly these keys."""
ROWS = {
    "actors": "id team template health hurt_age alive me friendly colour distance tags attributes "
    "body player name position yaw",
    "feed": "killer killer_colour victim victim_colour icon weak mine age",
    "slots": "number title icon active empty",
    "teams": _TEAM,
}
"""The keys of the rows of its lists."""
_ENDINGS = {"cooldowns": "remaining fraction", "cues": "age magnitude angle"}
_ROWS_BY_TAG = {"abilities": ABILITY_KEYS, "effects": EFFECT_KEYS}
_BY_TAG = ("tags", "used", "input", *_ENDINGS, *_ROWS_BY_TAG)
_OF_THE_WINDOW = (
    "connection controls entry focus keys listings listings_loading loading markers menu online "
    "seat seats settings waypoints"
)
_ROOTS = {*SECTIONS, *ROWS, *_BY_TAG, *_OF_THE_WINDOW.split(), "attributes"}

_PARSERS: dict[Any, Callable[[str], Expression]] = {
    **dict.fromkeys(
        (bindings.Binding, bindings.Condition, bindings.Number, bindings.Colour), parse_expression
    ),
    **dict.fromkeys((bindings.Template, bindings.Cell), parse_template),
}


def check_hud_paths(survey: Survey) -> None:
    model = _Model(survey)
    lists = dict(survey.tables(Repeater))
    for place, table in survey.tables(Definition):
        for key, parse in _bound_fields(type(table)):
            for at, source in _texts(getattr(table, key), (key,)):
                for path in parse(source).paths:
                    if cause := model.fault(path, _items_around(lists, place, key)):
                        survey.note(place, Finding(at, f"{path!r} reads nothing: {cause}", True))


def _items_around(lists: Mapping[Place, Repeater], place: Place, key: str) -> list[str]:
    """What the lists around a field repeat over, nearest first."""
    depths = range(len(place.path) - (key in ("items", "visible", "opacity", "fade")), -1, -1)
    around = (lists.get(Place(place.owner, place.path[:depth])) for depth in depths)
    return [repeater.items.strip() for repeater in around if repeater is not None]


@cache
def _bound_fields(cls: type) -> list[tuple[str, Callable[[str], Expression]]]:
    return [
        (field.attribute, parse)
        for field in declarations(cls)
        for alias, parse in _PARSERS.items()
        if _mentions(field.hint, get_args(alias)[1])
    ]


def _mentions(hint: Any, validator: object) -> bool:
    inner = (*get_args(hint), *getattr(hint, "metadata", ()))
    return hint is validator or any(_mentions(part, validator) for part in inner)


def _texts(value: object, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, tuple | Mapping):
        for step, item in enumerate(value) if isinstance(value, tuple) else value.items():
            yield from _texts(item, (*path, step))


class _Model:
    """Each method gives the cause, or nothing if the path may be right."""

    def __init__(self, survey: Survey) -> None:
        self._fields: dict[str, set[str]] = {}
        for cls in survey.classes():
            if issubclass(cls, Component):
                fields = self._fields.setdefault(cls.name, set())
                fields.update(cls.replicated_fields, cls.setting_names)
        features = [f for name in survey.features for f in survey.catalog._scope(name).order]
        self._tags = [*survey.catalog._tags, *(tag for f in features for tag in f.tags or ())]
        folder = f"{AttributeSet.asset_type}/"
        sets = (f"{f.name}:{k}" for f in features for k in f.files.paths if k.startswith(folder))
        found = survey.tables(AttributeSet, [*survey.owners, *sets])
        self._attributes = {name for _, table in found for name in table.attributes}

    def fault(self, path: str, lists: list[str]) -> str:
        root, *keys = path.split(".")
        if root in ("item", "outer"):
            source = next(iter(lists[root == "outer" :]), "")
            return self._in_row(source, keys) if keys else ""
        if not keys or root not in _ROOTS:
            return _among(root, _ROOTS, "the model")
        if root == "actors" or (root in ("game", "player", "pawn") and keys[0][0].isupper()):
            return self._in_component(*keys)
        if root == "attributes":
            return _misspelt(keys[0], self._attributes, "attribute")
        if root in _ROWS_BY_TAG:
            tag, rest = split_path(".".join(keys), _ROWS_BY_TAG[root])
            if not rest and keys[1:] and keys[-1].islower() and self._known(keys[:-1]):
                return "" if self._known(keys) else _among(keys[-1], _ROWS_BY_TAG[root], root)
            return self._tag(tag.split("."))
        if root in _ENDINGS:
            ending = _among(keys[-1], _ENDINGS[root].split(), f"{root}.TAG")
            return ending or self._tag(keys[:-1])
        if root in _BY_TAG:
            return self._tag(keys)
        for key in keys:
            if root in SECTIONS and (cause := _among(key, SECTIONS[root].split(), root)):
                return cause
            root += f".{key}"
        return ""

    def _in_row(self, source: str, keys: list[str]) -> str:
        if source.startswith("actors.") and " " not in source:
            if keys[0][0].isupper() or (keys[0] == "player" and keys[1:]):
                return self._in_component(*keys[keys[0] == "player" :])
            source = "actors"
        return _among(keys[0], ROWS[source].split(), f"a row of {source}") if source in ROWS else ""

    def _in_component(self, name: str, field: str = "", *_: str) -> str:
        if name not in self._fields:
            return f"no component is named {name!r}{did_you_mean(name, sorted(self._fields))}"
        if field and field not in self._fields[name]:
            hint = did_you_mean(field, sorted(self._fields[name]))
            return f"{name} has no replicated field or setting {field!r}{hint}"
        return ""

    def _tag(self, keys: list[str]) -> str:
        return "" if self._known(keys) else _misspelt(".".join(keys), self._tags, "tag")

    def _known(self, keys: list[str]) -> bool:
        tag = ".".join(keys).lower()
        return any(f"{one}.".lower().startswith(f"{tag}.") for one in self._tags)


def _among(key: str, known: Iterable[str], holder: str) -> str:
    return "" if key in known else f"{holder} has no {key!r}{did_you_mean(key, sorted(known))}"


def _misspelt(name: str, known: Iterable[str], kind: str) -> str:
    """Python may make more of these, so only a name that is nearly a known one is suspect."""
    folded = {one.lower(): one for one in sorted(known)}
    near = [] if name.lower() in folded else get_close_matches(name.lower(), folded, 1, 0.8)
    return f"no {kind} is named {name!r}; did you mean {folded[near[0]]!r}?" if near else ""
