"""Python's values as TOML would write them."""

import json
import re
from collections.abc import Mapping
from enum import Enum
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from .components import ComponentSet
from .declarations import declarations
from .definition import Definition
from .references import Ref


def as_data(value: Any) -> Any:
    """Tables, lists and scalars only. An asset becomes its id; a table drops its defaults."""
    if isinstance(value, Ref | Definition) and ":" in value.id:
        return value.id
    if isinstance(value, BaseModel):
        fields = ((field, getattr(value, field.attribute)) for field in declarations(type(value)))
        return {field.key: as_data(held) for field, held in fields if held != field.default}
    if isinstance(value, ComponentSet):
        return {cls.name: as_data(settings) for cls, settings in value}
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items() if item is not None}
    if isinstance(value, set | frozenset):
        return sorted(map(as_data, value), key=str)
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, Enum):
        return as_data(value.value)
    if isinstance(value, PurePath):
        return value.as_posix()
    return value if value is None or isinstance(value, str | int | float) else str(value)


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(data: Any) -> str:
    """On one line. Whatever a terminal would obey is escaped."""
    if isinstance(data, dict):
        pairs = ", ".join(f"{toml_key(key)} = {toml_value(item)}" for key, item in data.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(data, list):
        return f"[{', '.join(map(toml_value, data))}]"
    if isinstance(data, str):
        text = json.dumps(data, ensure_ascii=False)
        return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
    return str(data).lower() if isinstance(data, bool) else str(data)
