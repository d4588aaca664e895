"""Environments, as a learning library meets them."""

import copy
import gc
import pickle
import subprocess
import sys
import threading
import warnings
import weakref
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from sheliak import Match, SheliakError
from sheliak.lab import SingleAgentEnv, parallel_env, register_envs

EXAMPLES = Path(__file__).parents[2] / "examples"
SHIPPED = ("elimination", "control", "arena", "ninja", "ninja_boss", "plaza")
USERS = ("capture_the_flag", "wave_survival", "mage_duel", "instagib")
QUICK = "arena"
GAMES = [
    pytest.param(name, marks=() if name == QUICK else pytest.mark.slow) for name in SHIPPED + USERS
]


def content_for(game):
    return {"content": EXAMPLES / game} if game in USERS else {}


def trajectory(env, seed, steps=10):
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    seen = [env.reset(seed=seed)[0]]
    for _ in range(steps):
        seen.append(env.step({agent: env.action_space(agent).sample() for agent in env.agents})[0])
    return np.array([list(step.values()) for step in seen]).tobytes(), env.match.hash()


@pytest.fixture(scope="module")
def arena():
    with parallel_env("arena", agents=2) as env:
        yield env


@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_accepts_it(game):
    def make():
        return parallel_env(game, max_seconds=4, **content_for(game))

    with warnings.catch_warnings(), make() as env:
        warnings.simplefilter("error")
        parallel_api_test(env, num_cycles=40)
        assert env.state_space.contains(env.state())
        parallel_seed_test(make, num_cycles=20)


@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_accepts_it(game):
    env_id = f"sheliak/{game.title().replace('_', '')}-v0"
    assert env_id in register_envs(**content_for(game))
    with warnings.catch_warnings(), gymnasium.make(env_id) as env:
        warnings.simplefilter("error")
        check_env(env.unwrapped, skip_render_check=True)
        assert sum(not player.bot for player in env.unwrapped.match.players) == 1


def test_a_seed_gives_one_episode_whatever_came_before(arena):
    first, other = trajectory(arena, 3), trajectory(arena, 4)
    assert trajectory(arena, 3) == first != other
    assert arena.match.seed == 3


def test_unseeded_resets_follow_from_the_last_seed(arena):
    def seeds():
        return [arena.reset(seed) and arena.match.seed for seed in (5, None, None)]

    assert seeds() == seeds()
    assert len(set(seeds())) == 3


def test_it_pickles_as_its_configuration(arena):
    played = trajectory(arena, 1)
    data = pickle.dumps(arena)
    assert len(data) < 1000
    with pickle.loads(data) as twin:
        assert twin.agents == []
        assert trajectory(twin, 1) == played


def test_a_gymnasium_copy_keeps_its_id_and_options():
    env = gymnasium.make("sheliak.lab.gym:sheliak/Arena-v0", team=3, bots=1)
    with env, copy.deepcopy(env.unwrapped) as twin:
        twin.reset(seed=0)
        assert (twin.spec.id, twin.player.team, len(twin.match.players)) == (env.spec.id, 3, 2)


def test_resets_free_their_matches_and_share_their_assets(arena):
    trajectory(arena, 0)
    threads, experience = threading.active_count(), arena.match.experience
    left = [weakref.ref(arena.match.scene), weakref.ref(arena.players["agent_0"])]
    arena.reset()
    gc.collect()
    assert [ref() for ref in left] == [None, None]
    assert arena.match.experience is experience
    assert threading.active_count() == threads


def test_shared_assets_do_not_change_a_match(arena):
    trajectory(arena, 9)
    arena.reset(seed=2)
    with Match("arena", seed=2, players=["Agent 1", "Agent 2"]) as match:
        match.run(arena.match.time)
        assert match.hash() == arena.match.hash()


