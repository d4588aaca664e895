"""`sheliak serve`: a dedicated server."""

import ipaddress
import json
import logging
import os
import secrets
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from . import options
from .opening import open_content
from .replay import recording_to
from .terminal import say

if TYPE_CHECKING:
    from sheliak.net import Server

USUAL_PORT = 7777


def serve(
    context: typer.Context,
    experience: options.Experience,
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on; 0.0.0.0 is all of them.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="A UDP port; 0 takes a free one.")
    ] = USUAL_PORT,
    map_: options.Map = None,
    bots: options.Bots = None,
    skill: options.Skill = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default, a new one.")] = None,
    password_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its first line is needed to join.")
    ] = None,
    max_clients: Annotated[
        int, typer.Option(metavar="N", min=1, max=128, help="How many may be connected.")
    ] = 32,
    wait_for: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Start a match only once this many have loaded."),
    ] = None,
    record: options.Record = None,
    saves: options.Saves = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the address, as JSON.")
    ] = False,
    parent_stdin: Annotated[
        bool, typer.Option("--parent-stdin", help="Stop when standard input closes.")
    ] = False,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Host matches for others to join, with no window."""
    stop, out = threading.Event(), sys.stdout
    with ExitStack() as stack:
        # Until the server runs there is nobody to tell, so a signal may end the load at once.
        stack.enter_context(_on_signals(lambda: sys.exit(0)))
        from sheliak.net import Server, read_password

        password = None if password_file is None else read_password(password_file)
        catalog = open_content(context, content, sets, log)
        logging.getLogger("sheliak.server").setLevel(logging.INFO)
        stack.enter_context(redirect_stdout(sys.stderr) if as_json else nullcontext())
        server = stack.enter_context(
            Server(
                experience,
                catalog=catalog,
                map=map_,
                bots=bots,
                skill=None if skill is None else [name.strip() for name in skill.split(",")],
                seed=secrets.randbelow(2**31) if seed is None else seed,
                saves=saves,
                host=host,
                port=port,
                password=password,
                max_clients=max_clients,
                wait_for=wait_for,
                on_match=recording_to(record),
            )
        )
        stack.enter_context(_on_signals(stop.set))
        if parent_stdin:
            threading.Thread(target=_set_at_end_of_input, args=(stop,), daemon=True).start()
        if as_json:
            fields = {"address": server.address, "port": server.port}
            say(json.dumps({**fields, "fingerprint": server.fingerprint}), out)
        else:
            line = _join_line(server.address, password_file, content or [], sets or [])
            _announce(server, host, line, out)
        server.run(stop)
    if not as_json:
        with suppress(BrokenPipeError):
            say("The server has stopped.")


def _join_line(
    address: str, password_file: Path | None, content: list[Path], sets: list[str]
) -> str:
    words = ["sheliak", "play", "--connect", address]
    words += [] if password_file is None else ["--password-file", str(password_file)]
    words += [word for folder in content for word in ("--content", str(folder))]
    words += [word for text in sets for word in ("--set", text)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _announce(server: "Server", host: str, line: str, out: TextIO) -> None:
    say(f"Serving {server.match.experience_id}. To join:\n\n  {line}\n", out)
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        if address.is_loopback:
            say("Only this machine can join. `--host 0.0.0.0` lets others in.", out)
        elif address.is_unspecified:
            say("Others put this machine's address in place of the host in that line.", out)
    say("Ctrl+C stops it.", out)


@contextmanager
def _on_signals(call: Callable[[], object]) -> Iterator[None]:
    kinds = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(kind, lambda *_: call()) for kind in kinds]
    try:
        yield
    finally:
        for kind, handler in zip(kinds, before, strict=True):
            signal.signal(kind, handler)


def _set_at_end_of_input(stop: threading.Event) -> None:
    # Not through `sys.stdin`, whose lock would be held as Python exits.
    with suppress(OSError):
        while os.read(0, 4096):
            pass
    stop.set()
