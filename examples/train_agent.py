"""Teach an agent Elimination with PPO on one CPU core, test it, and play against it.

    python examples/train_agent.py train       about ten minutes; writes agent.npz and agent.png
    python examples/train_agent.py evaluate    kills beside a random and an idle agent
    python examples/train_agent.py play        you and three easy bots against four of it

Training needs `pip install '.[rl]' stable-baselines3 matplotlib`; the others, only the first.
They use the weights beside this file unless given `--weights agent.npz`.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from sheliak import SheliakError, Slot, lab
from sheliak.core import Vec3, direction_of

GAME = "elimination"
SETTINGS = {
    "skill": "easy",
    "buttons": ["Input.Weapon.Fire"],
    "sees": {"enemy": {"side": "enemy", "count": 1}},
}
FORMAT = 1
MATCHES, DRILLS, LEARNERS, BOTS = 4, 2, 6, 4
"""The first `DRILLS` of the matches are target practice; the rest are the real game."""
DRILL_RULES = [
    "abilities/respawn.delay=0.2",
    "experiences/elimination.rules.EliminationScoring.target=100",
]
AGENTS = ("trained", "random", "idle")
EVALUATION_SECONDS = 45
FIRST_UNSEEN_SEED = 2**31
"""Training draws its seeds from below this."""


class Policy:
    """The trained network, in NumPy. It samples its actions, as it did in training."""

    def __init__(self, path, seed=0):
        try:
            with np.load(path, allow_pickle=False) as file:
                if file["format"] != FORMAT:
                    raise ValueError(f"its format is {file['format']}, not {FORMAT}")
                self.layers = [(file[f"weight{n}"], file[f"bias{n}"]) for n in range(3)]
                self.senses, self.ends = file["senses"].tolist(), np.cumsum(file["choices"])
        except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise SheliakError(f"{path}: cannot be read as weights: {error}") from None
        self.random = np.random.default_rng(seed)

    def __call__(self, observation):
        values = observation
        for weight, bias in self.layers[:-1]:
            values = np.tanh(weight @ values + bias)
        weight, bias = self.layers[-1]
        scores = weight @ values + bias + self.random.gumbel(size=len(bias))
        return np.array([part.argmax() for part in np.split(scores, self.ends[:-1])])


def coaching(names, observations, actions):
    """Kills come too seldom to learn from in minutes. So pay for aiming, and fine waste."""
    sensed = dict(zip(names, observations.T, strict=True))
    seen, firing = sensed["enemy.0.seen"], actions[:, -1]
    turn, tilt = abs(sensed["enemy.0.turn"]), abs(sensed["enemy.0.tilt"])
    on_target = (1 - abs(sensed["enemy.0.turn.fine"])) * (1 - abs(sensed["enemy.0.tilt.fine"]))
    fighting = 0.1 * (2 - turn - tilt) + on_target * (0.1 + 0.2 * firing)
    searching = 0.03 * sensed["speed.forward"] - 0.1 * abs(sensed["pitch"]) - 0.05 * firing
    return sensed["alive"] * np.where(seen > 0, fighting, searching)


def bring_to_a_fight(game, player, random):
    """Try one spot in a bot's sight. If it will do, put a learner there, half facing it."""
    if not (bots := game.living(team=2)):
        return
    eye = bots[random.integers(len(bots))].position + Vec3(z=1.5)
    yaw = random.uniform(0, 360)
    spot = eye - direction_of(yaw) * random.uniform(4, 22)
    floor = game.trace(spot, spot - Vec3(z=4))
    if floor and not game.trace(spot, eye - direction_of(yaw)):
        game.move(player, floor.position)
        player.controller.yaw = yaw + random.uniform(-55, 55)


