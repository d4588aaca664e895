"""examples/train_agent.py, and the weights that come with it."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sheliak import SheliakError

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_agent.py"
WEIGHTS = EXAMPLE.with_suffix(".npz")


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLE))


def test_the_shipped_weights_turn_towards_an_enemy(example):
    policy = example["Policy"](WEIGHTS)

    def usual_turn(side):
        seen = {"alive": 1, "enemy.0.seen": 1, "enemy.0.distance": 0.3, "enemy.0.ahead": 0.9}
        seen |= {"enemy.0.left": 0.45 * side, "enemy.0.turn": 0.57 * side}
        seen |= {"enemy.0.turn.fine": 0.9 * side}
        observation = np.array([seen.get(name, 0) for name in policy.senses], np.float32)
        degrees = (0, 1, -1, 3, -3, 9, -9, 27, -27)
        return np.mean([degrees[policy(observation)[2]] for _ in range(50)])

    assert usual_turn(1) > 5 and usual_turn(-1) < -5


def test_weights_that_hold_a_pickle_are_refused(example, tmp_path):
    np.savez(tmp_path / "odd.npz", format=np.array({"a": 1}))
    with pytest.raises(SheliakError, match=r"odd\.npz: cannot be read as weights"):
        example["Policy"](tmp_path / "odd.npz")


@pytest.mark.slow
def test_the_shipped_weights_get_kills(example):
    seeds = range(2**31, 2**31 + 8)
    assert sum(kills for kills, _ in example["tally"]("trained", WEIGHTS, seeds)) >= 3


@pytest.mark.slow
def test_training_writes_weights_and_a_curve(example, tmp_path):
    for package in ("stable_baselines3", "matplotlib"):
        pytest.importorskip(package, reason="only training needs it, so no extra has it")
    subprocess.run([sys.executable, EXAMPLE, "train", "--steps", "1"], cwd=tmp_path, check=True)
    assert example["Policy"](tmp_path / "agent.npz").senses == example["Policy"](WEIGHTS).senses
    assert (tmp_path / "agent.png").read_bytes().startswith(b"\x89PNG")
