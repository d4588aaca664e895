"""Shipped games are folders like a user's: the framework names none, and any can be deleted."""

import json
import re
import shutil

import pytest

from tests.support.commands import sheliak
from tests.support.matches import ROOT

PACKAGE = ROOT / "src/sheliak"
GAMES = {
    "shooter": ["elimination", "control"],
    "arena": ["arena"],
    "plaza": ["plaza"],
    "ninja": ["ninja", "ninja_boss"],
}


def test_no_framework_package_names_a_game():
    names = re.compile(
        r"shooter[:./]|\belimination\b|\barena\b|\bplaza\b|ninja|observatory|\bbase:\w",
        re.IGNORECASE,
    )
    files = [file for file in PACKAGE.rglob("*.py") if PACKAGE / "games" not in file.parents]
    assert len(files) > 100
    assert [file for file in files if names.search(file.read_text())] == []


def test_games_import_only_public_names():
    public = set((ROOT / "tests/public_names.txt").read_text().splitlines())
    imports = re.compile(r"^from (sheliak[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
    used = {
        f"python {module}.{name}"
        for file in PACKAGE.glob("games/**/*.py")
        for module, names in imports.findall(file.read_text())
        for name in re.findall(r"\w+", names)
    }
    assert len(used) > 10 and sorted(used - public) == []


# A copy of the package compiles its kernels afresh.
@pytest.mark.slow
@pytest.mark.parametrize("deleted", ["shooter", "arena", "ninja"])
def test_deleting_a_games_folder_breaks_only_what_depends_on_it(deleted, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "sheliak", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.rmtree(tmp_path / "sheliak/games" / deleted)

    def run(*arguments, status=0):
        return sheliak(*arguments, status=status, env={"PYTHONPATH": str(tmp_path)}, cwd=tmp_path)

    listed = {row["experience"].partition(":")[0] for row in json.loads(run("list", "--json").out)}
    assert deleted not in listed and set(GAMES) - {deleted} <= listed
    kept = [name for game, names in GAMES.items() if game != deleted for name in names]
    for experience in ("front_end", *kept):
        assert json.loads(run("sim", experience, "--seconds", 10, "--json").out)["ticks"] == 300
    assert GAMES[deleted][0] in run("sim", GAMES[deleted][0], status=2).err
    if deleted == "shooter":
        refusal = run("sim", "instagib", "--content", ROOT / "examples/instagib", status=2).err
        assert "feature.toml:3:" in refusal and "shooter" in refusal
