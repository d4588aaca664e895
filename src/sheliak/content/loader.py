"""Loads assets a few at a time, from the caller's own loop."""

from collections import deque
from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import count
from time import perf_counter
from typing import Any

from .definition import Definition
from .errors import ContentError
from .library import Library
from .references import Ref
from .run import Run

DEFAULT_BUDGET = 0.004


class Priority(IntEnum):
    """Equal priorities keep the order in which they came."""

    HIGH = 0
    NORMAL = 1
    LOW = 2


def budget(seconds: float, steps: int | None) -> Iterator[int]:
    """Counts `steps` steps or, with None, steps until `seconds` have passed: at least one."""
    if steps is not None:
        yield from range(steps)
        return
    end = perf_counter() + seconds
    for step in count():
        yield step
        if perf_counter() >= end:
            return


class LoadRequest:
    """Some assets on their way. Once they are in, it holds them until it closes."""

    def __init__(
        self,
        library: Library,
        assets: tuple[Ref[Any] | str, ...],
        on_done: Callable[["LoadRequest"], object] | None,
    ) -> None:
        self.done = False
        """True once it has loaded, failed or been cancelled."""
        self.progress = 0.0
        self.error: ContentError | None = None
        run = Run(library)
        self._run: Run | None = run
        self._lease = run.lease
        self._ids = library._begin(run, assets)
        self._on_done = on_done

    @property
    def assets(self) -> tuple[Definition, ...]:
        """What was asked for, in that order. Empty unless it has loaded."""
        return self._lease.assets

    def close(self) -> None:
        """Stop loading, without calling `on_done`, and let go of the assets."""
        self.done, self._run, self._on_done = True, None, None
        self._lease.close()

    cancel = close

    def _step(self) -> None:
        if (run := self._run) is None:
            return
        if run.pending:
            run.step()
        self.progress = max(self.progress, run.progress)
        if run.pending:
            return
        on_done = self._on_done
        try:
            run.raise_problems()
            self._lease.assets = tuple(self._lease._held[name].asset for name in self._ids)
            self.done, self._run, self._on_done = True, None, None
        except ContentError as error:
            self.error = error
            self.close()
        if on_done is not None:
            on_done(self)


class Loader:
    """A queue of requests. Each step loads one asset for the most urgent of them."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._queues: dict[Priority, deque[LoadRequest]] = {level: deque() for level in Priority}
        self._batch: list[LoadRequest] = []

    @property
    def idle(self) -> bool:
        return self._next() is None

    @property
    def progress(self) -> float:
        """From 0 to 1, over the requests made since it was last idle."""
        shares = [1.0 if request.done else request.progress for request in self._batch]
        return sum(shares) / len(shares) if shares else 1.0

    def request(
        self,
        *assets: Ref[Any] | str,
        priority: Priority = Priority.NORMAL,
        on_done: Callable[[LoadRequest], object] | None = None,
    ) -> LoadRequest:
        """`on_done` is called from `pump`, when the request has loaded or has an `error`."""
        if self.idle:
            self._batch.clear()
        request = LoadRequest(self.library, assets, on_done)
        self._queues[priority].append(request)
        self._batch.append(request)
        return request

    def pump(self, seconds: float = DEFAULT_BUDGET, steps: int | None = None) -> bool:
        """Work for about `seconds`, or for `steps` assets. Returns whether all is done."""
        for _ in budget(seconds, steps):
            if (request := self._next()) is None:
                break
            request._step()
        return self.idle

    def finish(self) -> None:
        while (request := self._next()) is not None:
            request._step()

    def close(self) -> None:
        """Cancel what is still loading. Finished requests keep their assets."""
        while (request := self._next()) is not None:
            request.cancel()
        self._batch.clear()

    def _next(self) -> LoadRequest | None:
        for queue in self._queues.values():
            while queue and queue[0].done:
                queue.popleft()
            if queue:
                return queue[0]
        return None
