import json
import logging
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise

import pytest

from sheliak.cli import main
from sheliak.cli.terminal import CHANNELS
from tests.support.commands import Output, sheliak
from tests.support.matches import ROOT

INSTAGIB = ROOT / "examples/instagib"
TARGET = "experiences/elimination.rules.EliminationScoring.target"


@pytest.fixture
def in_process(monkeypatch, capsys):
    """The command without the second that a new process takes, and so without its side effects."""
    monkeypatch.setattr("sheliak.cli.opening.compile_ahead", lambda *_: None)
    loggers = [logging.getLogger(f"sheliak.{channel}") for channel in CHANNELS]
    levels = [logger.level for logger in loggers]
    root = logging.getLogger("sheliak")
    monkeypatch.setattr(root, "handlers", list(root.handlers))

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["sheliak", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        output = Output(*capsys.readouterr())
        assert ended.value.code == status, output.err
        return output

    yield run
    for logger, level in zip(loggers, levels, strict=True):
        logger.setLevel(level)


def test_list_prints_listings_as_json_with_a_content_folders_own(in_process):
    assert {
        "id": "shooter:listings/elimination",
        "title": "Elimination",
        "experience": "shooter:experiences/elimination",
    } in json.loads(sheliak("list", "--json").out)
    assert "Instagib" in in_process("list", "--content", INSTAGIB).out
    assert "Instagib" in in_process("--content", INSTAGIB.parent, "list").out


def test_listing_loads_no_features_code_and_no_engine():
    probe = (
        "import sys; from sheliak.cli import main; sys.argv[1:] = ['list']\n"
        "try: main()\n"
        "finally: print([m for m in sys.modules if m.startswith("
        "('numba', 'panda3d', 'rapier3d', 'sheliak.games.'))])"
    )
    done = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]"


@pytest.mark.parametrize("target", [5, pytest.param(25, marks=pytest.mark.slow)])
def test_sim_prints_the_summary_and_writes_whole_lives_to_the_events_file(tmp_path, target):
    file = tmp_path / "events.jsonl"
    options = ("--seed", 3, "--set", f"{TARGET}={target}", "--json", "--events", file)
    summary = json.loads(sheliak("sim", "elimination", *options).out)
    assert list(summary) == [
        "experience",
        "seed",
        "tick_rate",
        "ticks",
        "sim_seconds",
        "cpu_seconds",
        "finished",
        "winner",
        "scores",
        "hash",
    ]
    assert summary["finished"] and summary["scores"][str(summary["winner"])] >= target
    assert summary["sim_seconds"] == pytest.approx(summary["ticks"] / 30)

    events = [json.loads(line) for line in file.read_text().splitlines()]
    assert all(a["tick"] <= b["tick"] for a, b in pairwise(events))
    phases = [event["phase"] for event in events if event["event"] == "Phase.Ended"]
    assert phases == ["Game.Warmup", "Game.Playing", "Game.PostGame"]
    lives = defaultdict(list)
    for event in events:
        lives[event.get("actor")].append(event)
    ended = [life for life in lives.values() if any(e["event"] == "Death.Finished" for e in life)]
    assert len(ended) > target
    for life in ended:

        def all_of(name, life=life):
            return [event for event in life if event["event"] == name]

        assert life[0]["event"] == "Pawn.Spawned" and {"template", "team", "player"} < set(life[0])
        for component in ("PawnExtension", "Hero"):
            states = [e["state"] for e in all_of("Init.State") if e["component"] == component]
            assert states == ["Spawned", "DataAvailable", "DataInitialized", "GameplayReady"]
        (shown,), (died,), (limp,) = map(all_of, ("Pawn.Shown", "Death.Started", "Death.Ragdoll"))
        assert shown["tick"] == all_of("Init.State")[-1]["tick"] + 1
        assert len(all_of("Item.Added")) >= 2 and len(all_of("Inventory.Cleared")) == 1
        assert 3 <= limp["tick"] - died["tick"] <= 18


@pytest.mark.parametrize("seconds", [15, pytest.param(40, marks=pytest.mark.slow)])
def test_one_seed_gives_one_hash_across_processes_hash_seeds_and_threads(seconds):
    def run(hash_seed, *more):
        arguments = ("sim", "elimination", "--seed", 7, "--seconds", seconds, "--json", *more)
        return json.loads(sheliak(*arguments, env={"PYTHONHASHSEED": hash_seed}).out)

    first, second = run("1"), run("4242", "--threads", 4, "--events", os.devnull)
    assert (first["ticks"], first["finished"], first["winner"]) == (seconds * 30, False, None)
    assert first["hash"] == second["hash"]


