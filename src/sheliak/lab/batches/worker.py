"""A worker process: a request comes as a line on its input, and the answer goes to its output."""

import gc
import os
import sys
import threading
from queue import SimpleQueue


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A feature may read and print, without spoiling the lines.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for line in requests:
            waiting.put(line)
        # The batch has gone, perhaps killed. Even a match that is stuck must not outlive it.
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    gc.set_threshold(20_000)
    from sheliak.core.pages import gather_pages

    from .playing import Runner

    runner = Runner(on_loaded=gather_pages)
    while True:
        answer = runner.answer(waiting.get())
        sys.stdout.flush()
        try:
            answers.write(answer + b"\n")
            answers.flush()
        except OSError:
            os._exit(0)


if __name__ == "__main__":
    main()
