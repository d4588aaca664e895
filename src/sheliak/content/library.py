"""The assets that are loaded."""

from typing import TYPE_CHECKING, Any, TypeVar, overload

from sheliak.core import Component, Handle, TagRegistry

from .definition import Definition
from .errors import ContentError, refusal
from .holding import Entry, Lease
from .ids import resolve_id
from .references import Ref, Role
from .run import Run

if TYPE_CHECKING:
    from .catalog import Catalog

_T = TypeVar("_T")


class Library:
    """Loads a catalog's assets for one role. While an asset is held, its id gives one instance.

    Use it from one thread at a time.
    """

    def __init__(self, catalog: "Catalog", role: Role | str = Role.BOTH) -> None:
        self.catalog = catalog
        self.role = Role(role.lower())
        self.code_role = self.role
        """Whose modules its data may take classes from."""
        self._entries: dict[str, Entry] = {}
        self._own = Lease(self._entries)
        self._keepers: list[Lease] = []
        """Those of the open experiences. They hold what `get` loads; with none, `_own` does."""
        self._full_ids: dict[tuple[str, str], str] = {}

    @property
    def loaded(self) -> tuple[str, ...]:
        """The ids of the assets in memory, sorted."""
        return tuple(sorted(self._entries))

    @property
    def tags(self) -> TagRegistry:
        return self.catalog.tags

    def ids(self, asset_type: str = "") -> tuple[str, ...]:
        """The ids of a type's assets, loaded or not."""
        return self.catalog.ids(asset_type)

    @overload
    def get(self, asset: Ref[Any] | str, expected_class: type[_T]) -> _T: ...
    @overload
    def get(self, asset: Ref[_T], expected_class: None = None) -> _T: ...
    @overload
    def get(self, asset: str, expected_class: None = None) -> Any: ...
    def get(self, asset: Ref[Any] | str, expected_class: type[Any] | None = None) -> Any:
        """An asset, loaded now if need be.

        It stays until the experiences now open unload or, if there is none, until `clear`.
        """
        asset_id = asset if isinstance(asset, str) else asset.id
        if asset_id not in self._entries:
            asset_id = self._full_id(asset_id, getattr(expected_class, "asset_type", ""))
        # Any open experience may be the one that asks, so each of them holds it.
        for keeper in self._keepers or (self._own,):
            if asset_id not in keeper._held:
                with self.acquire(asset_id) as lease:
                    _expect(lease.assets[0], expected_class)
                    keeper._share(lease)
        found = self._entries[asset_id].asset
        if expected_class is not None:
            _expect(found, expected_class)
        return found

    def acquire(self, *assets: Ref[Any] | str) -> Lease:
        """Load assets and their bundles until the lease closes. If one fails, none is loaded."""
        run = Run(self)
        try:
            asset_ids = self._begin(run, assets)
            run.finish()
        except BaseException:
            run.lease.close()
            raise
        run.lease.assets = tuple(self._entries[asset_id].asset for asset_id in asset_ids)
        return run.lease

    def clear(self) -> None:
        """Let go of what `get` loaded outside any experience."""
        self._own.close()

    def lineage(self, asset: Ref[Any] | str) -> tuple[str, ...]:
        """An asset's id, then the ids that it extends, nearest first. Empty for an empty id."""
        return self._entries[self.get(asset).id].lineage if asset else ()

    def component_class(self, name: str) -> type[Component]:
        """A component that the catalog was handed, or that a feature's imported code has."""
        classes = self.catalog._classes
        imported = [found for found in self.catalog._imported.values() if isinstance(found, tuple)]
        for cls in (cls for found in reversed(imported) for cls in found):
            if cls.__name__ == name and issubclass(cls, Component):
                return cls
        try:
            return classes.find(name, Component)
        except LookupError as error:
            raise refusal(error.args[0]) from None

    def _full_id(self, text: str, asset_type: str = "") -> str:
        if (text, asset_type) not in self._full_ids:
            try:
                # Unlike the catalog, this takes an id of another type: its class may still fit.
                full_id = resolve_id(text, asset_type, self.catalog.features)
            except LookupError:
                full_id = self.catalog.resolve(text, asset_type)
            self._full_ids[text, asset_type] = full_id
        return self._full_ids[text, asset_type]

    def _begin(self, run: Run, assets: tuple[Ref[Any] | str, ...]) -> list[str]:
        """Queue assets in a run, and return the full ids of those that exist."""
        asset_ids = []
        for asset in assets:
            try:
                asset_ids.append(self._full_id(asset if isinstance(asset, str) else asset.id))
                run.want(asset_ids[-1])
            except ContentError as error:
                run.problems += error.problems
        return asset_ids

    def _keep_with(self, lease: Lease) -> Handle:
        """Have `lease` hold what `get` loads, until the handle closes."""
        self._keepers.append(lease)
        return Handle(lambda: self._keepers.remove(lease))


def _expect(asset: Definition, cls: type | None) -> None:
    if cls is not None and not isinstance(asset, cls):
        kind = type(asset).__name__
        raise refusal(f"{asset.id!r} must be a kind of {cls.__name__}, but its class is {kind}")
