"""Eight agents in Elimination beside ViZDoom's Gymnasium wrapper, in agent steps per CPU-second.

Both skip 4 frames and act at random. ViZDoom draws pixels for one agent; we give vectors to eight.
The peer holds at most one button at a time, so one row does too. In the other, each button is down
half of the time, so the agents change weapons, dash and throw without rest.

    python run.py bench agents [--rounds 5]
"""

import argparse
import contextlib
import platform
import tempfile
import time

import numpy as np
import vizdoom_rate
from elimination import spread

from sheliak.lab import parallel_env

AGENTS, STEPS, VIZDOOM_TICS = 8, 1000, 6000


def random_actions(env, seed: int, *, one_button: bool) -> list[dict]:
    random, space = np.random.default_rng(seed), env.action_space("agent_0")
    actions = random.integers(space.nvec, size=(256, AGENTS, len(space.nvec)))
    if one_button:
        buttons = np.flatnonzero([name.startswith("Input.") for name in env.action_names])
        chosen = random.integers(len(buttons) + 1, size=(256, AGENTS, 1))
        actions[..., buttons] = chosen == np.arange(len(buttons))
    return [dict(zip(env.possible_agents, step, strict=True)) for step in actions]


def measure(env, seed: int, *, one_button: bool) -> tuple[float, float]:
    """Agent steps per CPU-second, and the CPU milliseconds of a reset."""
    actions = random_actions(env, seed, one_button=one_button)
    began = time.process_time()
    env.reset(seed=seed)
    ready = time.process_time()
    for step in range(STEPS):
        env.step(actions[step % len(actions)])
        if not env.agents:
            env.reset()
    return AGENTS * STEPS / (time.process_time() - ready), 1000 * (ready - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    one, mashing, theirs, resets = [], [], [], []
    env = parallel_env("elimination", agents=AGENTS, frame_skip=4)
    # ViZDoom writes its settings into the working directory.
    with env, tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for seed in range(1, rounds + 1):
            rate, reset = measure(env, seed, one_button=True)
            one.append(rate)
            resets.append(reset)
            theirs.append(vizdoom_rate.measure("gym_skip4", VIZDOOM_TICS, seed)["calls_per_cpu_s"])
            mashing.append(measure(env, seed, one_button=False)[0])
    print(f"Python {platform.python_version()}, {platform.machine()}; median (range) of {rounds}")
    print(
        "Agent steps per CPU-second. ViZDoom draws pixels for one agent; we give vectors to eight."
    )
    print(f"ViZDoom gym_skip4               {spread(theirs, 0)}")
    for label, ours in (("one button at most", one), ("every button at random", mashing)):
        ratios = [mine / peer for mine, peer in zip(ours, theirs, strict=True)]
        print(f"Sheliak, {label:22} {spread(ours, 0)}, ratio {spread(ratios, 2)}")
    print(f"Milliseconds a reset            {spread(resets, 0)}")


if __name__ == "__main__":
    main()
