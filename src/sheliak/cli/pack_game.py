"""Lays out a packed game.

The wheel holds one package. Inside it is a private copy of Sheliak, whose shipped games are this
game and what it depends on. So pip is never asked for a package called `sheliak`, and games made
with different versions can share an environment.
"""

import json
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from sheliak.content import Catalog, ContentError, Library, Listing, ListingFeed, Role
from sheliak.core import SheliakError
from sheliak.match import open_catalog
from sheliak.match.catalog import SHIPPED

from .new_names import ascii_name, title
from .pack_files import files_of
from .pack_project import read_project, requirements_of, sheliaks_licence
from .pack_wheel import write_wheel

_FRONT_END = "front_end"
_TAKEN_COMMANDS = re.compile(r"sheliak|activate|deactivate|numba|f2py|pytest|(python|pip)[\d.w]*")
_LAUNCHER = '''\
"""Starts the game, with the copy of Sheliak that is packed beside this file."""

import os
import sys


def main():
    engine = os.path.join(os.path.dirname(os.path.abspath(__file__)), "engine")
    sys.path.insert(0, engine)
    # Sheliak's child processes must find the same copy.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [engine, os.getenv("PYTHONPATH")]))
    from sheliak.cli.packed import run

    run({arguments})
'''


def own_features(catalog: Catalog, name: str) -> list[str]:
    """This feature, and those that it depends on which are not shipped."""
    try:
        names = catalog.with_dependencies([name])
    except ContentError:
        return [name]  # Checking it reports the cause.
    return [n for n in names if n == name or SHIPPED not in catalog.features[n].folder.parents]


def command_for(feature: str, chosen: str | None) -> str:
    command = ascii_name(feature) if chosen is None else chosen
    if not re.fullmatch(r"\w[\w-]{0,63}", command, re.ASCII):
        raise SheliakError(f"--command: use up to 64 of a-z, 0-9, _ and -, not {command!r}")
    if _TAKEN_COMMANDS.fullmatch(command.lower()):
        raise SheliakError(f"the command {command!r} would replace another; give --command NAME")
    return command


def build_wheel(
    catalog: Catalog,
    name: str,
    out: Path,
    *,
    command: str,
    experience: str | None,
    overrides: list[str],
) -> Path:
    front_end = catalog.resolve(_FRONT_END, "experiences")
    names = catalog.with_dependencies([front_end.partition(":")[0], name])
    own = own_features(catalog, name)
    games: dict[str, Path | str] = {
        f"{ascii_name(feature)}/{path}": file
        for feature in names
        for path, file in files_of(catalog.features[feature].folder).items()
    }
    started, listing = _what_starts(catalog, name, experience)
    shown = listing.title if listing else title(name)
    if listing is None:
        text = f"title = {_toml(shown)}\nexperience = {_toml(started)}\n"
        games[f"{ascii_name(name)}/listings/packed_game.toml"] = text
    # Its menu bears its own name, and offers none of the games that it is built on.
    others = [one for one in catalog.ids("listings") if one.partition(":")[0] in {*names} - {name}]
    overrides = [
        f"{front_end}.title={_toml(shown)}",
        f"{catalog.resolve(_FRONT_END, 'listings')}.title={_toml(shown)}",
        *(f"{other}.hidden=true" for other in others),
        *overrides,
    ]
    _check_copy(games, own, overrides)

    project = read_project(catalog.features[name])
    project = replace(project, description=project.description or shown)
    projects = [project, *(read_project(catalog.features[n]) for n in own if n != name)]
    requirements = requirements_of(projects, fbx=any(p.lower().endswith(".fbx") for p in games))
    package = f"packed_{project.name.replace('-', '_')}"
    arguments = ", ".join(map(ascii, (command, shown, started, overrides)))
    engine = {
        path: file
        for path, file in files_of(SHIPPED.parent).items()
        if not path.startswith(("games/", "cli/new_template/")) or path == "games/__init__.py"
    }
    files = {
        f"{package}/__init__.py": _LAUNCHER.format(arguments=arguments),
        f"{package}/__main__.py": "from . import main\n\nmain()\n",
        f"{package}/engine/LICENSE": sheliaks_licence(),
        **{f"{package}/engine/sheliak/{path}": file for path, file in engine.items()},
        **{f"{package}/engine/sheliak/games/{path}": file for path, file in games.items()},
    }
    return write_wheel(out, project, requirements, {command: f"{package}:main"}, files)


def _what_starts(catalog: Catalog, name: str, chosen: str | None) -> tuple[str, Listing | None]:
    listings = [x for x in ListingFeed(Library(catalog)).finish() if x.id.startswith(f"{name}:")]
    own = [one for one in catalog.ids("experiences") if one.startswith(f"{name}:")]
    if chosen is not None:
        started = catalog.resolve(chosen if ":" in chosen else f"{name}:{chosen}", "experiences")
        if started.partition(":")[0] not in catalog.with_dependencies([name]):
            raise SheliakError(f"--experience: {name} does not depend on the feature of {started}")
    elif listings or len(own) == 1:
        started = listings[0].experience.id if listings else own[0]
    elif own:
        raise SheliakError(f"say which to start with --experience: {', '.join(own)}")
    else:
        raise SheliakError(f"the feature {name} has nothing to play: it needs an experience")
    return started, next((one for one in listings if one.experience.id == started), None)


def _check_copy(games: dict[str, Path | str], own: list[str], overrides: list[str]) -> None:
    """What was left out must not be something that the game needs."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for path, source in games.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(source, str):
                (root / path).write_text(source, "utf-8")
            else:
                shutil.copyfile(source, root / path)
        try:
            open_catalog(root, overrides, search=False).check(own, Role.BOTH)
        except ContentError as error:
            problems = str(error).replace(str(root / "x")[:-1], "")
            raise SheliakError(
                f"{problems}\nThe game needs something that is not packed. Tests, builds, backups, "
                "hidden files and other features are left out."
            ) from None


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
