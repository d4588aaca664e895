"""Coroutines on a match's clock. A sleeping one costs nothing; cancelling runs its `finally`."""

import logging
from collections.abc import Callable, Coroutine, Generator
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .handles import Closable, HandleGroup

if TYPE_CHECKING:
    from .clock import Clock

log = logging.getLogger("sheliak.tasks")

_T = TypeVar("_T")


class Wait(Generic[_T]):
    """Something to `await`.

    `subscribe(resume)` arranges for `resume(value)` to be called, at once if it likes, and returns
    what cancels the arrangement. That is closed however the wait ends.
    """

    __slots__ = ("subscribe",)

    def __init__(self, subscribe: Callable[[Callable[[_T], None]], Closable | None]) -> None:
        self.subscribe = subscribe

    def __await__(self) -> Generator["Wait[_T]", _T, _T]:
        return _Awaiting(self)  # type: ignore[return-value]


class _Awaiting:
    """Does what `return (yield wait)` would, in a fifth of a generator's memory."""

    __slots__ = ("_wait",)

    def __init__(self, wait: Wait[Any]) -> None:
        self._wait: Wait[Any] | None = wait

    def send(self, value: Any = None) -> Wait[Any]:
        wait, self._wait = self._wait, None
        if wait is None:
            raise StopIteration(value)
        return wait

    __next__ = send


class Sleep(Wait[None]):
    """A wait for some seconds. It is by far the commonest, so a task gives it a bare timer."""

    __slots__ = ("_clock", "_seconds")

    def __init__(self, clock: "Clock", seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds

    def subscribe(self, resume: Callable[[None], None]) -> Closable:
        return self._clock.call_later(self._seconds, partial(resume, None))

    def __await__(self) -> Any:
        # Quicker still, and enough for a wait that gives nothing back.
        return iter((self,))


class _Resume:
    """Wakes a task from one wait, and from no later one."""

    __slots__ = ("_task", "_turn")

    def __init__(self, task: "Task") -> None:
        self._task = task
        self._turn = task._turn

    def __call__(self, value: Any) -> None:
        task = self._task
        # The collector runs the `finally` of an abandoned coroutine, which may end its own wait.
        collected = not task._running and getattr(task._coroutine, "cr_running", False)
        if self._turn == task._turn and not collected:
            task._resume(value, False)


def first_of(*waits: Wait[Any]) -> Wait[tuple[int, Any]]:
    """Wait for whichever ends first, and give its index and value."""

    # Quoted, or the hint would be built at each call.
    def subscribe(resume: "Callable[[tuple[int, Any]], None]") -> Closable:
        group = HandleGroup()
        over = False

        def finish(index: int, value: Any) -> None:
            nonlocal over
            if not over:
                over = True
                resume((index, value))

        for index, wait in enumerate(waits):
            if not over and (subscription := wait.subscribe(partial(finish, index))) is not None:
                group.add(subscription)
        return group

    return Wait(subscribe)


def forever() -> Wait[None]:
    """Wait until cancelled."""
    return Wait(lambda _resume: None)


class Task:
    """Drives one coroutine. An exception ends it, and is logged with the task's name.

    `on_done(task)` is called once, after the coroutine's own clean-up, however it ended.
    """

    __slots__ = (
        "_coroutine",
        "_on_done",
        "_ready",
        "_running",
        "_subscription",
        "_turn",
        "_value",
        "cancelled",
        "closed",
        "error",
        "name",
        "result",
    )

    def __init__(
        self,
        coroutine: Coroutine[Any, Any, Any],
        name: str = "",
        on_done: Callable[["Task"], object] | None = None,
    ) -> None:
        self.name = name or getattr(coroutine, "__qualname__", "a task")
        self.closed = False
        self.cancelled = False
        self.error: Exception | None = None
        self.result: Any = None
        self._coroutine = coroutine
        self._on_done = on_done
        self._subscription: Closable | None = None
        self._running = False
        self._ready = False
        self._turn = 0
        self._value: Any = None

    def start(self) -> "Task":
        """Run up to the first wait."""
        if self._turn == 0:
            self._resume()
        return self

    def close(self) -> None:
        """Cancel. A task that is running right now stops at its next `await`."""
        if self.closed or self.cancelled:
            return
        self.cancelled = True
        if not self._running:
            self._finish()

    def _resume(self, value: Any = None, slept: bool = True) -> None:
        if self.closed:
            return
        self._turn += 1
        if self._running:
            self._value, self._ready = value, True
            return
        self._running = True
        try:
            while not self.cancelled:
                if (subscription := self._subscription) is not None:
                    self._subscription = None
                    if not slept:
                        subscription.close()
                wait = self._coroutine.send(value)
                if self.cancelled:
                    break
                if type(wait) is Sleep:
                    self._subscription = wait._clock.call_later(wait._seconds, self._resume)
                    return
                if type(wait) is not Wait:
                    raise TypeError(f"only Sheliak's waits can be awaited here, not {wait!r}")
                self._ready = False
                self._subscription, slept = wait.subscribe(_Resume(self)), False
                if not (self._ready or self.cancelled):
                    return
                value = self._value
        except StopIteration as stop:
            self.result = stop.value
        except Exception as error:
            self._fail(error)
        finally:
            self._running = False
        self._finish()

    def _fail(self, error: Exception) -> None:
        self.error = error
        # An owner of many tasks may leave a costly name until it is needed.
        self.name = getattr(self._on_done, "task_name", self.name)
        log.error("%s failed: %s: %s", self.name, type(error).__name__, error, exc_info=error)

    def _finish(self) -> None:
        self.closed = True
        self._value = None
        if (subscription := self._subscription) is not None:
            self._subscription = None
            subscription.close()
        try:
            self._coroutine.close()
        except Exception as error:
            self._fail(error)
        on_done, self._on_done = self._on_done, None
        if on_done is not None:
            on_done(self)
