"""Finds the features that are installed, with every class that their data may name."""

import json
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from sheliak.content import Catalog, search_places
from sheliak.gameplay import schema as gameplay
from sheliak.gameplay.hud import Widget
from sheliak.generate import schema as generate
from sheliak.generate.interactions import schema as interactions
from sheliak.generate.sounds import schema as sounds

SHIPPED = Path(__file__).resolve().parents[1] / "games"
CLASSES = (*gameplay.CLASSES, *generate.CLASSES, *interactions.CLASSES, *sounds.CLASSES)

Folder = str | PathLike[str]


def open_catalog(
    content: Folder | Iterable[Folder] = (), overrides: Iterable[str] = (), *, search: bool = True
) -> Catalog:
    """Scan the shipped games, `./features`, the `content` folders and installed packages.

    `overrides` are `TYPE/NAME.FIELD=VALUE` texts. Many matches may share one catalog. Without
    `search`, there is only `content`.
    """
    folders = [content] if isinstance(content, str | PathLike) else content
    return Catalog(
        search_places(SHIPPED, map(Path, folders)) if search else map(Path, folders),
        CLASSES,
        tags=gameplay.TAGS,
        overrides=[overrides] if isinstance(overrides, str) else overrides,
    )


def on_map(catalog: Catalog, experience_id: str, map_name: str | None) -> Catalog:
    """A catalog in which an experience is played on another map, of any feature."""
    if map_name is None:
        return catalog
    map_id = catalog.resolve(map_name, "maps")
    return catalog.overridden(f"{experience_id}.map={json.dumps(map_id, ensure_ascii=False)}")


def check_own_features(catalog: Catalog, asset_id: str) -> None:
    """Check all of the user's features that an asset stands on, so that one run shows every error.

    The shipped ones are left to the tests, which keeps starting a match quick.
    """
    names = catalog.with_dependencies([asset_id.partition(":")[0]])
    own = [name for name in names if SHIPPED not in catalog.features[name].folder.parents]
    if own:
        # Widgets may be of a client module's classes, which only a window imports.
        drawn = any(catalog.features[name].client_module for name in names)
        catalog.check(own, except_types=[Widget.asset_type] if drawn else ())
