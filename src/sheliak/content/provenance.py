"""An asset with every value filled in, and where each came from."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel

from .components import ComponentSet
from .declarations import REQUIRED, Declaration, declarations, notes_of, place_of
from .definition import Definition
from .documents import Node
from .inheritance import Documents
from .library import Library
from .lines import KeyPath
from .merging import is_list_edit
from .references import Ref
from .toml_text import as_data, toml_key, toml_value

_COMMENT_COLUMN = 44


class Origin(NamedTuple):
    kind: str
    """`file`, `option`, `default`, or `template` for what a placed actor leaves to its own."""
    file: str = ""
    """For an option, its text. For a default, the Python that declares it."""
    line: int = 0


class Value(NamedTuple):
    """`data` is a table or a list of values, or plain data; None for a field that is not set."""

    data: Any
    origin: Origin
    split: bool = False
    """Whether `data` holds values, each with its own origin."""

    def plain(self) -> Any:
        if not self.split:
            return self.data
        if isinstance(self.data, list):
            return [item.plain() for item in self.data]
        return {key: item.plain() for key, item in self.data.items() if item.data is not None}

    def leaves(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Value"]]:
        if not self.split or not self.data:
            yield path, self
            return
        for step, item in enumerate(self.data) if type(self.data) is list else self.data.items():
            yield from item.leaves((*path, step))


def resolved(library: Library, asset_id: str) -> Value:
    asset = library.get(asset_id)
    document = Documents(library.catalog, []).get(asset.id)
    assert document is not None
    return _model(asset, document.root, _origin(document.root))


def _origin(node: Node) -> Origin:
    source = node.source
    return Origin("option" if source.is_option else "file", source.name, source.line_of(node.path))


def _written(held: Any, node: Node) -> Value:
    """What a file wrote, with ids in full and the defaults of its tables."""
    written, origin = node.value, _origin(node)
    if type(written) is dict:
        if isinstance(held, BaseModel):
            return _model(held, node, origin)
        if isinstance(held, ComponentSet):
            return _components(held, written, origin)
        if isinstance(held, list | tuple | frozenset) and is_list_edit(node.plain()):
            return _edited_default(list(held), written, origin)
        known = held if isinstance(held, Mapping) else {}
        return Value({k: _written(known.get(k), v) for k, v in written.items()}, origin, True)
    if type(written) is list:
        paired = isinstance(held, list | tuple) and len(held) == len(written)
        pairs = zip(held if paired else [None] * len(written), written, strict=True)
        return Value([_written(*pair) for pair in pairs], origin, True)
    if type(written) is str and isinstance(held, BaseModel) and not getattr(held, "id", ""):
        # The short form of a table whose first field is an id.
        held = next((getattr(held, name) for name in held.model_fields_set), None)
    if type(written) is str and isinstance(held, Ref | Definition) and held.id:
        return Value(held.id, origin)
    return Value(as_data(written), origin)


def _edited_default(held: list[Any], edit: dict[str, Node], origin: Origin) -> Value:
    added = edit["add"].value if "add" in edit else []
    kept = len(held) - len(added)
    items = [Value(as_data(item), Origin("default")) for item in held[:kept]]
    items += [_written(*pair) for pair in zip(held[kept:], added, strict=True)]
    return Value(items, origin, True)


def _model(model: BaseModel, node: Node, origin: Origin) -> Value:
    written = node.value
    table = {"type": _written(None, written["type"])} if "type" in written else {}
    return Value(table | _fields(type(model), vars(model), written), origin, True)


def _fields(cls: type, held: Mapping[str, Any], written: Mapping[str, Node]) -> dict[str, Value]:
    table = {}
    for field in declarations(cls):
        value = held.get(field.attribute, field.default)
        if field.key in written:
            table[field.key] = _written(value, written[field.key])
        elif field.attribute in held and not issubclass(cls, BaseModel):
            table[field.key] = Value(as_data(value), Origin("template"))
        elif value is not REQUIRED:
            shown = None if _stands_for_nothing(field, value) else value
            table[field.key] = _default(shown, Origin("default", *place_of(field)))
    return table


def _stands_for_nothing(field: Declaration, default: Any) -> bool:
    """Whether it is an empty default that no file may write."""
    limits = (getattr(note, "min_length", 0) for note in notes_of(get_args(field.hint)[1:]))
    return default in ((), "") and any(limits)


def _default(value: Any, origin: Origin) -> Value:
    if not isinstance(value, BaseModel) or vars(value).get("id"):
        return Value(as_data(value), origin)
    table = _fields(type(value), vars(value), {})
    given = {key: table[key]._replace(origin=origin) for key in as_data(value)}
    return Value(table | given, origin, True)


def _components(held: ComponentSet, written: dict[str, Node], origin: Origin) -> Value:
    nodes = {name.lower(): node for name, node in written.items()}
    table = {}
    for cls, settings in held:
        node = nodes.get(cls.name.lower())
        fields = _fields(cls, settings, node.value if node else {})
        table[cls.name] = Value(fields, _origin(node) if node else Origin("template"), True)
    removed = {name: node for name, node in written.items() if node.value is False}
    return Value(table | {k: _written(None, node) for k, node in removed.items()}, origin, True)


def as_toml(root: Value, describe: Callable[[Origin], str]) -> str:
    """Valid TOML, with each value's origin in a comment."""
    lines = (
        f"{text:<{_COMMENT_COLUMN}}  # {_one_line(describe(origin))}" if origin else text
        for text, origin in _table_lines(root, ())
    )
    return "\n".join(lines)


def _one_line(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _is_table(value: Value) -> bool:
    return value.split and type(value.data) is dict


def _is_section(value: Value) -> bool:
    items = value.data if value.split and type(value.data) is list else ()
    return _is_table(value) or (bool(items) and all(map(_is_table, items)))


def _table_lines(table: Value, path: tuple[str, ...]) -> Iterator[tuple[str, Origin | None]]:
    for key, value in table.data.items():
        if value.data is None:
            yield f"# {toml_key(key)} is not set", value.origin
        elif not _is_section(value):
            yield from _value_lines(f"{toml_key(key)} = ", value, "", "")
    for key, value in table.data.items():
        if _is_section(value):
            inner = (*path, toml_key(key))
            header = f"[{'.'.join(inner)}]" if _is_table(value) else f"[[{'.'.join(inner)}]]"
            for item in [value] if _is_table(value) else value.data:
                yield "", None
                yield header, item.origin
                yield from _table_lines(item, inner)


def _value_lines(
    start: str, value: Value, end: str, indent: str
) -> Iterator[tuple[str, Origin | None]]:
    origins = [leaf.origin for _, leaf in value.leaves() if leaf.origin.kind != "default"]
    whole = len({leaf.origin for _, leaf in value.leaves()}) == 1
    if whole or _is_table(value):
        origin = origins[0] if origins else value.origin
        yield f"{indent}{start}{toml_value(value.plain())}{end}", origin
        return
    yield f"{indent}{start}[", None
    for item in value.data:
        yield from _value_lines("", item, ",", f"{indent}    ")
    yield f"{indent}]{end}", None
