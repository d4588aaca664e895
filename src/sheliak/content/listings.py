"""The menu's entries, as they load."""

from sheliak.core import Signal

from .errors import ContentError, Problem
from .experiences import Listing
from .library import Library
from .loader import DEFAULT_BUDGET, Loader, LoadRequest


class ListingFeed:
    """Loads every listing, one a step. A broken one adds to `problems` and stops no other."""

    def __init__(self, library: Library) -> None:
        self.arrived: Signal[Listing] = Signal()
        """Emits each listing that is not hidden."""
        self._loaded: list[Listing] = []
        self._problems = list(library.catalog.problems)
        self._loader = Loader(library)
        self._requests = [
            self._loader.request(asset_id, on_done=self._receive)
            for asset_id in library.ids(Listing.asset_type)
        ]

    @property
    def all_listings(self) -> tuple[Listing, ...]:
        """Those loaded so far, in the menu's order."""
        return tuple(sorted(self._loaded, key=lambda one: (one.order, one.title.lower(), one.id)))

    @property
    def listings(self) -> tuple[Listing, ...]:
        """`all_listings` without the hidden ones."""
        return tuple(listing for listing in self.all_listings if not listing.hidden)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Those of discovery, and of the listings read so far."""
        return ContentError(self._problems).problems

    @property
    def done(self) -> bool:
        return self._loader.idle

    def pump(self, seconds: float = DEFAULT_BUDGET, steps: int | None = None) -> bool:
        return self._loader.pump(seconds, steps)

    def finish(self) -> tuple[Listing, ...]:
        self._loader.finish()
        return self.listings

    def close(self) -> None:
        for request in self._requests:
            request.close()
        self._loaded.clear()
        self.arrived.clear()

    def _receive(self, request: LoadRequest) -> None:
        if request.error is not None:
            self._problems += request.error.problems
        for listing in request.assets:
            if isinstance(listing, Listing):
                self._loaded.append(listing)
                if not listing.hidden:
                    self.arrived.emit(listing)
