"""Calls into users' listeners, whose exceptions must not leave a change half made."""

import logging
from typing import TypeVar

from ..core import Signal, TagCounter

log = logging.getLogger("sheliak.abilities")

_T = TypeVar("_T")


def emit(signal: Signal[_T], value: _T) -> None:
    for listener in signal.listeners:
        if (call := listener.call) is not None:
            try:
                call(value)
            except Exception:
                log.exception("a listener failed on %s", value)


def count_tags(counter: TagCounter, tags: tuple[str, ...], by: int) -> None:
    for tag in tags:
        try:
            counter.add(tag, by)
        except Exception:
            log.exception("a listener to the tag %s failed", tag)
