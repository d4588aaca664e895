"""HTML in which every text is escaped unless it was made here."""

from collections.abc import Iterable
from html import escape


class Markup(str):
    """Already escaped."""


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`class_` becomes `class`, and `stop_color` becomes `stop-color`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
    )
    if name in ("img", "meta"):
        return Markup(f"<{name}{written}>")
    return Markup(f"<{name}{written}>{joined(children)}</{name}>")


def joined(parts: Iterable[object]) -> Markup:
    return Markup(
        "".join(p if isinstance(p, Markup) else escape(str(p)) for p in parts if p is not None)
    )


def table(heads: Iterable[object], rows: Iterable[Iterable[object]], kind: str = "") -> Markup:
    head = tag("thead", tag("tr", *(tag("th", one) for one in heads)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body, class_=kind), class_="scroll")
