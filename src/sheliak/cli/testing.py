"""`sheliak test`: checks a feature's files, then runs its tests with pytest."""

import os
import subprocess
import sys
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from sheliak.core import SheliakError

from . import options
from .opening import open_content

PASS_ON = {"ignore_unknown_options": True}
_PASSED, _FAILED, _NO_TESTS = 0, 1, 5
_TAKE_A_PATH_OR_NAME = frozenset(
    ("-k", "-m", "-c", "-p", "--basetemp", "--deselect", "--ignore", "--junitxml", "--rootdir")
)


def _target_in(arguments: list[str]) -> str | None:
    """The first path. After an option, only a word that names something counts as one."""
    if arguments and not arguments[0].startswith("-"):
        return arguments[0]
    for before, word in pairwise(arguments):
        if before not in _TAKE_A_PATH_OR_NAME and os.path.exists(word.partition("::")[0]):
            return word
    return None


@contextmanager
def _settings_for(path: Path) -> Iterator[list[str]]:
    """pytest refuses a pyproject.toml that starts with a BOM, so it is given a copy without."""
    path = path.resolve()
    files = (folder / "pyproject.toml" for folder in (path, *path.parents))
    file = next((file for file in files if os.path.isfile(file) and os.access(file, os.R_OK)), None)
    if file is None or not (text := file.read_bytes()).startswith(BOM_UTF8):
        yield []
        return
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, file.name)
        copy.write_bytes(text.removeprefix(BOM_UTF8))
        yield ["-c", str(copy), f"--rootdir={file.parent}", f"--confcutdir={file.parent}"]


def run_tests(
    context: typer.Context,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH] [PYTEST OPTIONS]",
            help="A feature, a folder or a test file; by default, this folder.",
        ),
    ] = None,
    content: options.Content = None,
    sets: options.Overrides = None,
    log: options.Logs = None,
) -> None:
    """Run a game's scenario tests. Other options, such as -k NAME, go to pytest."""
    from sheliak.content import Role
    from sheliak.lab.surroundings import features_around

    arguments = list(arguments or ())
    if (target := _target_in(arguments)) is None:
        arguments.append(target := os.curdir)
    path = Path(target.partition("::")[0])
    if not path.exists():
        raise SheliakError(f"{path}: there is no such file or folder")

    own = features_around(path)
    catalog = open_content(context, [*own, *(content or ())], sets, log, runs=False)
    names = [name for name, feature in catalog.features.items() if feature.folder in own]
    catalog.check(names, Role.BOTH)

    outer = context.parent.params if context.parent else {}
    shared = (("content", "content", content), ("set", "sets", sets), ("log", "log", log))
    passed = [
        f"--sheliak-{option}={value}"
        for option, key, values in shared
        for value in (*(outer.get(key) or ()), *(values or ()))
    ]
    pytest = [sys.executable, "-m", "pytest", "-p", "pytest_sheliak"]
    with _settings_for(path) as settings:
        status = subprocess.run([*pytest, *settings, *passed, *arguments], check=False).returncode
    if status == _NO_TESTS:
        raise SheliakError(f"{path}: no test was found; they are test_* functions in test_*.py")
    raise typer.Exit(status if status in (_PASSED, _FAILED) else 2)