def teams_against_bots():
    """Several matches as one vector, in which each learner is a lane."""
    from stable_baselines3.common.vec_env import VecEnv

    class Teams(VecEnv):
        def __init__(self):
            options = {"teams": [1] * LEARNERS, "bots": BOTS, "max_seconds": 90, **SETTINGS}
            self.envs = [
                lab.parallel_env(GAME, rewards={"damage": 0.03}, overrides=rules, **options)
                for rules in [DRILL_RULES] * DRILLS + [[]] * (MATCHES - DRILLS)
            ]
            self.random = np.random.default_rng(0)
            first = self.envs[0]
            self.agents, self.senses = first.possible_agents, first.observation_names
            self.results = []
            """For each match played: whether it was a drill, and a learner's kills a minute."""
            spaces = first.observation_space("agent_0"), first.action_space("agent_0")
            super().__init__(MATCHES * LEARNERS, *spaces)

        def reset(self):
            starts = [env.reset(seed=number)[0] for number, env in enumerate(self.envs)]
            self.began = [env.match.time for env in self.envs]
            return np.array([start[agent] for start in starts for agent in self.agents])

        def step_async(self, actions):
            self.actions = actions

        def step_wait(self):
            reached, shown, rewards, over, infos = [], [], [], [], []
            for env, began, actions in zip(
                self.envs, self.began, np.split(self.actions, MATCHES), strict=True
            ):
                drill = env in self.envs[:DRILLS]
                seen, paid, _, cut, told = env.step(dict(zip(self.agents, actions, strict=True)))
                reached += seen.values()
                rewards += paid.values()
                over += [not env.agents] * LEARNERS
                if not env.agents:
                    kills = np.mean([info["kills"] for info in told.values()])
                    self.results.append((drill, 60 * kills / (env.match.time - began)))
                    for agent, info in told.items():
                        info["terminal_observation"] = seen[agent]
                        info["TimeLimit.truncated"] = cut[agent]
                    seen = env.reset()[0]
                elif drill:
                    self.find_fights(env, seen)
                shown += seen.values()
                infos += told.values()
            rewards = np.array(rewards) + coaching(self.senses, np.array(reached), self.actions)
            return np.array(shown), rewards, np.array(over), infos

        def find_fights(self, env, seen):
            alive, sees = self.senses.index("alive"), self.senses.index("enemy.0.seen")
            for agent, sensed in seen.items():
                if sensed[alive] and not sensed[sees] and self.random.random() < 0.3:
                    bring_to_a_fight(env.match.game, env.players[agent], self.random)

        def close(self):
            for env in self.envs:
                env.close()

        def get_attr(self, name, indices=None):
            return [getattr(self.envs[lane // LEARNERS], name) for lane in range(self.num_envs)]

        def env_is_wrapped(self, wrapper, indices=None):
            return [False] * self.num_envs

        set_attr = env_method = None

    return Teams()


def train(steps, out):
    import torch
    from stable_baselines3 import PPO

    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    teams, curve = teams_against_bots(), []
    model = PPO(
        "MlpPolicy",
        teams,
        n_steps=64,
        batch_size=384,
        n_epochs=5,
        learning_rate=lambda left: 3e-4 + 1.7e-3 * left,
        gamma=0.9,
        gae_lambda=0.8,
        ent_coef=0.005,
        seed=1,
        device="cpu",
    )

    def report(*_):
        for drill, rate in teams.results[len(curve) :]:
            curve.append((model.num_timesteps, drill, rate))
            progress = f"{model.num_timesteps:7} steps, {time.process_time() / 60:4.1f} CPU-min"
            print(f"{progress}: {rate:.2f} kills a minute in a {'drill' if drill else 'match'}")
        return True

    with suppress(KeyboardInterrupt):  # Ctrl-C keeps what it has learned so far.
        model.learn(steps, callback=report)
    teams.close()
    layers = [*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net]
    arrays = {
        f"{part}{number}": getattr(layer, part).detach().numpy()
        for number, layer in enumerate(layers)
        for part in ("weight", "bias")
    }
    np.savez(out, format=FORMAT, senses=teams.senses, choices=teams.action_space.nvec, **arrays)
    plot(curve, out.with_suffix(".png"))
    print(f"Wrote {out} and {out.with_suffix('.png')}")


def plot(curve, out):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    steps, drills, rates = np.array(curve).reshape(-1, 3).T
    for axes, drill in zip(figure.subplots(1, 2), (False, True), strict=True):
        points = steps[drills == drill] / 1000, rates[drills == drill]
        axes.plot(*points, ".", alpha=0.4, label="One match")
        if len(points[0]) >= (span := 8):
            means = [np.convolve(row, np.ones(span) / span, "valid") for row in points]
            axes.plot(*means, color="C0", label=f"Mean of {span}")
        axes.set(title="Drills" if drill else "Elimination", xlabel="Thousands of agent steps")
        axes.set(ylabel="Kills a minute, each learner", ylim=0)
        axes.legend()
    figure.suptitle(f"{LEARNERS} learners against {BOTS} easy bots")
    figure.savefig(out, dpi=110)


def load(weights, env, seed=0):
    policy = Policy(weights, seed)
    if policy.senses != list(env.observation_names):
        raise SheliakError(f"{weights}: was trained on other observations; train it again")
    return policy


def tally(name, weights, seeds):
    """The kills and deaths of one agent, with three easy bots beside it and four against it."""
    with lab.SingleAgentEnv(GAME, max_seconds=EVALUATION_SECONDS, **SETTINGS) as env:
        space, tallies = env.action_space, []
        for seed in seeds:
            space.seed(seed)
            trained = load(weights, env, seed) if name == "trained" else None
            (observation, info), ended, cut = env.reset(seed=seed), False, False
            while not (ended or cut):
                if trained:
                    action = trained(observation)
                else:
                    action = space.sample() if name == "random" else np.zeros(space.shape, int)
                observation, _, ended, cut, info = env.step(action)
            tallies.append((info["kills"], info["deaths"]))
    return tallies


def evaluate(weights, count, names, workers):
    print(f"Kills in {EVALUATION_SECONDS} s over {count} unseen seeds: mean (95 % interval)")
    seeds = range(FIRST_UNSEEN_SEED, FIRST_UNSEEN_SEED + count)
    shares = [part.tolist() for part in np.array_split(seeds, workers)]
    with ProcessPoolExecutor(workers) as pool:
        for name in names:
            parts = pool.map(partial(tally, name, weights), shares)
            kills, deaths = np.array([row for part in parts for row in part]).T
            low, high = interval(kills)
            summary = f"{kills.mean():.2f} ({low:.2f} to {high:.2f}); {deaths.mean():.2f} deaths"
            print(f"{name:8} {summary}", flush=True)


def interval(counts):
    """Of the mean, by the bootstrap. With no kills at all, by the rule of three."""
    if not counts.any():
        return 0.0, 3 / len(counts)
    means = np.random.default_rng(0).choice(counts, (10_000, len(counts))).mean(axis=1)
    return np.percentile(means, (2.5, 97.5))


def play(weights):
    from sheliak import client
    from sheliak.match import open_catalog

    with lab.SingleAgentEnv(GAME, **SETTINGS) as env:
        controller = lab.policy_controller(load(weights, env), GAME, **SETTINGS)
    rivals = [Slot(f"Learner {n}", team=2, controller=controller) for n in range(1, 5)]
    client.play(open_catalog(), GAME, roster=rivals, bots=3, skill=["easy"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", choices=("train", "evaluate", "play"))
    parser.add_argument("--steps", type=int, default=480_000, help="to train for")
    parser.add_argument("--out", type=Path, default=Path("agent.npz"), help="for new weights")
    parser.add_argument("--weights", type=Path, default=Path(__file__).with_suffix(".npz"))
    parser.add_argument("--seeds", type=int, default=100, help="to evaluate on")
    parser.add_argument("--only", nargs="+", choices=AGENTS, default=AGENTS, help="to evaluate")
    parser.add_argument("--workers", type=int, default=2, help="processes to evaluate in")
    given = parser.parse_args()
    if min(given.steps, given.seeds, given.workers) < 1:
        parser.error("--steps, --seeds and --workers must be 1 or more")
    if not given.out.parent.is_dir():
        parser.error(f"there is no folder {given.out.parent}")
    try:
        if given.task == "train":
            train(given.steps, given.out.with_suffix(".npz"))
        elif given.task == "evaluate":
            evaluate(given.weights, given.seeds, given.only, given.workers)
        else:
            play(given.weights)
    except SheliakError as error:
        parser.exit(2, f"{error}\n")
    except ModuleNotFoundError as error:
        parser.exit(2, f"{error}: pip install stable-baselines3 matplotlib\n")


if __name__ == "__main__":
    main()
