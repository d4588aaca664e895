"""Names for templates, by which a replica finds the one that its match used."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sheliak.content import ComponentSet, Definition, Library, Template

from .spawn_settings import read_changes


class TemplateNames:
    """A template written inside another asset has no id, so it is named `ASSET#NUMBER`.

    One that the map changes as it places it is `@NUMBER`. Settings given as an actor is spawned
    follow the name, after a `|`.
    """

    def __init__(self, library: Library, placements: Callable[[], Sequence[Any]] = tuple) -> None:
        self._placements = placements
        self._library = library
        self._inline: list[tuple[Template, str]] = []

    def lineage(self, template: Template) -> tuple[str, ...]:
        """Its name, then those of its ancestors. One made in Python has none."""
        if template.id:
            return self._library.lineage(template.id)
        name = next((name for known, name in self._inline if known is template), None)
        if name is None and (name := self._search(template)):
            self._inline.append((template, name))
        return (name,) if name else ()

    def of_placement(self, index: int) -> str:
        return f"@{index}"

    def find(self, name: str) -> Template:
        name, _, changes = name.partition("|")
        if changes:
            base = self.find(name) if name else Template()
            components = read_changes(self._library, base, changes)
            return base.model_copy(update={"components": components})
        if name.startswith("@"):
            placed = self._placements()[int(name[1:])]
            template: Template = placed.pawn or placed.template
            return template.model_copy(update={"components": placed.components})
        asset_id, _, number = name.partition("#")
        if not number:
            return self._library.get(asset_id, Template)
        return list(_inline_templates(self._library.get(asset_id)))[int(number)]

    def _search(self, template: Template) -> str:
        for asset_id in self._library.loaded:
            for number, inline in enumerate(_inline_templates(self._library.get(asset_id))):
                if inline is template:
                    return f"{asset_id}#{number}"
        return ""


def _inline_templates(value: object) -> Iterator[Template]:
    if isinstance(value, Definition):
        parts = [getattr(value, field) for field in type(value).model_fields]
    elif isinstance(value, Mapping):
        parts = list(value.values())
    else:
        parts = list(value) if isinstance(value, tuple | ComponentSet) else []
    for part in parts:
        if isinstance(part, Definition) and part.id:
            continue
        if isinstance(part, Template):
            yield part
        yield from _inline_templates(part)
