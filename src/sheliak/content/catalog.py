"""Everything that is installed, known from folder names and manifests alone."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from pathlib import Path

from sheliak.core import SheliakError, TagRegistry

from .classes import ClassTable
from .discovery import discover
from .errors import ContentError, Problem, refusal
from .experiences import ActionSet, Experience, Listing
from .features import Feature
from .files import fold
from .ids import resolve_id, split_id, unknown_feature
from .library import Library
from .modules import import_classes
from .overrides import Override, parse_override
from .references import Role
from .run import Run
from .scopes import Scope, declare_tags, dependency_order


class Catalog:
    """Features and the ids of their assets. Any number of libraries may share one.

    `features_from` holds features or folders of them. `classes` are the definitions and components
    that data may use, `tags` are declared for every feature, and `overrides` are `--set` strings.
    """

    def __init__(
        self,
        features_from: Iterable[Path | str | Feature],
        classes: Iterable[type],
        tags: Iterable[str] = (),
        overrides: Iterable[str] = (),
    ) -> None:
        places = list(features_from)
        self.features = discover(place for place in places if not isinstance(place, Feature))
        self.features |= {place.name: place for place in places if isinstance(place, Feature)}
        self._classes = ClassTable()
        self._classes.add((ActionSet, Experience, Listing, *classes), replace_defaults=True)
        self._tags = tuple(tags)
        self._scopes: dict[str, Scope] = {}
        self._texts: dict[Path, bytes] = {}
        """In a snapshot, what its data files held."""
        self._imported: dict[tuple[str, str], tuple[type, ...] | ContentError] = {}
        self._tables: dict[tuple[str, bool], tuple[ClassTable, list[Problem]]] = {}
        self._overrides: dict[str, list[Override]] = {}
        self._adopt_overrides(overrides)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """What discovery found. Each stops only the loads that need its feature or file."""
        found: list[Problem] = []
        dependency_order(self.features, self.features, found)
        for feature in self.features.values():
            found += feature.problems + feature.files.problems
        return ContentError(found).problems

    @cached_property
    def tags(self) -> TagRegistry:
        """The tags of all features."""
        return declare_tags(dependency_order(self.features, self.features, []), self._tags, [])

    @property
    def overrides(self) -> tuple[Override, ...]:
        """The `--set` values, parsed. Those of one asset are in the order that they apply."""
        return tuple(override for kept in self._overrides.values() for override in kept)

    def ids(self, asset_type: str = "") -> tuple[str, ...]:
        """The sorted ids of one type's assets, or of all."""
        prefix = f"{fold(asset_type)}/" if asset_type else ""
        keys = ((f.name, key) for f in self.features.values() for key in f.files.paths)
        return tuple(sorted(f"{name}:{key}" for name, key in keys if key.startswith(prefix)))

    def resolve(self, text: str, asset_type: str = "") -> str:
        """The full form of an id that a user typed. A bare name is looked for in all features."""
        try:
            full_id = resolve_id(text, asset_type, self.features)
        except LookupError as error:
            # It may be in a feature that could not be read.
            lost = (f for f in self.features.values() if not f.understood)
            problems = [problem for feature in lost for problem in feature.problems]
            raise ContentError([Problem("", 0, error.args[0]), *problems]) from None
        if asset_type and split_id(full_id)[1] != asset_type:
            raise refusal(f"{full_id!r} is not in {asset_type}/")
        return full_id

    def overridden(self, *texts: str) -> "Catalog":
        """A copy with more overrides, over which those that it already has still win."""
        other = copy(self)
        other._overrides = {key: list(kept) for key, kept in self._overrides.items()}
        for override in (parse_override(text, self.features) for text in reversed(texts)):
            other._overrides.setdefault(override.asset_id, []).insert(0, override)
        return other

    def with_dependencies(self, names: Iterable[str]) -> tuple[str, ...]:
        """These features and all that they depend on, dependencies first."""
        problems: list[Problem] = []
        order = dependency_order(self._known(names, problems), self.features, problems)
        if problems:
            raise ContentError(problems)
        return tuple(feature.name for feature in order)

    def check(
        self,
        feature_names: Iterable[str] | None = None,
        role: Role = Role.SERVER,
        except_types: Iterable[str] = (),
    ) -> None:
        """Validate every asset of these features, or of all, and raise with every problem."""
        skipped = tuple(f"{asset_type}/" for asset_type in except_types)
        with Run(Library(self, role)) as run:
            names = self.features if feature_names is None else feature_names
            for name in self._known(names, run.problems):
                self._check_feature(self.features[name], run, skipped)
            run.finish()

    def _check_feature(self, feature: Feature, run: Run, skipped: tuple[str, ...] = ()) -> None:
        run.problems += feature.files.problems
        run.feature_actions(feature.name)
        for key in feature.files.paths:
            if not key.startswith(skipped):
                run.want(f"{feature.name}:{key}")

    def _known(self, names: Iterable[str], problems: list[Problem]) -> list[str]:
        folded = [fold(name) for name in ([names] if isinstance(names, str) else names)]
        unknown = (name for name in folded if name not in self.features)
        problems += [Problem("", 0, unknown_feature(name, self.features)) for name in unknown]
        return [name for name in folded if name in self.features]

    def _adopt_overrides(self, texts: Iterable[str]) -> None:
        problems: list[Problem] = []
        for text in texts:
            try:
                override = parse_override(text, self.features)
                self._overrides.setdefault(override.asset_id, []).append(override)
            except ContentError as error:
                problems += error.problems
        with Run(Library(self, Role.SERVER)) as run:
            run.problems += problems
            for asset_id in self._overrides:
                run.load(asset_id)
            run.raise_problems()

    def _scope(self, name: str) -> Scope:
        if name not in self._scopes:
            self._scopes[name] = Scope(self.features[name], self.features, self._tags)
        return self._scopes[name]

    def _class_table(self, name: str, role: Role) -> tuple[ClassTable, list[Problem]]:
        """The classes that a feature's data may use. This imports its code, dependencies first."""
        client = role is not Role.SERVER
        if (name, client) not in self._tables:
            table, problems = self._classes, list[Problem]()
            for feature in self._scope(name).order:
                for key in ("module", "client_module")[: 1 + client]:
                    if getattr(feature, key):
                        table = table.copy() if table is self._classes else table
                        problems += self._add_module(table, feature, key)
            self._tables[name, client] = table, problems
        return self._tables[name, client]

    def _add_module(self, table: ClassTable, feature: Feature, key: str) -> Iterable[Problem]:
        if (feature.name, key) not in self._imported:
            try:
                self._imported[feature.name, key] = import_classes(feature, key)
            except ContentError as error:
                self._imported[feature.name, key] = error
        classes = self._imported[feature.name, key]
        if isinstance(classes, ContentError):
            return classes.problems
        try:
            table.add(classes, replace_defaults=False)
        except SheliakError as error:
            return [feature.problem(str(error), key)]
        return ()
