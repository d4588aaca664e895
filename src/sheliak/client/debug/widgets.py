"""Short ways to write the debug view's widgets."""

from typing import Any

from sheliak.gameplay.hud import Label, List, Panel, Widget


def label(text: str, size: int, **fields: Any) -> Widget:
    return Label.model_validate({"text": text, "size": size, **fields})


def panel(*children: Widget, **fields: Any) -> Widget:
    return Panel.model_validate({"layout": "column", "radius": 4, "children": children, **fields})


def rows(items: str, row: Widget, limit: int) -> Widget:
    return List.model_validate({"items": items, "row": row, "limit": limit})
