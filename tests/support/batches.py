"""A user's game that takes no time to play, and goes wrong on the seeds that a test names."""

import csv
import shlex
import signal
import subprocess
import sys
import time

from tests.support.commands import sheliak

SHORT_ELIMINATION = (
    "experiences/elimination.rules.EliminationScoring.target=5",
    "experiences/elimination.rules.EliminationScoring.first_phase=playing",
    "phases/post_game.steps.1.seconds=0",
)
RULE = "experiences/dice.rules.Dice"
FORMULA, SCRIPT = "=1+cmd|' /C calc'!A0", "<script>alert(1)</script>"

_FILES = {
    "feature.toml": 'format = 1\nname = "dice"\ndependencies = ["base"]\nmodule = "rules.py"\n',
    ".gitignore": "*.dat\n",
    "faces.dat": "6",
    "experiences/dice.toml": f"""
title = "{SCRIPT}"
map = "base:maps/showroom"
physics = false
teams = [{{ name = "{FORMULA}" }}, {{ name = "{SCRIPT}" }}]
bots = {{ controller = {{}}, count = 2, navmesh = false }}
[rules.Dice]
""",
    "rules.py": '''
import os
import time
from pathlib import Path

from sheliak.gameplay import Scoring

FACES = int(Path(__file__).with_name("faces.dat").read_text())


class Dice(Scoring):
    rolls: int = 3
    note: str = ""
    raises: int = -1
    exits: int = -1
    hangs: int = -1
    never_ends: int = -1
    pauses: int = -1
    """On this seed it writes its process id to `gate`, and waits until that file is deleted."""
    gate: str = ""

    async def on_start(self) -> None:
        seed, dice, state = self.scene.random.seed, self.scene.random["dice"], self.game.state
        print("a feature may print")
        for _ in range(self.rolls):
            await self.wait(0.1)
            for team in state.scores:
                self.add_score(team, dice.randint(1, FACES))
        self.scene.messages.send("Damage", amount=dice.randint(1, 9), item="<img src=x>")
        if seed == self.raises:
            raise ValueError("<b>snake eyes</b>")
        if seed == self.exits:
            os._exit(7)
        while seed == self.hangs:
            time.sleep(0.01)
        if seed == self.pauses and not os.path.exists(f"{self.gate}.passed"):
            Path(f"{self.gate}.passed").write_text(str(os.getpid()))
            os.link(f"{self.gate}.passed", self.gate)
            while os.path.exists(self.gate):
                time.sleep(0.01)
        if seed != self.never_ends:
            state.decide(state.leader)
            state.finished = True
''',
}


def write_dice(parent):
    for name, text in _FILES.items():
        (file := parent / "dice" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return parent / "dice"


def read_rows(folder):
    with (folder / "matches.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


def replay_arguments(row):
    program, *arguments = shlex.split(row["replay"])
    assert program == "sheliak"
    return arguments


def batch(*arguments, **options):
    return sheliak("batch", *arguments, **options)


def start_batch(*arguments):
    command = [sys.executable, "-m", "sheliak", "batch", *map(str, arguments)]
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # Tests that run in a shell's background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_until(happened):
    deadline = time.monotonic() + 600
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.02)
