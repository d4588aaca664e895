"""The process of a server that a window hosts.

It reads an `Order` from standard input, so that a password is in no file and no list of processes.
It writes its `News` as lines of JSON, and ends when its input closes, however the window ended.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import BinaryIO

import msgspec

from sheliak.core import SheliakError

_USUAL_PORT = 7777
_GOODBYE_SECONDS = 2.0


class Order(msgspec.Struct, frozen=True):
    features: list[str]
    overrides: list[str]
    experience: str
    map: str | None = None
    bots: int | None = None
    skill: str | None = None
    saves: str | None = None
    password: str | None = None
    public: bool = False
    """Whether other computers may join."""


class News(msgspec.Struct, frozen=True):
    port: int = 0
    fingerprint: str = ""
    error: str = ""


def _serve(order: Order, out: BinaryIO, serving: threading.Event, stop: threading.Event) -> None:
    from sheliak.match import open_catalog
    from sheliak.net import Server
    from sheliak.net.transport import TransportError

    start = partial(
        Server,
        order.experience,
        catalog=open_catalog(order.features, order.overrides, search=False),
        map=order.map,
        bots=order.bots,
        skill=order.skill,
        seed=int.from_bytes(os.urandom(3)),
        saves=order.saves,
        password=order.password,
        host="0.0.0.0" if order.public else "127.0.0.1",
        wait_for=1,
    )
    try:
        # A firewall is opened for one port, so the usual one comes first.
        server = start(port=_USUAL_PORT if order.public else 0)
    except TransportError:
        server = start(port=0)
    with server:
        serving.set()
        _tell(out, News(server.port, server.fingerprint))
        server.run(stop)


def _tell(out: BinaryIO, news: News) -> None:
    with suppress(OSError):
        out.write(msgspec.json.encode(news) + b"\n")


def _end_with_input(serving: threading.Event, stop: threading.Event) -> None:
    with suppress(OSError):
        while os.read(0, 4096):
            pass
    stop.set()
    # The clients are told, unless the server is still loading or is stuck in a game's code.
    threading.Event().wait(_GOODBYE_SECONDS if serving.is_set() else 0)
    os._exit(0)


def main() -> None:
    # Ctrl+C in the terminal reaches both processes, and is the window's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not (line := sys.stdin.buffer.readline()):
        return
    serving, stop = threading.Event(), threading.Event()
    threading.Thread(target=_end_with_input, args=(serving, stop), daemon=True).start()
    with open(os.dup(1), "wb", buffering=0) as out:
        # A feature's own prints must not be taken for news.
        os.dup2(2, 1)
        try:
            _serve(msgspec.json.decode(line, type=Order), out, serving, stop)
        except SheliakError as error:
            _tell(out, News(error=str(error)))


if __name__ == "__main__":
    main()
