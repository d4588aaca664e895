"""The options with which `play` joins a server."""

from pathlib import Path
from typing import Annotated

import typer

from sheliak.core import SheliakError

Connect = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT[#FINGERPRINT]", help="Join the server of this join line."),
]
PasswordFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Its first line is the server's password.")
]
Name = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="By default, the one in the settings.")
]

_FOR_LOCAL_PLAY = ("experience", "bots", "skill", "seed", "latency", "players", "saves", "record")


def checked_password(context: typer.Context, connect: str | None, file: Path | None) -> str | None:
    """Refuses options that do not go together, and reads the file."""
    from sheliak.net import read_password

    if connect is None and file is not None:
        raise SheliakError("--password-file is for joining a server: give --connect too")
    for name in _FOR_LOCAL_PLAY if connect is not None else ():
        source = context.get_parameter_source(name)
        if source is not None and source.name != "DEFAULT":
            option = "an experience" if name == "experience" else f"--{name}"
            raise SheliakError(f"{option} cannot go with --connect: the server runs the match")
    return None if file is None else read_password(file)
