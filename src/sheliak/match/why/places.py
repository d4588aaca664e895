"""Finds the file and line behind a value. It reads files, and loads no asset."""

import inspect
from pathlib import Path

from sheliak.content import Catalog
from sheliak.content.documents import Node
from sheliak.content.inheritance import Documents
from sheliak.content.staging import PlannedAction

from .answer import Place

_PACKAGE = Path(__file__).parents[2]


class Places:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._documents = Documents(catalog, [])
        self._ids = frozenset(catalog.ids())
        self._classes: dict[type, Place | None] = {}
        self._names: dict[str, str] = {}

    def node(self, asset_id: str, *path: str | int) -> Node | None:
        """What the asset, or one that it extends, writes at `path`. Keys ignore case."""
        node, whole = self._follow(asset_id, path)
        return node if whole else None

    def of(self, asset_id: str, *path: str | int) -> Place | None:
        """The line of `path`, or of the last step towards it that is written."""
        return self.of_node(self._follow(asset_id, path)[0])

    def of_node(self, node: Node | None) -> Place | None:
        if node is None:
            return None
        if node.source.is_option:
            return Place(node.source.name, 0, "--set")
        return self.of_file(node.source.name, node.source.line_of(node.path))

    def of_definition(self, definition: object, *path: str | int) -> Place | None:
        """In its data file, or failing that, at the Python class that stands for one."""
        if asset_id := getattr(definition, "id", ""):
            return self.of(asset_id, *path)
        kind = type(definition)
        return None if kind.__module__.startswith("sheliak.abilities") else self.of_class(kind)

    def of_action(self, planned: PlannedAction, *path: str | int) -> Place | None:
        if planned.position < 0:
            return self.of(planned.owner, "action_sets")
        if feature := self.catalog.features.get(planned.owner):
            return self.of_node(feature.manifest.at(("actions", planned.position, *path)))
        return self.of(planned.owner, "actions", planned.position, *path)

    def of_class(self, kind: type) -> Place | None:
        if kind not in self._classes:
            try:
                file, line = inspect.getfile(kind), inspect.getsourcelines(kind)[1]
                self._classes[kind] = self.of_file(file, line)
            except (OSError, TypeError):
                self._classes[kind] = None
        return self._classes[kind]

    def of_file(self, file: str, line: int) -> Place:
        if file not in self._names:
            path = Path(file)
            folders = (*(one.folder for one in self.catalog.features.values()), _PACKAGE)
            home = next((folder for folder in folders if path.is_relative_to(folder)), None)
            self._names[file] = path.relative_to(home.parent).as_posix() if home else file
        return Place(file, line, f"{self._names[file]}:{line}")

    def _follow(self, asset_id: str, path: tuple[str | int, ...]) -> tuple[Node | None, bool]:
        document = self._documents.get(asset_id) if asset_id in self._ids else None
        if document is None:
            return None, False
        node = document.root
        for step in path:
            if isinstance(step, str) and isinstance(node.value, dict):
                step = next((key for key in node.value if key.lower() == step.lower()), step)
            if (deeper := node.at((step,))) is node:
                return node, False
            node = deeper
        return node, True
