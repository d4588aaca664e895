"""Names for definitions that are written inside an asset, by which another library finds them."""

from typing import Any

from ..core import SheliakError
from .definition import Definition
from .grafting import is_asset, parts
from .library import Library


def name_within(library: Library, wanted: Definition) -> str:
    """Such as `mine:abilities/shove#steps.1.montage`, or nothing if no loaded asset holds it."""
    for asset_id in library.loaded:
        if path := _path_to(wanted, library._entries[asset_id].asset):
            return f"{asset_id}#{'.'.join(path)}"
    return ""


def find_within(library: Library, name: str) -> Any:
    """What an id, or a name from `name_within`, stands for."""
    asset_id, _, path = name.partition("#")
    value = library.get(asset_id)
    for step in path.split(".") if path else ():
        inner = {_step(key): part for key, part in (parts(value) or {}).items()}
        if step not in inner:
            raise SheliakError(f"{asset_id} has no part {path!r}")
        value = inner[step]
    return value


def _step(key: Any) -> str:
    return str(getattr(key, "__name__", key)).replace(".", "/")


def _path_to(wanted: Definition, value: Any) -> list[str]:
    for key, part in (parts(value) or {}).items():
        if part is wanted:
            return [_step(key)]
        own = not (_step(key).startswith("_") or is_asset(part))
        if own and (path := _path_to(wanted, part)):
            return [_step(key), *path]
    return []
