"""How a file changes the one it extends.

Tables merge, key by key, with the parent's keys first. `unset = ["key"]` drops inherited keys, and
`{ add = [...], remove = [...] }` edits an inherited list. Anything else replaces.
"""

from typing import Any

from sheliak.core import did_you_mean

from .documents import Node, spelled
from .errors import Problem, quoted
from .limits import MAX_PROBLEMS, MAX_REMOVALS

_EDIT_KEYS = frozenset(("add", "remove"))


def merge(parent: Node | None, child: Node, problems: list[Problem]) -> Node:
    if type(child.value) is not dict:
        return child
    inherited = None if parent is None else parent.value
    if _is_edit(child.value):
        if type(inherited) is list:
            return _edit_list(inherited, child, problems)
        if _is_edit(inherited):
            return _join_edits(inherited, child)
    if type(inherited) is not dict or (child.path and _changes_type(inherited, child.value)):
        inherited = {}
    table = dict(inherited)
    if "unset" in child.value:
        _unset(table, child.value["unset"], problems)
    for key, value in child.value.items():
        if key != "unset":
            table[key] = merge(table.get(key), value, problems)
    return child.holding(table)


def is_list_edit(value: Any) -> bool:
    """Whether a plain value is an edit, left over because no file had set the list."""
    return (
        type(value) is dict
        and 0 < len(value) <= 2
        and value.keys() <= _EDIT_KEYS
        and all(type(items) is list for items in value.values())
    )


def matches(item: Any, pattern: Any) -> bool:
    """Text ignores case and the start that an id may leave out. Part of a table is enough."""
    if isinstance(item, str) and isinstance(pattern, str):
        short, long = sorted((item.lower(), pattern.lower()), key=len)
        if ":" in short and "/" not in short:
            feature, name = short.split(":", 1)
            return short == long or (long.startswith(f"{feature}:") and long.endswith(f"/{name}"))
        return short == long or long.endswith((f":{short}", f"/{short}"))
    if isinstance(item, dict) and isinstance(pattern, dict):
        return all(key in item and matches(item[key], part) for key, part in pattern.items())
    return bool(item == pattern) and isinstance(item, bool) == isinstance(pattern, bool)


def _is_edit(value: Any) -> bool:
    return (
        type(value) is dict
        and 0 < len(value) <= 2
        and value.keys() <= _EDIT_KEYS
        and all(type(items.value) is list for items in value.values())
    )


def _part(edit: dict[str, Node], key: str) -> list[Node]:
    return list(edit[key].value) if key in edit else []


def _without(items: list[Node], patterns: list[Node]) -> tuple[list[Node], list[Node]]:
    """The items that no pattern matches, and the patterns that match no item."""
    values = [item.plain() for item in items] if patterns else []
    removed: set[int] = set()
    unmatched = []
    for pattern in patterns:
        wanted = pattern.plain()
        found = [index for index, value in enumerate(values) if matches(value, wanted)]
        removed.update(found)
        if not found:
            unmatched.append(pattern)
    return [item for index, item in enumerate(items) if index not in removed], unmatched


def _edit_list(items: list[Node], edit: Node, problems: list[Problem]) -> Node:
    patterns = _part(edit.value, "remove")
    if len(patterns) > MAX_REMOVALS:
        problems.append(edit.problem(f"at most {MAX_REMOVALS} items may be removed from a list"))
        patterns = []
    kept, unmatched = _without(items, patterns)
    for pattern in unmatched:
        names = [item.value for item in items if type(item.value) is str]
        hint = did_you_mean(pattern.value, names) if type(pattern.value) is str else ""
        cause = f"cannot remove {quoted(pattern.value)}: it is not in the inherited list{hint}"
        problems.append(pattern.problem(f"{spelled(edit.path)}: {cause}"))
    return edit.holding(kept + _part(edit.value, "add"))


def _join_edits(first: Any, second: Node) -> Node:
    kept, unmatched = _without(_part(first, "add"), _part(second.value, "remove")[:MAX_REMOVALS])
    parts = {"add": kept + _part(second.value, "add"), "remove": _part(first, "remove") + unmatched}
    return second.holding({key: second.holding(items) for key, items in parts.items()})


def _changes_type(parent: dict[str, Node], child: dict[str, Node]) -> bool:
    if "type" not in parent or "type" not in child:
        return False
    return str(parent["type"].value).lower() != str(child["type"].value).lower()


def _unset(table: dict[str, Node], keys: Node, problems: list[Problem]) -> None:
    known = dict(table)
    for key in keys.value if type(keys.value) is list else [keys]:
        if type(key.value) is str and key.value in known:
            table.pop(key.value, None)
        elif len(problems) <= MAX_PROBLEMS:
            hint = did_you_mean(key.value, known) if type(key.value) is str else ""
            cause = f"cannot unset {quoted(key.value)}: no such key is inherited{hint}"
            problems.append(key.problem(cause))
