"""`--set [feature:]TYPE/NAME.FIELD.PATH=VALUE`: one value changed without editing its file."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .documents import Node, Source, first_excess, spelled, to_node
from .errors import ContentError, Problem, quoted, refusal
from .features import Feature
from .ids import resolve_id, split_id
from .limits import MAX_ID_LENGTH
from .merging import merge

_STEP = re.compile(r'"([^"]*)"|([^.\[\]]+)')


@dataclass(frozen=True)
class Override:
    asset_id: str
    path: tuple[str, ...]
    value: Node
    text: str
    """As it was given."""

    def apply(self, document: Node, problems: list[Problem]) -> Node:
        try:
            return self._set(document, 0, problems)
        except LookupError as error:
            problems.append(self.value.problem(error.args[0]))
            return document

    def _set(self, node: Node | None, depth: int, problems: list[Problem]) -> Node:
        if depth == len(self.path):
            return merge(node, self.value, problems)
        node = node or self.value.holding({})
        step, place = self.path[depth], spelled(self.path[:depth])
        if type(node.value) is dict:
            inner = self._set(node.value.get(step), depth + 1, problems)
            return node.holding({**node.value, step: inner})
        if type(node.value) is not list:
            hint = "; if that is an id, set the field on that asset" * isinstance(node.value, str)
            raise LookupError(f"{place} is {quoted(node.value)}, which has no fields{hint}")
        items = list(node.value)
        if not (step.isdecimal() and len(step) < 10 and int(step) < len(items)):
            raise LookupError(f"{place} is a list of {len(items)}, from 0: no item {quoted(step)}")
        items[int(step)] = self._set(items[int(step)], depth + 1, problems)
        return node.holding(items)


def parse_override(text: str, features: Mapping[str, Feature]) -> Override:
    name = f"--set {text[:200]}"
    target, equals, written = text.partition("=")
    target = target.strip()
    dots = [match.start() for match in re.finditer(r"\.", target[: MAX_ID_LENGTH * 2])]
    if not equals or not dots:
        raise refusal("write TYPE/NAME.FIELD=VALUE", name)
    if excess := first_excess(text):
        raise refusal(excess[0], name)
    cause = ""
    # A file's name may hold dots too.
    for dot in dots:
        try:
            asset_id = resolve_id(target[:dot], "", features)
            break
        except LookupError as error:
            cause = cause or error.args[0]
    else:
        raise refusal(cause, name)
    path = tuple(quoted_key or bare for quoted_key, bare in _STEP.findall(target[dot + 1 :]))
    if not path:
        raise refusal("write TYPE/NAME.FIELD=VALUE", name)
    if path[0] in ("id", "extends"):
        raise refusal(f"{path[0]} is not a field, and cannot be set", name)
    problems: list[Problem] = []
    value = to_node(_value(written), Source(name, split_id(asset_id)[0]), path, problems)
    if problems:
        raise ContentError(problems)
    return Override(asset_id, path, value, text)


def _value(written: str) -> Any:
    if written.strip().lower() in ("true", "false"):
        written = written.lower()
    try:
        table = tomllib.loads(f"value = {written}")
    except ValueError:
        return written.strip()
    return table["value"] if len(table) == 1 else written.strip()
