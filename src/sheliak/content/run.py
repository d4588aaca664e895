"""One attempt to load some assets. It carries on past errors, so as to report them all."""

import logging
from collections import deque
from typing import TYPE_CHECKING, Self

from sheliak.core import did_you_mean

from .definition import Definition
from .documents import Node
from .errors import ContentError, Problem
from .experiences import Action, Listing
from .faults import Fault, InvalidError
from .holding import Entry, Lease
from .ids import split_id
from .inheritance import Document, Documents
from .limits import MAX_PROBLEMS, MAX_REFERENCE_DEPTH
from .reading import Reading
from .scopes import from_least

if TYPE_CHECKING:
    from .library import Library

log = logging.getLogger("sheliak.content")


class _FeatureActions(Definition):
    actions: tuple[Action, ...] = ()


class Run:
    """What it loads is held by its `lease`, which closes on leaving a `with`."""

    def __init__(self, library: "Library") -> None:
        self.library = library
        self.lease = Lease(library._entries)
        self.problems: list[Problem] = []
        self.documents = Documents(library.catalog, self.problems)
        self.pending: deque[str] = deque()
        self._wanted: set[str] = set()
        self._failed: dict[str, tuple[Fault, ...]] = {}
        self._building: list[str] = []
        self._reported: set[tuple[str, bool]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.lease.close()

    @property
    def progress(self) -> float:
        """The share of the assets known so far that are done. It falls as more become known."""
        return 1 - len(self.pending) / len(self._wanted) if self._wanted else 1.0

    def want(self, asset_id: str) -> None:
        if asset_id not in self._wanted:
            self._wanted.add(asset_id)
            self.pending.append(asset_id)

    def step(self) -> None:
        """Load the next wanted asset, and those that it contains."""
        self.load(self.pending.popleft())
        if len(self.problems) > MAX_PROBLEMS:
            self.problems[:] = dict.fromkeys(self.problems)
            if len(self.problems) > MAX_PROBLEMS:
                self.pending.clear()

    def finish(self) -> None:
        while self.pending:
            self.step()
        self.raise_problems()

    def raise_problems(self) -> None:
        if self._failed and not self.problems:
            self.problems += [Problem("", 0, f"{name} cannot be loaded") for name in self._failed]
        if self.problems:
            problems = list(dict.fromkeys(self.problems))
            if len(problems) > MAX_PROBLEMS:
                problems[MAX_PROBLEMS:] = [Problem("", 0, f"stopped after {MAX_PROBLEMS} problems")]
            raise ContentError(problems)

    def load(self, asset_id: str) -> Definition | None:
        """The asset, or None if it is broken. Its bundles are only queued."""
        entries = self.library._entries
        if asset_id not in entries:
            if asset_id in self._failed:
                return None
            entry = self._build(asset_id)
            if entry is None:
                self._failed.setdefault(asset_id, ())
                return None
            entries[asset_id] = entry
            log.debug("loaded %s", asset_id)
        elif asset_id not in self.lease._held:
            # The run that built it may yet fail for a problem of its feature, and so must this.
            self._reading_for(asset_id)
        for held in self.lease._hold(asset_id):
            for bundled in held.bundled:
                self.want(bundled)
        return entries[asset_id].asset

    def refuse_cycle(self, asset_id: str) -> None:
        if asset_id in self._building:
            chain = " -> ".join(from_least(self._building[self._building.index(asset_id) :]))
            raise ValueError(f"assets contain each other in a cycle: {chain}")
        if len(self._building) > MAX_REFERENCE_DEPTH and asset_id not in self.library._entries:
            raise ValueError(f"assets may contain one another at most {MAX_REFERENCE_DEPTH} deep")

    def reading(self, feature: str, *, with_code: bool = True) -> Reading:
        catalog = self.library.catalog
        scope = catalog._scope(feature)
        classes, problems = catalog._classes, list[Problem]()
        if with_code:
            classes, problems = catalog._class_table(feature, self.library.code_role)
        if (feature, with_code) not in self._reported:
            self._reported.add((feature, with_code))
            self.problems += scope.problems + problems
        return Reading(self, scope, classes, not problems)

    def feature_actions(self, name: str) -> tuple[Action, ...]:
        """Import a feature's code, and read the actions in its manifest."""
        reading = self.reading(name)
        manifest = self.library.catalog.features[name].manifest
        if "actions" not in manifest.value:
            return ()
        table = {"actions": manifest.value["actions"].plain()}
        made = self.validated(reading, _FeatureActions, manifest, table)
        return made.actions if isinstance(made, _FeatureActions) else ()

    def validated(
        self, reading: Reading, cls: type[Definition], root: Node, table: object
    ) -> Definition | None:
        """Validate a table that is no asset."""
        try:
            return reading.build(cls, cls, table)
        except InvalidError as error:
            self._report(root, error.faults)
            return None
        finally:
            for bundled in reading.bundled:
                self.want(bundled)

    def _reading_for(self, asset_id: str) -> Reading:
        feature, asset_type, _ = split_id(asset_id)
        return self.reading(feature, with_code=asset_type != Listing.asset_type)

    def _build(self, asset_id: str) -> Entry | None:
        feature, asset_type, _ = split_id(asset_id)
        reading = self._reading_for(asset_id)
        default = reading.classes.types.get(asset_type)
        if default is None:
            if reading.knows_all_classes:
                self._report_unknown_type(asset_id, reading)
            return None
        known_before = len(self.problems)
        if (document := self.documents.get(asset_id)) is None:
            return None
        well_formed = len(self.problems) == known_before
        table = document.root.plain(feature) | {"id": asset_id}
        base = next(c for c in reversed(default.__mro__) if _declares(c, asset_type))
        self._building.append(asset_id)
        try:
            asset = reading.build(base, default, table)
        except InvalidError as error:
            self._failed[asset_id] = error.faults
            asset = None
        finally:
            self._building.pop()
        if asset is None or not well_formed:
            self._report_asset(asset_id, document)
            for bundled in reading.bundled:
                self.want(bundled)
            return None
        return Entry(asset, document.lineage, tuple(reading.contained), tuple(reading.bundled))

    def _report_asset(self, asset_id: str, document: Document) -> None:
        """Report an asset's faults, but leave to its parent those that it merely inherits."""
        faults = self._failed.setdefault(asset_id, ())
        if faults and len(document.lineage) > 1 and document.lineage[1] not in self._building:
            self.load(document.lineage[1])
            inherited = set(self._failed.get(document.lineage[1], ()))
            faults = tuple(
                fault
                for fault in faults
                if fault not in inherited or _is_own_value(document.root, fault)
            )
        self._report(document.root, faults)

    def _report(self, root: Node, faults: tuple[Fault, ...]) -> None:
        for fault in faults[: MAX_PROBLEMS + 1]:
            if fault.cause:
                self.problems.append(root.at(fault.path).problem(str(fault)))

    def _report_unknown_type(self, asset_id: str, reading: Reading) -> None:
        feature, asset_type, name = split_id(asset_id)
        file = self.library.catalog.features[feature].files.paths[f"{asset_type}/{name}"]
        types = sorted(reading.classes.types)
        hint = did_you_mean(asset_type, types) or f"; the types are {', '.join(types)}"
        self.problems.append(Problem(str(file), 1, f"{asset_type!r} is not an asset type{hint}"))


def _declares(cls: type, asset_type: str) -> bool:
    return str(vars(cls).get("asset_type", "")).lower() == asset_type


def _is_own_value(root: Node, fault: Fault) -> bool:
    node = root.at(fault.path)
    return node.source is root.source and type(node.value) is not dict
