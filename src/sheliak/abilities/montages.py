"""A montage as an ability sees it: something whose events and end can be awaited."""

from collections.abc import Callable, Generator
from typing import Any

from ..core import Closable, HandleGroup, Playback, Signal, Wait, tag_matches


class Playing:
    """`await` it for its end: True if it finished, False if it was interrupted."""

    __slots__ = ("_changed", "_links", "_on_event", "_playback", "_unheard", "closed", "finished")

    def __init__(self, playback: Playback | None, on_event: Callable[[str], object]) -> None:
        self.closed = playback is None or playback.closed
        self.finished = False
        self._playback = playback
        self._on_event = on_event
        self._unheard: list[str] = []
        self._changed: Signal[None] = Signal()
        self._links = HandleGroup()
        if playback is not None and not self.closed:
            self._links.add(playback.events.connect(self._hear))
            self._links.add(playback.ended.connect(self._end))

    def __await__(self) -> Generator[Wait[bool], bool, bool]:
        return self.wait_end().__await__()

    def wait_end(self) -> Wait[bool]:
        return self._wait(lambda: self.finished if self.closed else None)

    def wait_event(self, tag: str) -> Wait[bool]:
        """True at the event, even one that passed unawaited; False if the montage ends first."""

        def verdict() -> bool | None:
            for index, heard in enumerate(self._unheard):
                if tag_matches(heard, tag):
                    del self._unheard[index]
                    return True
            return False if self.closed else None

        return self._wait(verdict)

    def close(self) -> None:
        if self._playback is not None and not self.closed:
            self._playback.close()
            self._end(False)

    def _wait(self, verdict: Callable[[], bool | None]) -> Wait[bool]:
        def subscribe(resume: Callable[[bool], None]) -> Closable | None:
            def look(_: Any = None) -> bool:
                result = verdict()
                if result is not None:
                    resume(result)
                return result is not None

            return None if look() else self._changed.connect(look)

        return Wait(subscribe)

    def _hear(self, tag: str) -> None:
        # A looping montage sends its events for ever.
        del self._unheard[:-63]
        self._unheard.append(tag)
        self._on_event(tag)
        self._changed.emit(None)

    def _end(self, finished: bool) -> None:
        if not self.closed:
            self.closed, self.finished = True, finished
            self._links.close()
            self._changed.emit(None)
