"""Which bodies will be seen in which styles, so that their motion can be made while loading."""

from collections.abc import Sequence
from typing import Any

from sheliak.content import Template
from sheliak.gameplay import Appearance
from sheliak.gameplay.character import CosmeticPart, Cosmetics


def likely_looks(assets: Sequence[Any]) -> list[tuple[str, str]]:
    """The ids of a body and a style, which may be empty, for each template in each one part."""
    parts = [asset.tags for asset in assets if isinstance(asset, CosmeticPart)]
    looks: list[tuple[str, str]] = []
    for template in (asset for asset in assets if isinstance(asset, Template)):
        settings = dict(template.components)
        if Appearance not in settings:
            continue
        own = Appearance(**settings[Appearance])
        cosmetics = Cosmetics(**settings.get(Cosmetics, {}))
        always = [tag for part in cosmetics.parts for tag in part.tags]
        for tags in parts or [()]:
            body, style = cosmetics.rules.choose((*always, *tags))
            if own.body is not None:
                looks.append((body or own.body.id, style or (own.style.id if own.style else "")))
    return list(dict.fromkeys(looks))
