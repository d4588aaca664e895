"""Workers on this machine, each a process."""

import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

import msgspec

from .forks import ONE_THREAD, Fork, can_fork
from .pool import Worker, WorkerLost
from .records import Setup


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_workers(setup: Setup, forks: int, journal: int) -> Iterator[Callable[[], Worker]]:
    """Gives a way to hire a worker. The first `forks` are copies of this process, if that is safe.

    Any others are new interpreters, since by then there are threads. `journal` is the descriptor
    that locks the batch's folder.
    """
    waiting: deque[Fork] = deque()

    def hire() -> Worker:
        try:
            process: Fork | subprocess.Popen[bytes] = waiting.popleft()
        except IndexError:
            process = _new_interpreter()
        return ProcessWorker(process, setup)

    try:
        private = [journal]
        with suppress(OSError):
            for _ in range(forks if can_fork() else 0):
                waiting.append(fork := Fork(private))
                # A worker ends with the batch only if no other holds its input open.
                private += (fork.stdin.fileno(), fork.stdout.fileno())
        yield hire
    finally:
        for fork in waiting:
            fork.close()


def _new_interpreter() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        # Ctrl-C is for the batch alone, which then ends its workers.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


class ProcessWorker:
    def __init__(self, process: "Fork | subprocess.Popen[bytes]", setup: Setup) -> None:
        self._process = process
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask(msgspec.json.encode(setup))

    def ask(self, request: bytes) -> None:
        assert self._process.stdin is not None
        # If it has died, `poll` says so.
        with suppress(OSError):
            self._process.stdin.write(request + b"\n")
            self._process.stdin.flush()

    def poll(self, seconds: float) -> bytes | None:
        try:
            line = self._answers.get(timeout=seconds)
        except Empty:
            return None
        if line.endswith(b"\n"):
            return line
        self._process.kill()
        code = self._process.wait()
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        raise WorkerLost(f"its worker died ({how})")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                self._answers.put(line)
        self._answers.put(b"")
