"""The command of a packed game: Sheliak's own, bound to one game and without the makers' tools."""

import sys
from typing import TYPE_CHECKING, Any

import typer

from .app import app, guarded
from .terminal import warn

if TYPE_CHECKING:
    from sheliak.content import Catalog

_FOR_PLAYERS = ("play", "sim", "shot", "list", "serve", "replay")


def run(name: str, title: str, experience: str, overrides: list[str]) -> None:
    def open_game(content: list[Any], sets: list[str]) -> "Catalog":
        """Whatever else is installed, or lies in the current folder, is no part of this game."""
        from sheliak.match.catalog import SHIPPED, open_catalog

        return open_catalog([SHIPPED, *content], [*overrides, *sets], search=False)

    group: Any = typer.main.get_command(app)
    group.commands = {key: one for key, one in group.commands.items() if key in _FOR_PLAYERS}
    group.help = f"{title}. With no command, plays it; with no display, runs a bot match here."
    for command in group.commands.values():
        for parameter in command.params:
            if parameter.name == "experience":
                parameter.required, parameter.default = False, experience
                parameter.metavar, parameter.help = "EXPERIENCE", "By default, this game."
                parameter.show_default = False
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and not _has_command(arguments)):
        arguments = [_default_command(title), *arguments]
    with guarded():
        group(arguments, prog_name=name, obj=open_game)


def _has_command(arguments: list[str]) -> bool:
    return any(argument in (*_FOR_PLAYERS, "--help") for argument in arguments)


def _default_command(title: str) -> str:
    from sheliak.client import has_display

    if has_display():
        return "play"
    warn(f"There is no display, so bots will play {title} here in the terminal.\n")
    return "sim"
