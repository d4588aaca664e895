"""From an empty folder to a wheel. tests/test_install.py installs one."""

import base64
import csv
import hashlib
import json
import shlex
import shutil
import sys
import tomllib
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from sheliak.cli import new_names
from sheliak.cli.app import app
from sheliak.core import SheliakError
from tests.support.commands import sheliak
from tests.support.matches import ROOT


def run(*arguments, status=0):
    """In this process, which is quicker. Bad input raises."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def unpacked(wheel, folder):
    """The command of a wheel, without installing it."""
    zipfile.ZipFile(wheel).extractall(folder)
    (package,) = folder.glob("packed_*")
    return {"program": [sys.executable, "-m", package.name], "env": {"PYTHONPATH": str(folder)}}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The commands would leave their log handler behind, and start compilers.
    monkeypatch.setattr("sheliak.cli.opening.show_logs", lambda channels: None)
    monkeypatch.setattr("sheliak.cli.opening.compile_ahead", lambda *packages: None)


@pytest.fixture
def tiny(tmp_path):
    """A game of data alone, with no listing and no pyproject.toml."""
    files = {
        "feature.toml": 'format = 1\nname = "tiny"\ndependencies = ["base"]\n',
        "experiences/tiny.toml": 'extends = "base:experiences/front_end"\n',
    }
    return write(tmp_path / "tiny", files)


def test_a_new_game_plays_from_beside_it_and_inside_it(tmp_path, monkeypatch):
    assert "cd 'Café Wars'\n  sheliak play café_wars" in run("new", "Café Wars")
    game = tmp_path / "Café Wars"
    assert [path.name for path in tmp_path.iterdir()] == ["Café Wars"]
    rules = tomllib.loads((game / ".taplo.toml").read_text())["rule"]
    assert rules and all((game / rule["schema"]["path"]).exists() for rule in rules)
    summary = json.loads(run("sim", "café_wars", "--seconds", 15, "--json"))
    assert sum(summary["scores"].values()) > 0
    monkeypatch.chdir(game)
    assert json.loads(run("list", "--json"))[0]["title"] == "Café Wars"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["my_game", "class", "Star-Hill 2", "忍者"])
def test_the_printed_commands_work(name, tmp_path):
    lines = sheliak("new", name, cwd=tmp_path).out.splitlines()
    (_, folder), *commands = [shlex.split(line, comments=True) for line in lines if line[:1] == " "]
    assert [command[1] for command in commands] == ["play", "check", "test", "pack"]
    commands[0][1], commands[1] = "sim", [*commands[1], "--strict"]
    said = [sheliak(*command[1:], cwd=tmp_path / folder).out for command in commands]
    assert " wins: " in said[0] and "3 passed" in said[2]
    assert (tmp_path / folder / shlex.split(said[3].splitlines()[-2])[-1]).is_file()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Shooter", "is taken"),
        ("elimination", "is taken"),
        ("", "empty"),
        ("???", "cannot name a game"),
        ("a\nb", "cannot name a game"),
        ("x" * 49, "at most 48"),
        ("NUL", "Windows"),
        ("mine", "already exists"),
        ("mine/notes.txt", "already exists"),
        ("mine/notes.txt/game", "cannot be written"),
        ("tiny/inner", "cannot hold another"),
    ],
)
def test_new_refuses_and_touches_nothing(name, cause, tmp_path, tiny):
    write(tmp_path, {"mine/notes.txt": "mine"})
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(SheliakError, match=cause):
        run("new", name)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.slow
def test_new_fills_a_fresh_repository_and_keeps_what_is_there(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "fresh", {".git/HEAD": "x", ".gitignore": "mine"}))
    assert "cd " not in run("new", ".")
    assert (tmp_path / "fresh/.gitignore").read_text() == "mine"
    assert "in fresh: 0 errors" in run("check")


@given(st.text(max_size=20))
def test_any_name_is_refused_or_safe_everywhere(text):
    try:
        name = new_names.feature_name(text)
    except SheliakError:
        return
    package, title = new_names.package_name(name), new_names.title(text)
    assert package.isidentifier() and package.isascii() and package[-1].isalnum()
    assert tomllib.loads(f'a = "{name}"\nb = "{title}"') == {"a": name, "b": title}


def test_a_backup_or_a_broken_game_beside_it_changes_nothing(tiny, tmp_path):
    shutil.copytree(tiny, tmp_path / "tiny copy")
    write(tmp_path, {"broken/feature.toml": "?"})
    assert json.loads(run("sim", "tiny", "--seconds", 0, "--json"))["experience"].startswith("tiny")
    assert "Elimination" in run("list")


def test_a_packed_game_has_its_dependencies_and_none_of_the_litter(tiny, tmp_path):
    litter = ["tests/test_a.py", "__pycache__/a.pyc", ".git/HEAD", "art/a.blend1", "a.toml~"]
    litter += ["experiences/tiny.toml.bak", "env/pyvenv.cfg", "dist/old.whl"]
    manifest = 'format = 1\nname = "tiny"\ndependencies = ["kit", "shooter"]\n'
    write(tiny, dict.fromkeys([*litter, "art/a, é.png"], "") | {"feature.toml": manifest})
    project = '[project]\nname = "kit"\ndependencies = ["Sheliak>=0.1", "kit", "left-pad>=2"]'
    kit = {"feature.toml": 'format = 1\nname = "kit"', "pyproject.toml": project}
    write(tmp_path / "My Kit", kit)
    run("pack", tiny, "--out", "out")

    (wheel,) = tmp_path.glob("out/sheliak_tiny-0.1.0-py3-none-any.whl")
    archive, info = zipfile.ZipFile(wheel), "sheliak_tiny-0.1.0.dist-info"
    games = {name.partition("/sheliak/games/")[2] for name in archive.namelist()} - {""}
    assert {name.split("/")[0] for name in games} == {
        "__init__.py",
        "base",
        "shooter",
        "kit",
        "tiny",
    }
    assert {name[5:] for name in games if name.startswith("tiny/")} == {
        *("feature.toml", "experiences/tiny.toml", "art/a, é.png", "listings/packed_game.toml")
    }
    lines = archive.read(f"{info}/METADATA").decode().lower().splitlines()
    needs = [line.split()[1] for line in lines if line.startswith("requires-dist")]
    assert "left-pad>=2" in needs and not any(n.startswith(("sheliak", "kit")) for n in needs)
    *rows, _ = csv.reader(archive.read(f"{info}/RECORD").decode().splitlines())
    assert len(rows) == len(archive.namelist()) - 1
    for name, digest, _ in rows:
        real = hashlib.sha256(archive.read(name)).digest()
        assert base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=") == real

    listed = sheliak("list", "--json", **unpacked(wheel, tmp_path / "site"), cwd=tiny).out
    assert [row["title"] for row in json.loads(listed)] == ["Tiny"]


@pytest.mark.slow
def test_a_packed_games_command(tmp_path):
    run("pack", ROOT / "examples/instagib", "--out", ".", "--command", "zap")
    (wheel,) = tmp_path.glob("*.whl")
    first = wheel.read_bytes()
    run("pack", ROOT / "examples/instagib", "--out", ".", "--command", "zap")
    assert wheel.read_bytes() == first
    game = unpacked(wheel, tmp_path / "site")
    usage = sheliak("--help", **game).out
    assert "Usage: zap" in usage and "Instagib" in usage and " sim " in usage
    assert " pack " not in usage
    alone = sheliak("--seed", 3, **game)
    assert "no display" in alone.err and " wins: " in alone.out
    summary = json.loads(sheliak("sim", "--seed", 3, "--json", **game).out)
    assert summary == summary | json.loads(
        run("sim", "instagib", "--content", ROOT / "examples", "--seed", 3, "--json")
    ) | {"cpu_seconds": summary["cpu_seconds"]}
    assert "--set" in sheliak("sim", "--set", "nonsense", status=2, **game).err


def test_a_game_with_a_mistake_is_not_packed(tiny):
    write(tiny, {"effects/slow.toml": "\ndurration = 3"})
    assert "slow.toml:2: durration" in run("pack", tiny, status=1)
    assert not (tiny / "dist").exists()


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, ["--command", "pip"], "would replace another"),
        ({}, ["--command", "../up"], "--command"),
        ({"pyproject.toml": '[project]\nversion = "soon"'}, [], "pyproject.toml:2: version"),
        ({"pyproject.toml": '[project]\nname = "NumPy"'}, [], "that the game needs"),
        ({"pyproject.toml": "\n\n[project\n"}, [], "pyproject.toml:3"),
        ({"experiences/b.toml": 'extends = "tiny"'}, [], "say which to start"),
        (
            {
                "listings/a.toml": 'title = "A"\nexperience = "tiny"\npicture = "tests/a.png"',
                "tests/a.png": "",
            },
            [],
            "needs something that is not packed",
        ),
    ],
)
def test_pack_refuses(files, options, cause, tiny):
    with pytest.raises(SheliakError, match=cause):
        run("pack", write(tiny, files), *options)
    assert not (tiny / "dist").exists()


def test_pack_takes_nothing_from_outside_the_feature(tiny, tmp_path):
    (tiny / "notes.txt").symlink_to(write(tmp_path, {"private.txt": "mine"}) / "private.txt")
    with pytest.raises(SheliakError, match="leads out of its feature"):
        run("pack", tiny)
