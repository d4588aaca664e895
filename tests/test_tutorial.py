"""Follows docs/tutorial.md as a reader would, and plays the game that it ends with."""

import ast
import re
import shlex
import shutil
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import sheliak as front_door
from sheliak import Match
from sheliak.cli.new import new
from sheliak.lab import Scenario
from sheliak.match import HudModel, Replica, open_catalog
from sheliak.net import Link
from tests.support.commands import sheliak

ROOT = Path(__file__).parents[1]
GAME = "capture_the_flag"
EXAMPLE = ROOT / "examples" / GAME
BLOCK = re.compile(r"^(`{3,})(\w+)\n(.*?)^\1\n", re.DOTALL | re.MULTILINE)
BLUE_FLAG, ORANGE_FLAG = (0, -27, 0), (0, 27, 0)


def follow_the_page(folder, run):
    """Writes its files, and gives each `sheliak` command to `run`. Returns the game's folder."""
    for _, language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text("utf-8")):
        if language != "sh":
            heading, _, body = text.partition("\n")
            name, _, add = heading.removeprefix("# ").partition(": ")
            path = folder / name
            path.parent.mkdir(exist_ok=True)
            if add:
                gap = "\n\n" if language == "python" else "\n" * body.startswith("[")
                body = path.read_text("utf-8") + gap + body
            path.write_text(body, "utf-8")
            continue
        for program, *arguments in map(shlex.split, text.splitlines()):
            if program == "cd":
                folder /= arguments[0]
            elif program == "rm":
                for name in arguments[1:]:
                    shutil.rmtree(folder / name)
            else:
                assert program == "sheliak"
                run(arguments, folder)
    return folder


def files_of(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path.as_posix(): (folder / path).read_text("utf-8")
        for path in paths
        if not any(part.startswith((".", "__")) or part == "dist" for part in path.parts)
    }


@cache
def catalog():
    return open_catalog(EXAMPLE)


def test_the_pages_files_are_the_example(tmp_path):
    def run(arguments, folder):
        if arguments[0] == "new":
            new(str(folder / arguments[1]))

    assert files_of(follow_the_page(tmp_path, run)) == files_of(EXAMPLE)


@pytest.mark.slow
def test_every_command_works_and_every_step_plays(tmp_path):
    ran = Counter()

    def run(arguments, folder):
        ran[arguments[0]] += 1
        if arguments[0] == "play":
            # The same match and drawing, with nobody at the keys.
            picture = tmp_path / f"step {ran['play']}.png"
            arguments = ["shot", arguments[1], "--after", "8", "--out", picture]
        assert not re.search("error|warning", sheliak(*arguments, cwd=folder).err, re.IGNORECASE)

    folder = follow_the_page(tmp_path, run)
    assert files_of(folder) == files_of(EXAMPLE)
    assert len(list(tmp_path.glob("step *.png"))) == ran["play"] >= 6
    assert ran["test"] and list(folder.glob("dist/*.whl"))


def test_it_is_at_most_100_lines_of_python_from_the_front_door():
    sources = [text for name, text in files_of(EXAMPLE).items() if name.endswith(".py")]
    assert sum(len(text.splitlines()) for text in sources) <= 100
    assert max(len(line) for text in sources for line in text.splitlines()) <= 100
    for node in (node for text in sources for node in ast.walk(ast.parse(text))):
        assert not isinstance(node, ast.Import)
        if isinstance(node, ast.ImportFrom):
            assert node.module == "sheliak"
            assert {name.name for name in node.names} <= set(front_door.__all__)
        assert not getattr(node, "attr", "").startswith("_")


def test_a_capture_needs_ones_own_flag_at_home_and_a_viewer_sees_it_all():
    with (
        Scenario(GAME, catalog=catalog(), phase="Game.Playing") as game,
        Replica(catalog(), GAME) as replica,
    ):
        ada = game.add_player("Ada", at=ORANGE_FLAG, team=1)
        bob = game.add_player("Bob", at=BLUE_FLAG, team=2)
        game.run(0.3)
        game.place(bob, (0, -10, 0))
        game.place(ada, BLUE_FLAG)
        game.run(1)
        game.expect("Flag.Taken", times=2)
        game.expect_no("Score")

        link, hud = Link(game, replica, bob), HudModel(replica)

        def flags():
            for _ in range(8):
                link.tick()
            return {row.get("team"): row.get("Flag.state") for row in hud.get("actors.Flag")}

        assert flags() == {1: "taken", 2: "taken"}
        game.kill(bob)
        assert flags() == {1: "dropped", 2: "taken"}
        seen = replica.game.actors("flag", team=1)[0]
        assert seen.position == pytest.approx((0, -10, 0), abs=0.1)
        game.place(ada, seen.position)
        assert flags() == {1: "home", 2: "taken"}
        game.place(ada, BLUE_FLAG)
        assert flags() == {1: "home", 2: "home"}
        assert (hud.get("team.other.score"), hud.get("match.banner")) == (1, "Ada scores")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 11))
def test_bots_capture_until_the_target_or_the_time_limit(seed):
    with Match(GAME, seed=seed, catalog=catalog()) as match:
        heard = Counter()
        match.listen("Flag", lambda message: heard.update([message.event]), descendants=True)
        match.run(1000)
        assert match.finished and (max(match.scores.values()) == 3 or match.time > 900)
        assert heard["Flag.Captured"] >= 3 and heard["Flag.Dropped"]
