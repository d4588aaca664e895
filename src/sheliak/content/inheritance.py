"""Reads assets' files, each merged over the one it extends."""

from typing import TYPE_CHECKING, NamedTuple

from .documents import Node, read_document
from .errors import ContentError, Problem, quoted
from .ids import resolve_id, split_id
from .limits import MAX_EXTENDS_DEPTH
from .merging import merge
from .scopes import from_least

if TYPE_CHECKING:
    from .catalog import Catalog


class Document(NamedTuple):
    root: Node
    lineage: tuple[str, ...]
    """Its own id, then those that it extends."""


class _File(NamedTuple):
    root: Node
    parent: str
    extends: Node | None


class Documents:
    """Reads each file once. What is wrong goes to `problems`, and its document is then None."""

    def __init__(self, catalog: "Catalog", problems: list[Problem]) -> None:
        self._catalog = catalog
        self._problems = problems
        self._merged: dict[str, Document | None] = {}

    def get(self, asset_id: str) -> Document | None:
        unmerged: dict[str, _File] = {}
        step = asset_id
        while step and step not in self._merged:
            if step in unmerged:
                self._report_cycle(step, unmerged)
                self._merged[step] = None
            elif (file := self._read(step)) is None:
                self._merged[step] = None
            else:
                unmerged[step], step = file, file.parent
        for child, file in reversed(unmerged.items()):
            self._merged[child] = self._merge(child, file)
        return self._merged[asset_id]

    def _read(self, asset_id: str) -> _File | None:
        name, _, key = asset_id.partition(":")
        files = self._catalog.features[name].files
        if key in files.refused:
            self._problems.append(files.refused[key])
            return None
        try:
            path = files.paths[key]
            root = read_document(path, name, self._problems, self._catalog._texts.get(path))
        except ContentError as error:
            self._problems += error.problems
            return None
        table = dict(root.value)
        if (written_id := table.pop("id", None)) is not None:
            self._problems.append(written_id.problem("id: the file's name gives it; remove this"))
        if (extends := table.pop("extends", None)) is None:
            return _File(root.holding(table), "", None)
        parent = self._parent(asset_id, extends)
        return _File(root.holding(table), parent, extends) if parent else None

    def _parent(self, asset_id: str, extends: Node) -> str:
        name, asset_type, _ = split_id(asset_id)
        scope, features = self._catalog._scope(name), self._catalog.features
        if not isinstance(extends.value, str):
            cause = f"must be one id, not {quoted(extends.value)}"
        else:
            try:
                parent = resolve_id(extends.value, asset_type, features, scope.nearest_first)
            except LookupError as error:
                if not scope.understood:
                    self._problems += scope.problems
                    return ""
                cause = error.args[0]
            else:
                if split_id(parent)[1] == asset_type:
                    return parent
                cause = f"an asset in {asset_type}/ cannot extend {parent!r}, of another type"
        self._problems.append(extends.problem(f"extends: {cause}"))
        return ""

    def _merge(self, asset_id: str, file: _File) -> Document | None:
        parent = self._merged.get(file.parent)
        if file.extends is not None:
            if parent is None:
                return None
            if len(parent.lineage) > MAX_EXTENDS_DEPTH:
                cause = f"extends: an asset may have at most {MAX_EXTENDS_DEPTH} ancestors"
                self._problems.append(file.extends.problem(cause))
                return None
        root = merge(parent.root if parent else None, file.root, self._problems)
        for override in self._catalog._overrides.get(asset_id, ()):
            root = override.apply(root, self._problems)
        return Document(root, (asset_id, *(parent.lineage if parent else ())))

    def _report_cycle(self, repeated: str, unmerged: dict[str, _File]) -> None:
        ids = list(unmerged)
        chain = from_least(ids[ids.index(repeated) :])
        cause = f"extends: assets extend each other in a cycle: {' -> '.join(chain[:20])}"
        if len(chain) == 2:
            cause = "extends: an asset cannot extend itself; name the other feature: 'feature:name'"
        file = unmerged[chain[0]]
        self._problems.append((file.extends or file.root).problem(cause))
