"""`sheliak new`: copies a small game out of `new_template`, under the user's name for it."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from sheliak.core import SheliakError

from . import new_names
from .terminal import quoted_for_shell, say, table

TEMPLATE = Path(__file__).with_name("new_template")


def new(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The folder to make, which names the game.")
    ],
) -> None:
    """Start a game of your own: a small one that plays at once."""
    if not name.strip():
        raise SheliakError("the name is empty; try: sheliak new my_game")
    folder = Path(os.path.abspath(os.path.expanduser(name)))
    feature = new_names.feature_name(folder.name)
    try:
        _refuse_taken_name(feature)
        _create(folder, feature)
    except OSError as error:
        raise SheliakError(f"{folder}: cannot be written: {error.strerror}") from None
    steps = [
        (f"  sheliak play {feature}", "# against bots; a click shoves"),
        ("  sheliak check", "# finds mistakes without playing"),
        ("  sheliak test", "# runs tests/"),
        ("  sheliak pack .", "# builds one file that a friend can install"),
    ]
    say(f"Made {new_names.title(folder.name)} in {folder}. Its README says what to change. Next:\n")
    if folder != Path.cwd():
        say(f"  cd {quoted_for_shell(folder)}")
    say(table(steps))


def _refuse_taken_name(name: str) -> None:
    """`sheliak play NAME` has to mean the new game."""
    from sheliak.match import open_catalog

    for other in open_catalog().features.values():
        if name == other.name or f"experiences/{name}" in other.files.paths:
            raise SheliakError(
                f"the name {name!r} is taken by the feature in {other.folder}; "
                f"choose another, such as my_{name}"
            )


def _create(folder: Path, feature: str) -> None:
    """An empty folder will do, and so will one with only hidden things such as `.git`."""
    if os.path.lexists(folder) and (
        not folder.is_dir() or any(not entry.startswith(".") for entry in os.listdir(folder))
    ):
        raise SheliakError(f"{folder} already exists, and is left as it is; choose another name")
    if outer := next((up for up in folder.parents if (up / "feature.toml").exists()), None):
        raise SheliakError(f"{outer} is a game already, and cannot hold another; go up a folder")
    existed = folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Built aside, so that a failure leaves no half of a game.
    with tempfile.TemporaryDirectory(prefix=".", dir=folder if existed else folder.parent) as aside:
        draft = Path(aside, feature)
        _copy_template(draft, feature, new_names.title(folder.name))
        _add_schemas(draft)
        if not existed:
            draft.rename(folder)
            return
        for entry in sorted(draft.iterdir()):
            if not os.path.lexists(folder / entry.name):
                shutil.move(entry, folder)


def _copy_template(folder: Path, feature: str, title: str) -> None:
    words = {"my_game": feature, "My Game": title, "PACKAGE": new_names.package_name(feature)}

    def renamed(text: str) -> str:
        return re.sub("|".join(words), lambda found: words[found[0]], text)

    for source in sorted(TEMPLATE.rglob("*")):
        if source.suffix in (".toml", ".py", ".in"):
            # `.in` hides a file from the tools that read Sheliak's own source.
            path = source.relative_to(TEMPLATE).as_posix().removesuffix(".in")
            target = folder / (".gitignore" if path == "gitignore" else renamed(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(renamed(source.read_text("utf-8")), "utf-8")


def _add_schemas(folder: Path) -> None:
    from sheliak.match import open_catalog

    from .schema import write_schemas

    write_schemas(open_catalog(folder), folder)
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)
