"""A list of listeners to one kind of change."""

from collections.abc import Callable
from typing import Generic, TypeVar

from .handles import Handle
from .tasks import Wait

_T = TypeVar("_T")


class Listener(Handle, Generic[_T]):
    __slots__ = ("_signal", "call")

    def __init__(self, call: Callable[[_T], object], signal: "Signal[_T]") -> None:
        self._undo = None
        self._signal = signal
        self.call: Callable[[_T], object] | None = call

    @property
    def closed(self) -> bool:
        return self.call is None

    def close(self) -> None:
        if self.call is not None:
            self.call = None
            self._signal._drop_closed()


class Signal(Generic[_T]):
    """Calls listeners in the order they came. Any may connect or leave during a call."""

    __slots__ = ("listeners",)

    def __init__(self) -> None:
        self.listeners: tuple[Listener[_T], ...] = ()

    def __len__(self) -> int:
        return len(self.listeners)

    def connect(self, call: Callable[[_T], object]) -> Handle:
        listener = Listener(call, self)
        self.listeners += (listener,)
        return listener

    def emit(self, value: _T) -> None:
        for listener in self.listeners:
            if (call := listener.call) is not None:
                call(value)

    def wait(self, accept: Callable[[_T], bool] | None = None) -> Wait[_T]:
        """Wait for the next value, or the next that `accept` takes."""
        if accept is None:
            return Wait(self.connect)
        return Wait(lambda resume: self.connect(lambda v: resume(v) if accept(v) else None))

    def clear(self) -> None:
        for listener in self.listeners:
            listener.close()

    def _drop_closed(self) -> None:
        if len(listeners := self.listeners) == 1 and listeners[0].call is None:
            self.listeners = ()
        else:
            self.listeners = tuple([kept for kept in listeners if kept.call is not None])