def test_a_toml_mode_plays_and_set_changes_a_value():
    target = "experiences/instagib.rules.EliminationScoring.target=4"
    done = sheliak(
        "sim", "instagib", "--content", INSTAGIB, "--set", target, "--json", "--log", "phases"
    )
    assert max(json.loads(done.out)["scores"].values()) in (4, 5)
    assert "Game.Playing" in done.err


def test_with_no_display_the_bare_command_says_so_and_plays_in_the_terminal():
    out = sheliak("--set", f"{TARGET}=2").out
    assert "no display" in out and "eliminated" in out and " wins: " in out


def test_play_with_no_display_says_so():
    assert "display" in sheliak("play", "elimination", status=2).err.lower()


def test_shot_draws_a_match_with_no_display(tmp_path):
    from panda3d.core import Filename, PNMImage

    sheliak("shot", "elimination", "--after", 8, "--out", tmp_path / "a match.png")
    image = PNMImage(Filename.from_os_specific(str(tmp_path / "a match.png")))
    assert tuple(image.size) == (1280, 720)
    colours = {
        tuple(image.get_xel_val(x, y)) for x in range(0, 1280, 20) for y in range(0, 720, 20)
    }
    assert len(colours) > 300


def test_one_run_reports_every_error_in_a_feature(in_process, tmp_path):
    feature = shutil.copytree(INSTAGIB, tmp_path / "instagib")
    (feature / "items/railgun.toml").write_text(
        'extends = "shooter:items/rifle"\n[weapon]\ndamge = 1\ncue = "Cue.Weapon.Fyre"\n'
    )
    (feature / "items/unused.toml").write_text('title = "x"\nmax_stack = "many"\n')
    (feature / "pawn_data/railgunner.toml").write_text('\ntemplate = "railguner"\n')
    lines = in_process("sim", "instagib", "--content", feature, status=2).err.splitlines()
    expected = {
        "items/railgun.toml:3:": "'damage'",
        "items/railgun.toml:4:": "'Cue.Weapon.Fire'",
        "items/unused.toml:2:": "max_stack",
        "pawn_data/railgunner.toml:2:": "railgunner'",
    }
    assert len(lines) == len(expected)
    for line, (place, cause) in zip(sorted(lines), expected.items(), strict=True):
        assert line.startswith(f"{feature}/{place}") and cause in line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eliminaton"], "elimination"),
        (["elimination", "--bots", 100000], "128"),
        (["elimination", "--seconds", "nan"], "finite"),
        (["elimination", "--log", "phase"], "'phases'"),
        (["elimination", "--set", "items/rifle.weapon.damage=inf"], "damage"),
        (["elimination", "--content", "no/such/folder"], "no/such/folder"),
        (["elimination", "--events", "no/such/folder/events.jsonl"], "cannot be written"),
    ],
)
def test_bad_input_exits_with_two_and_the_cause(in_process, arguments, cause):
    done = in_process("sim", *arguments, "--json", status=2)
    assert cause in done.err and done.out == ""


@pytest.mark.slow
@pytest.mark.parametrize("experience", ["control", "arena"])
def test_the_other_games_give_one_hash_across_hash_seeds(experience):
    arguments = ("sim", experience, "--seed", 4, "--seconds", 30, "--json")
    first, second = (sheliak(*arguments, env={"PYTHONHASHSEED": seed}).out for seed in "12")
    assert json.loads(first)["hash"] == json.loads(second)["hash"]


def test_every_log_channel_in_the_manual_exists():
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert set(re.findall(r"--log ([a-z]+)", pages)) <= set(CHANNELS)


def test_show_lists_a_folder_and_leaves_out_defaults(in_process):
    listed = in_process("show", "base:Sounds").out.split()
    assert "base:sounds/click" in listed and all(one.startswith("base:sounds/") for one in listed)
    assert set(json.loads(in_process("show", "sounds/", "--json").out)) > set(listed)
    assert "no asset" in in_process("show", "base:sonuds", status=2).err
    brief = in_process("show", "base:pawns/enemy", "--brief").out
    assert "run_speed" in brief and "# default" not in brief
