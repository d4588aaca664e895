"""A connection that neither stalls the window nor is lost when the window stalls."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Event, RLock, Thread
from typing import Any

from sheliak.core import Command
from sheliak.net import Connection, ConnectionState

_BEAT_SECONDS = 0.5
_ADMITTED = (ConnectionState.LOADING, ConnectionState.PLAYING)


class SteadyConnection(Connection):
    """While its owner does not poll, a thread tells the server that the player is still there.

    A driver may take many seconds over its first frame, and Windows stops a window that is being
    dragged. The thread leaves frames unread, so the server's limit on those still ends a hang.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._turn = RLock()
        self._polled = False
        self._closing = Event()
        Thread(target=self._stand_in, name="keep-alive", daemon=True).start()

    def poll(self) -> None:
        with self._turn:
            super().poll()
            self._polled = True

    def send(self, command: Command) -> None:
        with self._turn:
            super().send(command)

    def close(self) -> None:
        with self._turn:
            self._closing.set()
            super().close()

    def _stand_in(self) -> None:
        while not self._closing.wait(_BEAT_SECONDS):
            with self._turn:
                if not self._polled and self.state in _ADMITTED:
                    self.keep_alive()
                self._polled = False


class Dialling:
    """Makes a connection in a thread, since looking up a host's name can take many seconds."""

    def __init__(self, dial: Callable[[], Connection]) -> None:
        self._made: Future[Connection] = Future()
        # Not an executor's thread, for which quitting would wait.
        Thread(target=self._run, args=(dial,), name="dialling", daemon=True).start()

    def result(self) -> Connection | None:
        """None until it is made. Raises what making it did."""
        return self._made.result() if self._made.done() else None

    def close(self) -> None:
        """Close the connection, now or as soon as it is made."""
        if not self._made.done():
            self._made.add_done_callback(_discard)
        else:
            _discard(self._made)

    def _run(self, dial: Callable[[], Connection]) -> None:
        try:
            self._made.set_result(dial())
        except Exception as error:
            self._made.set_exception(error)


def _discard(made: Future[Connection]) -> None:
    if made.exception() is None:
        made.result().close()
