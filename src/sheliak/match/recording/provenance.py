"""What a match ran on: the version, the platform and the content."""

import json
import platform
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING, Any

from sheliak.content import Catalog
from sheliak.content.overrides import Override

from ..contents import contents_of
from .schema import Header

if TYPE_CHECKING:
    from ..match import Match

_LIBRARIES = ("numba", "numpy", "rapier3d")
_MOST_NAMED = 3


def header_of(match: "Match") -> Header:
    catalog = match.catalog
    used = {asset_id.partition(":")[0] for asset_id in match.game.library.loaded}
    features = contents_of(catalog, catalog.with_dependencies(sorted(used))).features
    overrides = (one for one in catalog.overrides if one.asset_id.partition(":")[0] in features)
    return Header(
        match._journal.start,
        _version("sheliak"),
        _platform(),
        match.experience.map.id,
        tuple(team.name for team in match.experience.teams),
        tuple(map(_as_option, overrides)),
        features,
    )


def differences(header: Header, catalog: Catalog) -> Iterator[str]:
    """The ways in which this installation is not the one that made a recording."""
    if header.version != (version := _version("sheliak")):
        yield f"it was recorded with Sheliak {header.version}, and this is {version}"
    here = _platform()
    if unlike := [key for key in here if header.platform.get(key) != here[key]]:
        pairs = (f"{key} {header.platform.get(key)}, here {here[key]}" for key in unlike)
        yield f"it was recorded on another platform ({'; '.join(pairs)})"
    if changed := content_difference(header, catalog):
        yield changed
    for option in map(_as_option, catalog.overrides):
        if option not in header.overrides:
            yield f"it was recorded without --set {option}"


def content_difference(header: Header, catalog: Catalog) -> str | None:
    files = [
        f"{name}/{path}"
        for name, ours in contents_of(catalog, header.features).features.items()
        for path in sorted(ours.keys() | header.features[name].keys())
        if ours.get(path) != header.features[name].get(path)
    ]
    if not files:
        return None
    more = f" and {len(files) - _MOST_NAMED} more" * (len(files) > _MOST_NAMED)
    return f"the content has changed since it was recorded: {', '.join(files[:_MOST_NAMED])}{more}"


@cache
def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "unknown"


def _platform() -> dict[str, str]:
    from llvmlite.binding import get_host_cpu_name  # type: ignore[import-untyped]

    return {
        "system": platform.system(),
        "machine": platform.machine(),
        "cpu": get_host_cpu_name(),
        "python": ".".join(platform.python_version_tuple()[:2]),
        **{name: _version(name) for name in _LIBRARIES},
    }


def _as_option(override: Override) -> str:
    steps = (f'"{step}"' if set(step) & set(".[]") else step for step in override.path)
    return f"{override.asset_id}.{'.'.join(steps)}={_as_toml(override.value.plain())}"


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_as_toml(k)} = {_as_toml(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)
