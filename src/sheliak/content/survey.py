"""Loads all of some features' assets, carrying on past mistakes, for checks that look further."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self, TypeVar

from sheliak.core import SheliakError

from .catalog import Catalog
from .components import ComponentSet
from .definition import Definition
from .documents import spelled
from .errors import ContentError, Finding, Problem
from .library import Library
from .lines import KeyPath
from .modules import place_in
from .references import Ref, Role
from .run import Run

_T = TypeVar("_T")


class Report(NamedTuple):
    """What a check found, by file and line."""

    features: tuple[str, ...]
    assets: int
    errors: tuple[Problem, ...]
    warnings: tuple[Problem, ...]


class Place(NamedTuple):
    """A table in an asset, or in the manifest of the feature that `owner` names."""

    owner: str
    path: KeyPath


class _Parts(NamedTuple):
    tables: list[tuple[KeyPath, Definition | ComponentSet]]
    named: list[str]


class Survey:
    def __init__(self, catalog: Catalog, features: Iterable[str]) -> None:
        self.catalog = catalog
        self.library = Library(catalog, Role.SERVER)
        self.library.code_role = Role.BOTH
        self._run = Run(self.library)
        self._warnings: list[Problem] = []
        self._parts: dict[str, _Parts] = {}
        self.features = tuple(dict.fromkeys(catalog._known(features, self._run.problems)))
        self._ids = [f"{f}:{key}" for f in self.features for key in catalog.features[f].files.paths]
        for name in self.features:
            catalog._check_feature(catalog.features[name], self._run)
            self._run.problems += catalog._class_table(name, Role.BOTH)[1]
        while self._run.pending:
            self._run.step()
        loaded = self.library._entries
        self.owners = [*self.features, *(one for one in self._ids if one in loaded)]
        """The features being checked, then those of their assets that loaded."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._run.lease.close()
        self.library.clear()

    def report(self) -> Report:
        errors: tuple[Problem, ...] = ()
        try:
            self._run.raise_problems()
        except ContentError as error:
            errors = error.problems
        return Report(self.features, len(self._ids), errors, ContentError(self._warnings).problems)

    def tables(
        self, kind: type[_T], owners: Iterable[str] | None = None
    ) -> Iterator[tuple[Place, _T]]:
        """Every table of a class, at any depth, in these owners or in those being checked."""
        for owner in self.owners if owners is None else owners:
            for path, table in self._parts_of(owner).tables:
                # Quicker than `isinstance`, which pydantic's classes make slow.
                if kind in type(table).__mro__:
                    yield Place(owner, path), table  # type: ignore[misc]

    def named_by(self, owner: str) -> list[str]:
        """The ids of the assets that an owner's values name."""
        return self._parts_of(owner).named

    def lineage(self, asset_id: str) -> tuple[str, ...]:
        """As the library's, which would raise if anything in the asset's feature were broken."""
        entry = self.library._entries.get(asset_id)
        return entry.lineage if entry else ()

    def reach(self, owners: Iterable[str]) -> list[str]:
        """These owners, and all the assets that they lead to."""
        found = list(dict.fromkeys(owners))
        seen = set(found)
        for owner in found:
            new = [one for one in dict.fromkeys(self.named_by(owner)) if one not in seen]
            seen.update(new)
            found += new
        return found

    def classes(self) -> list[type]:
        """Those that the features being checked, and their dependencies, may name."""
        tables = (self.catalog._class_table(name, Role.SERVER)[0] for name in self.features)
        return list(dict.fromkeys(cls for table in tables for cls in table.known()))

    def note(self, place: Place, finding: Finding) -> None:
        path = (*place.path, *finding.path)
        if place.owner in self.catalog.features:
            root = self.catalog.features[place.owner].manifest
        else:
            document = self._run.documents.get(place.owner)
            assert document is not None
            root = document.root
        cause = f"{spelled(path)}: {finding.cause}" if path else finding.cause
        (self._warnings if finding.warning else self._run.problems).append(
            root.at(path).problem(cause)
        )

    def ask(self, place: Place, check: Callable[[], Iterable[Finding]]) -> None:
        """Note what a check finds. If it raises, that is one more problem."""
        try:
            for finding in check():
                self.note(place, finding)
        except ContentError as error:
            self._run.problems += error.problems
        except SheliakError as error:
            self.note(place, Finding((), str(error)))
        except Exception as error:
            cause = f"checking {place.owner} failed: {type(error).__name__}: {error}"
            folders = (self.catalog.features[name].folder for name in self.features)
            if where := next(filter(None, (place_in(folder, error) for folder in folders)), None):
                self._run.problems.append(Problem(*where, cause))
            else:
                self.note(place, Finding((), cause))

    def _parts_of(self, owner: str) -> _Parts:
        if owner not in self._parts:
            parts = self._parts[owner] = _Parts([], [])
            if owner in self.catalog.features:
                _take_apart(self._run.feature_actions(owner), ("actions",), parts)
            elif (asset := self._run.load(owner)) is not None:
                _take_apart(asset, (), parts)
        return self._parts[owner]


def _take_apart(value: Any, path: KeyPath, parts: _Parts) -> None:
    inner: Iterable[tuple[Any, Any]] = ()
    if value is None or type(value) in (str, int, float, bool):
        return
    if isinstance(value, tuple | list):
        inner = enumerate(value)
    elif isinstance(value, Ref | Definition) and path and ":" in value.id:
        parts.named.append(value.id)
    elif isinstance(value, Definition):
        parts.tables.append((path, value))
        inner = vars(value).items()
    elif isinstance(value, ComponentSet):
        parts.tables.append((path, value))
        inner = ((cls.name, settings) for cls, settings in value)
    elif isinstance(value, Mapping):
        inner = ((str(key), item) for key, item in value.items())
    for step, item in inner:
        _take_apart(item, (*path, step), parts)
