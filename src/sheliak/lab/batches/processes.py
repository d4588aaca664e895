"""Workers on this machine. Each is a new interpreter: Rapier and threads do not survive a fork."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

import msgspec

from .pool import WorkerLost
from .records import Setup

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ProcessWorker:
    def __init__(self, setup: Setup) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the batch alone, which then ends its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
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
