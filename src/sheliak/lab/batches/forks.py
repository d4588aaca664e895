"""Workers that start as copies of the batch's process, and so import and load nothing again."""

import logging
import os
import signal
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from typing import NoReturn

from . import worker

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def can_fork() -> bool:
    """No thread survives a fork, a library's own included, and Rapier would wait for its pool."""
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


class Fork:
    """As much of a `Popen` as a worker needs. The copy lets go of the `private` descriptors."""

    def __init__(self, private: Iterable[int]) -> None:
        (requests, asking), (hearing, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(asking, "wb"), os.fdopen(hearing, "rb")
        self._code: int | None = None
        try:
            sys.stdout.flush()
            sys.stderr.flush()
            self._pid = os.fork()
            if not self._pid:
                _work(requests, answers, (*private, asking, hearing))
        finally:
            os.close(requests)
            os.close(answers)

    def kill(self) -> None:
        if self._code is None:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        if self._code is None:
            self._code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._code

    def close(self) -> None:
        self.kill()
        self.wait()
        self.stdin.close()
        self.stdout.close()


def _work(requests: int, answers: int, private: Iterable[int]) -> NoReturn:
    try:
        # Ctrl-C is for the batch alone, which then ends its workers.
        os.setsid()
        nothing = os.open(os.devnull, os.O_RDWR)
        # Closing them would free numbers that the batch's file objects still hold.
        for descriptor in private:
            os.dup2(nothing, descriptor)
        os.dup2(requests, 0)
        os.dup2(answers, 1)
        for descriptor in (nothing, requests, answers):
            os.close(descriptor)
        os.environ.update(ONE_THREAD | dict(os.environ))
        logging.getLogger("sheliak").handlers.clear()
        worker.main()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)
