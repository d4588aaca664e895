"""Shares matches among workers, and replaces those that die or hang."""

import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from math import inf
from queue import Empty, SimpleQueue
from typing import Protocol

import msgspec

from sheliak.core import SheliakError

from .records import Answer, Job, Outcome

ATTEMPTS = 3
"""A worker may be killed through no fault of its match, which is then played again."""
_POLL_SECONDS = 0.1


class WorkerLost(Exception):
    """It has died. The message says how."""


class Worker(Protocol):
    """A new one has already been sent its setup, and owes the answer."""

    def ask(self, request: bytes) -> None: ...
    def poll(self, seconds: float) -> bytes | None: ...
    def close(self) -> None: ...


class Pool:
    """A thread minds each worker. Only the caller's thread sees outcomes, and each only once."""

    def __init__(self, hire: Callable[[], Worker], size: int, timeout: float) -> None:
        self._hire, self._size, self._timeout = hire, size, timeout
        self._jobs: SimpleQueue[tuple[Job, int]] = SimpleQueue()
        self._results: SimpleQueue[Outcome | Exception] = SimpleQueue()
        self._stopping = threading.Event()

    def play(self, jobs: Iterable[Job]) -> Generator[Outcome, None, None]:
        for job in jobs:
            self._jobs.put((job, 1))
        owed = self._jobs.qsize()
        threads = [threading.Thread(target=self._mind, daemon=True) for _ in range(self._size)]
        for thread in threads:
            thread.start()
        try:
            while owed:
                # Without a timeout, Windows would not hear Ctrl-C.
                with suppress(Empty):
                    result = self._results.get(timeout=0.5)
                    if isinstance(result, Exception):
                        raise result
                    owed -= 1
                    yield result
        finally:
            self._stopping.set()
            for thread in threads:
                thread.join()

    def _mind(self) -> None:
        false_starts = 0
        try:
            while not self._stopping.is_set():
                with closing(self._hire()) as worker:
                    try:
                        self._wait(worker, inf)
                    except WorkerLost as lost:
                        if (false_starts := false_starts + 1) == ATTEMPTS:
                            raise SheliakError(f"the batch cannot start: {lost}") from None
                        continue
                    false_starts = 0
                    self._feed(worker)
        except OSError as error:
            self._results.put(SheliakError(f"a worker cannot start: {error.strerror}"))
        except Exception as error:
            self._results.put(error)

    def _feed(self, worker: Worker) -> None:
        """Returns when the worker is of no more use."""
        while not self._stopping.is_set():
            try:
                job, attempt = self._jobs.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            try:
                worker.ask(msgspec.json.encode(job))
                answer = self._wait(worker, self._timeout)
            except WorkerLost as lost:
                if attempt < ATTEMPTS:
                    self._jobs.put((job, attempt + 1))
                else:
                    self._results.put(Outcome(job.number, "crashed", f"{lost}, {ATTEMPTS} times"))
                return
            if answer is None or answer.outcome is None:
                cause = f"it was still running after --timeout, {self._timeout:g} s"
                self._results.put(Outcome(job.number, "hung", cause))
                return
            self._results.put(answer.outcome)

    def _wait(self, worker: Worker, seconds: float) -> Answer | None:
        """Counts polls and reads no clock, so that time spent suspended is not held against it."""
        while seconds > 0 and not self._stopping.is_set():
            if (line := worker.poll(_POLL_SECONDS)) is not None:
                answer = msgspec.json.decode(line, type=Answer)
                if answer.refusal:
                    raise SheliakError(answer.refusal)
                return answer
            seconds -= _POLL_SECONDS
        return None