@pytest.mark.parametrize(
    ("experience", "options", "cause"),
    [
        ("front_end", {}, "has no pawn for an agent"),
        ("arena", {"frameskip": 2}, "did you mean 'frame_skip'"),
        ("arena", {"frame_skip": 0}, "frame_skip.*1"),
        ("arena", {"max_seconds": float("nan")}, "max_seconds"),
        ("arena", {"agents": 0}, "agents must be a whole number from 1"),
        ("arena", {"agents": 5}, "at most 4 players"),
        ("arena", {"agents": 2, "teams": [1]}, "a team for each agent"),
        ("arena", {"rewards": {"kil": 1}}, "no reward 'kil': they are kill"),
        ("arena", {"buttons": ["Input.Bomb"]}, "did you mean 'Input.Ability.Bomb'"),
        ("arena", {"sees": {"bomb": {"of": "Bom"}}}, "sees.bomb.of: no Component"),
        ("arena", {"render_mode": "human"}, "'rgb_array' or None"),
        ("arena", {"actions": "box"}, "'discrete', 'continuous'"),
        ("arena", {"map": 3}, "map is a map's name"),
        ("arena", {"skill": 3}, "skill is a skill's name or a list"),
        ("arena", {"content": [None]}, "content is a folder or a list"),
        ("arena", {"overrides": 3}, "overrides is a text or a list"),
        (None, {"content": None, "overrides": None}, "given by its name"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(experience, options, cause):
    with pytest.raises(SheliakError, match=cause):
        parallel_env(experience, **options)


def test_without_the_extra_it_says_what_to_install():
    program = (
        "import sys; sys.modules['pettingzoo'] = None\n"
        "import sheliak.lab\n"
        "try: sheliak.lab.parallel_env\n"
        "except ImportError as error: print(error)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install gymnasium pettingzoo" in done.stdout


@pytest.mark.parametrize(
    "start", ["fork", *(pytest.param(way, marks=pytest.mark.slow) for way in ("spawn", "none"))]
)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_gymnasium_s_vectorisers_agree_with_a_lone_environment(start):
    env_id, options = "sheliak.lab.gym:sheliak/Arena-v0", {"max_seconds": 0.4}
    mode = {} if start == "none" else {"vector_kwargs": {"context": start}}
    with gymnasium.make(env_id, **options) as lone:
        lone.reset(seed=8)
        expected = lone.step([1, 0, 1])[0]
        lanes = gymnasium.make_vec(env_id, 2, "async" if mode else "sync", **mode, **options)
        try:
            lanes.reset(seed=7)
            steps = [lanes.step(np.array([[1, 0, 1]] * 2)) for _ in range(5)]
        finally:
            lanes.close()
    assert (steps[0][0][1] == expected).all()
    assert [step[3].all() for step in steps] == [False, False, True, False, False]


@pytest.mark.slow
@pytest.mark.parametrize("start", [None, "fork", "forkserver"])
@pytest.mark.filterwarnings("ignore")
def test_stable_baselines_vectorisers_run_it(start):
    pytest.importorskip("stable_baselines3", reason="it brings PyTorch, so no extra has it")
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import SubprocVecEnv

    options = {"env_kwargs": {"max_seconds": 0.4}, "seed": 3}
    if start:
        options |= {"vec_env_cls": SubprocVecEnv, "vec_env_kwargs": {"start_method": start}}
    with SingleAgentEnv("elimination") as lone:
        expected = lone.reset(seed=4)[0]
        lanes = make_vec_env("sheliak.lab.gym:sheliak/Elimination-v0", 2, **options)
        try:
            assert (lanes.reset()[1] == expected).all()
            steps = [lanes.step(np.zeros((2, *lone.action_space.shape), int)) for _ in range(3)]
        finally:
            lanes.close()
    assert all(info["TimeLimit.truncated"] for info in steps[-1][3])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_pictures_follow_the_episode_and_survive_a_fork():
    with SingleAgentEnv("arena", render_mode="rgb_array", render_size=(200, 120)) as env:
        env.reset(seed=1)
        first = env.render()
        assert (first.shape, first.dtype) == ((120, 200, 3), np.uint8) and first.std() > 20
        for _ in range(3):
            env.step([1, 0, 1])
        assert (env.render() != first).any()
        forked = gymnasium.vector.AsyncVectorEnv([lambda: env], context="fork")
        try:
            forked.reset(seed=1)
            assert abs(forked.render()[0].astype(int) - first).mean() < 2
        finally:
            forked.close()
        env.reset(seed=1)
        assert abs(env.render().astype(int) - first).mean() < 2
