"""Settings as TOML."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sheliak.content.documents import Node, read_document
from sheliak.content.errors import ContentError, Problem, quoted
from sheliak.core import did_you_mean
from sheliak.gameplay.input.controls import DEVICES, Device, device_of
from sheliak.gameplay.input.keymap import FIXED_KEYS, MAX_KEYS
from sheliak.gameplay.input.keys import key_name

from .options import OPTIONS, Settings

FORMAT = 1
_BARE = re.compile(r"[a-z0-9_]+")


def read_settings(path: Path) -> Settings:
    """Raises ContentError with every problem and its line. What is left out has its default."""
    problems: list[Problem] = []
    entries = dict(_entries(read_document(path, "", problems), problems))
    if (version := entries.pop("format", None)) is not None:
        number = version.plain()
        if type(number) is not int or number != FORMAT:
            newer = type(number) is int and number > FORMAT
            cause = "a newer Sheliak wrote this" if newer else f"format must be {FORMAT}"
            raise ContentError([version.problem(f"{cause}: its format is {quoted(number)}")])
    settings = Settings()
    for name, node in entries.items():
        if name in DEVICES:
            _read_keys(name, node, settings, problems)
        elif name not in OPTIONS:
            hint = did_you_mean(name[:80], (*OPTIONS, *DEVICES))
            problems.append(node.problem(f"there is no setting {quoted(name)}{hint}"))
        else:
            try:
                settings[name] = node.plain()
            except ValueError as error:
                problems.append(node.problem(f"{name} {error}"))
    if problems:
        raise ContentError(problems)
    return settings


def write_settings(settings: Settings) -> str:
    lines = ["# Sheliak's settings. Delete a line to get its default.", f"format = {FORMAT}", ""]
    lines += [f"{name} = {_toml(value)}" for name, value in settings.values.items()]
    table = None
    for (device, context, control), keys in sorted(settings.keymap.changes.items()):
        if table != (device, context):
            table = (device, context)
            lines += ["", f"[{device}.{_toml(context)}]"]
        lines.append(f"{control if _BARE.fullmatch(control) else _toml(control)} = {_toml(keys)}")
    return "\n".join(lines) + "\n"


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _entries(table: Node, problems: list[Problem]) -> Iterator[tuple[str, Node]]:
    if not isinstance(table.value, dict):
        example = '[keyboard."FEATURE:input/NAME"]'
        problems.append(table.problem(f"{quoted(table.path[-1])} must be a table, as {example} is"))
        return
    seen = set()
    for name, node in table.value.items():
        if name.lower() in seen:
            problems.append(node.problem(f"{quoted(name)} is given twice"))
        seen.add(name.lower())
        yield name.lower(), node


def _read_keys(device: Device, table: Node, settings: Settings, problems: list[Problem]) -> None:
    for context, controls in _entries(table, problems):
        for control, node in _entries(controls, problems):
            try:
                settings.keymap.changes[device, context, control] = _keys(device, node.plain())
            except ValueError as error:
                problems.append(node.problem(f"{control[:80]}: {error}"))


def _keys(device: Device, value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if len(names) > MAX_KEYS:
        raise ValueError(f"a control has at most {MAX_KEYS} keys")
    keys = tuple(dict.fromkeys(key_name(str(name).strip()[:80]) for name in names))
    for key in keys:
        if device_of(key) != device:
            raise ValueError(f"{key!r} belongs under [{device_of(key)}]")
        if key in FIXED_KEYS:
            raise ValueError(f"{key!r} cannot be changed")
    return keys
