"""Holds scripts back from starting until what is being spawned is whole."""

import logging
from collections.abc import Callable

from sheliak.core import Handle

log = logging.getLogger("sheliak.actors")


class Starts:
    """Inside `with`, calls wait. They run as the outermost `with` ends."""

    def __init__(self) -> None:
        self._waiting: list[Callable[[], object]] = []
        self._depth = 0

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        while self._waiting and not self._depth:
            _guarded(self._waiting.pop(0))

    def hold(self) -> Handle:
        self.__enter__()
        return Handle(self.__exit__)

    def add(self, call: Callable[[], object]) -> None:
        with self:
            self._waiting.append(call)


def _guarded(call: Callable[[], object]) -> None:
    try:
        call()
    except Exception:
        log.exception("%s failed to start", getattr(call, "__self__", call))
