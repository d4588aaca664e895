"""Finds the line of each key and list item in TOML text. Only errors need it."""

import tomllib
from typing import Any

KeyPath = tuple[str | int, ...]


def index_lines(text: str) -> dict[KeyPath, int]:
    """The first line, from 1, that mentions each path. `text` must be valid TOML."""
    import tree_sitter_toml
    from tree_sitter import Language, Parser

    lines: dict[KeyPath, int] = {}
    table_counts: dict[KeyPath, int] = {}

    def note(path: KeyPath, node: Any) -> KeyPath:
        lines.setdefault(path, node.start_point[0] + 1)
        return path

    def visit_pairs(path: KeyPath, parent: Any) -> None:
        for pair in parent.named_children:
            if pair.type == "pair":
                key, *rest = _parts(pair)
                inner = path
                for name in _names(key):
                    inner = note((*inner, name), pair)
                for value in rest:
                    visit_value(inner, value)

    def visit_value(path: KeyPath, value: Any) -> None:
        if value.type == "inline_table":
            visit_pairs(path, value)
        elif value.type == "array":
            for index, item in enumerate(_parts(value)):
                visit_value(note((*path, index), item), item)

    def visit_section(section: Any) -> None:
        names = _names(_parts(section)[0])
        path: KeyPath = ()
        for position, name in enumerate(names, 1):
            path = note((*path, name), section)
            if position == len(names) and section.type == "table_array_element":
                table_counts[path] = table_counts.get(path, 0) + 1
            if path in table_counts:
                path = note((*path, table_counts[path] - 1), section)
        visit_pairs(path, section)

    tree = Parser(Language(tree_sitter_toml.language())).parse(text.encode(errors="replace"))
    visit_pairs((), tree.root_node)
    for section in tree.root_node.named_children:
        if section.type in ("table", "table_array_element"):
            visit_section(section)
    return lines


def _parts(node: Any) -> list[Any]:
    return [child for child in node.named_children if child.type != "comment"]


def _names(key: Any) -> list[str]:
    if key.type == "dotted_key":
        return [name for part in key.named_children for name in _names(part)]
    text: str = key.text.decode()
    if key.type != "quoted_key":
        return [text]
    try:
        return list(tomllib.loads(f"{text} = 0"))
    except tomllib.TOMLDecodeError:
        return [text]
