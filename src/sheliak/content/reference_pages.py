"""The reference of every asset type and field, as Markdown, written from the JSON Schemas."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .schemas import MANIFEST_SCHEMA, PREFIX
from .toml_text import toml_value
from .value_schemas import Schema

NOTICE = "<!-- Written by `sheliak schema --reference`. Edit the docstrings, not this file. -->"

_COMPONENTS = "components"
_WORDS = {
    "boolean": "true or false",
    "integer": "whole number",
    "number": "number",
    "string": "text",
}
_INDEX = """\
# Reference

Every asset type, class and field. A folder in a feature holds the assets of one type.

- Any file may start with `extends = "id"`, and any table may have `unset = ["key"]`.
- Any list may be written `{ add = [...], remove = [...] }`, to edit the inherited one.
- Where a field holds "any" of a class, `type = "Name"` in its table picks the kind.
- A curve is a list of `[x, y]` points, or one number. Units are metres, seconds and degrees.
- A short form is one number or text for the whole value: `padding = 8`, `"#ff8800"`, a bare id.
- A field with no default shown is unset unless you give it.

| Page | Holds |
|---|---|
| [feature.toml](feature.md) | A feature's name, dependencies, tags and code |
| [Components](components.md) | What templates, rules and `AddComponents` list |
"""


def reference_pages(schemas: Mapping[str, Schema]) -> dict[str, str]:
    """Each page's text by its file's name. `index.md` leads to the rest."""
    book = _Book(schemas)
    rows = (
        f"| [{name}/]({name}.md) | {_cell(schema['description'].partition(chr(10))[0])} |\n"
        for name, schema in schemas.items()
        if name != MANIFEST_SCHEMA
    )
    pages = {"index": _INDEX + "".join(rows)} | {page: book.page(page) for page in book.sections}
    return {f"{name}.md": f"{NOTICE}\n\n{text}" for name, text in pages.items()}


class _Book:
    """Each class is on one page: its asset type's, or else the first that leads to it."""

    def __init__(self, schemas: Mapping[str, Schema]) -> None:
        self._schemas = schemas
        self._known = {
            PREFIX + key: definition
            for schema in schemas.values()
            for key, definition in schema["definitions"].items()
        }
        self.sections: dict[str, list[str]] = {name: [] for name in (*schemas, _COMPONENTS)}
        self._pages: dict[str, str] = {}
        self._kinds: dict[str, list[str]] = {}
        for name, schema in schemas.items():
            self._place(name, self._family(schema))
        self._place(_COMPONENTS, self._known.get(PREFIX + _COMPONENTS, {}).get("x-kinds", ()))
        for page in sorted(self.sections, key=lambda name: name in (_COMPONENTS, MANIFEST_SCHEMA)):
            for ref in self.sections[page]:
                self._place(page, self._classes_in(self._known[ref]["properties"]))
        titles = Counter((page, self._known[ref]["title"]) for ref, page in self._pages.items())
        self._twins = {pair for pair, count in titles.items() if count > 1}

    def page(self, name: str) -> str:
        title = {MANIFEST_SCHEMA: "A feature", _COMPONENTS: "Components"}.get(name, f"{name}/")
        parts = [f"# {title}"]
        if name == _COMPONENTS:
            kinds = self._known.get(PREFIX + _COMPONENTS, {}).get("x-kinds", ())
            parts += ["`[components.Name]` gives a component's settings.", self._links(kinds)]
        parts += [self._section(ref) for ref in self.sections[name]]
        return "\n\n".join(parts) + "\n"

    def _family(self, schema: Schema) -> list[str]:
        base = schema["x-class"]
        if kinds := [kind for kind in schema.get("x-kinds", ()) if kind != base]:
            self._kinds[base] = kinds
        return [base, *kinds]

    def _place(self, page: str, refs: Iterable[str]) -> None:
        for ref in refs:
            if ref not in self._pages:
                self._pages[ref] = page
                self.sections[page].append(ref)

    def _classes_in(self, schema: Any) -> Iterator[str]:
        if isinstance(schema, dict) and isinstance(ref := schema.get("$ref"), str):
            if "x-class" in self._known[ref]:
                yield from self._family(self._known[ref])
            elif "title" in self._known[ref]:
                yield ref
        elif isinstance(schema, dict | list):
            for part in schema.values() if isinstance(schema, dict) else schema:
                yield from self._classes_in(part)

    def _heading(self, ref: str) -> str:
        table = self._known[ref]
        twin = (self._pages[ref], table["title"]) in self._twins and table["x-feature"]
        return f"{table['title']} of {twin}" if twin else str(table["title"])

    def _link(self, ref: str) -> str:
        heading = self._heading(ref)
        return f"[{heading}]({self._pages[ref]}.md#{heading.lower().replace(' ', '-')})"

    def _links(self, refs: Iterable[str]) -> str:
        return ", ".join(map(self._link, refs))

    def _section(self, ref: str) -> str:
        table = self._known[ref]
        fields = {k: v for k, v in table["properties"].items() if k not in ("type", "unset")}
        parents = [v["x-from"] for v in fields.values() if v.get("x-from") in self._pages]
        parts = [f"## {self._heading(ref)}", table["description"]]
        if table["x-feature"]:
            parts.append(f"From the feature `{table['x-feature']}`.")
        if parents:
            parts.append(f"It also has the fields of {self._links(dict.fromkeys(parents))}.")
        if ref in self._kinds:
            parts.append(f"Kinds, picked by `type`: {self._links(self._kinds[ref])}.")
        rows = [
            self._row(key, field, key in table["x-required"])
            for key, field in fields.items()
            if field.get("x-from") not in parents
        ]
        if rows:
            parts.append(
                "\n".join(["| Field | Value | Default | Meaning |", "|---" * 4 + "|", *rows])
            )
        return "\n\n".join(filter(None, parts))

    def _row(self, key: str, field: Schema, required: bool) -> str:
        default = f"`{toml_value(field['default'])}`" if "default" in field else ""
        cells = (self._kind(field), "required" if required else default, field.get("description"))
        return f"| `{key}` | {' | '.join(_cell(cell or '') for cell in cells)} |"

    def _kind(self, schema: Schema) -> str:
        if "$ref" in schema:
            return self._named(schema["$ref"])
        if "x-kind" in schema:
            return str(schema["x-kind"])
        if "anyOf" in schema:
            return ", or ".join(dict.fromkeys(map(self._kind, schema["anyOf"])))
        if "enum" in schema:
            return ", ".join(f"`{toml_value(choice)}`" for choice in schema["enum"])
        if isinstance(items := schema.get("items"), list):
            return f"list ({'; '.join(map(self._kind, items))})"
        if items is not None:
            count = (
                f"of {schema['minItems']} " if schema["type"] == "array" and _fixed(schema) else ""
            )
            return f"list {count}({self._kind(items)})"
        if schema.get("type") == "object":
            return f"table by name ({self._kind(schema['additionalProperties'])})"
        kinds = schema.get("type", [])
        words = (_WORDS.get(kind, "table") for kind in ([kinds] if type(kinds) is str else kinds))
        return (", or ".join(words) or "anything") + _range(schema)

    def _named(self, ref: str) -> str:
        key, target = ref.removeprefix(PREFIX), self._known[ref]
        if key == _COMPONENTS:
            return "[components](components.md)"
        if key.startswith("id."):
            folder = key.removeprefix("id.")
            return f"id in [{folder}/]({folder}.md)" if folder in self._schemas else "id"
        if "x-class" in target:
            return f"any {self._link(target['x-class'])}"
        return self._link(ref) if "title" in target else key


def _fixed(schema: Schema) -> bool:
    return "minItems" in schema and schema["minItems"] == schema.get("maxItems")


def _range(schema: Schema) -> str:
    words = {"minimum": "from", "exclusiveMinimum": "over", "maximum": "to"}
    words["exclusiveMaximum"] = "below"
    return "".join(f" {word} {schema[key]:g}" for key, word in words.items() if key in schema)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")
