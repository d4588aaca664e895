"""What agents do, sense and earn, in a yard with one wall where two face each other."""

from pathlib import Path

import numpy as np
import pytest
from gymnasium import spaces

from sheliak import Command, Match, SheliakError, Slot
from sheliak.ai import Perception
from sheliak.lab import ActionError, parallel_env, policy_controller

YARD = Path(__file__).parent / "yard"
ME, YOU = "agent_0", "agent_1"
FIRE, DASH = "Input.Weapon.Fire", "Input.Ability.Dash"


def yard(**options):
    env = parallel_env("yard", content=YARD, **options)
    env.reset(seed=0)
    return env


@pytest.fixture(scope="module")
def usual():
    with yard() as env:
        yield env


@pytest.fixture
def env(usual):
    usual.reset(seed=0)
    return usual


def act(env, chosen=(), **axes):
    """A step in which the first agent does what is named, and the others idle."""
    actions = {agent: np.zeros(len(env.action_names)) for agent in env.agents}
    for name, value in (dict.fromkeys(chosen, 1) | axes).items():
        actions[ME][env.action_names.index(name)] = value
    return env.step(actions)


def sensed(env, chosen=(), agent=ME, **axes):
    return dict(zip(env.observation_names, act(env, chosen, **axes)[0][agent], strict=True))


def heard(env, channel):
    env.match.listen(channel, (messages := []).append)
    return messages


def kill(env):
    env.match.game.damage(env.players[YOU], 100, by=env.players[ME])
    return act(env)


def test_actions_come_from_the_input_configs(env):
    assert env.action_names[:5] == ("right", "forward", "turn", "tilt", "Input.Jump")
    assert FIRE in env.action_names
    assert not any(name.startswith("UI") for name in env.action_names)
    assert isinstance(env.action_space(ME), spaces.MultiDiscrete)


def test_a_step_turns_once_and_walks_throughout(env):
    pawn, tick = env.players[ME].pawn, env.match.tick
    act(env, turn=5, tilt=4, forward=1)
    assert (env.match.tick - tick, pawn.yaw, env.players[ME].controller.pitch) == (4, 9, -3)
    assert pawn.position.y > -4.9 and pawn.position.x < 0


def test_a_press_counts_once_however_long_it_is_held(env):
    act(env, ["Input.Slot.2"])
    shots = heard(env, "Weapon.Fired")
    for buttons in [[]] * 6 + [[FIRE]] * 5:
        act(env, buttons)
    assert len(shots) == 1
    act(env)
    assert sensed(env, [FIRE])["magazine"] == pytest.approx(10 / 12)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda a: a[:-1], r"agent_1: an action has the shape \(18,\), for right.*has \(17,\)"),
        (lambda a: [a], r"this has \(1, 18\)"),
        (lambda a: 3, r"this has \(\)"),
        (lambda a: [0, 0, np.nan, *a[3:]], r"action\[2\], turn, is NaN"),
        (lambda a: [3, *a[1:]], "right, is 3.0: it must be a whole number from 0 to 2"),
        (lambda a: [-1, *a[1:]], "right, is -1"),
        (lambda a: [*a[1:], 0.5], "is 0.5"),
        (lambda a: ["left"] * 18, "holds 18 numbers"),
        (lambda a: [[1], 2], "holds 18 numbers"),
        (lambda a: None, "not None"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(env, spoil, cause):
    before, good = env.match.hash(), np.ones(18)
    with pytest.raises(ActionError, match=cause):
        env.step({ME: good, YOU: spoil(good)})
    assert env.match.hash() == before


def test_every_agent_and_no_other_needs_an_action(env):
    with pytest.raises(ActionError, match="no action for agent_1"):
        env.step({ME: np.zeros(18)})
    with pytest.raises(ActionError, match="no agent 'ada'"):
        env.step({"ada": np.zeros(18)})


def test_continuous_actions_are_clipped_but_never_nan():
    with yard(actions="continuous") as env:
        act(env, turn=-0.5, tilt=7)
        controller = env.players[ME].controller
        assert (controller.yaw, controller.pitch) == (360 - 13.5, 9)
        with pytest.raises(ActionError, match="forward, is NaN"):
            act(env, forward=np.nan)


def test_rays_measure_the_level_and_turn_with_the_view(env):
    rays = [sensed(env)[f"wall.{n}"] for n in (0, 3, 9)]
    assert rays == pytest.approx([1, 1, 6 / 12])
    env.players[ME].controller.yaw = 270
    assert sensed(env)["wall.0"] == pytest.approx(6 / 12)


def test_an_enemy_is_given_relative_to_the_view(env):
    env.match.game.move(env.players[YOU], (-3, -1, 0))
    seen = sensed(env)
    parts = [seen[f"enemy.0.{part}"] for part in ("seen", "distance", "left", "ahead", "side")]
    assert parts == pytest.approx([1, 5 / 50, 0.6, 0.8, -1], abs=1e-3)
    assert seen["enemy.0.turn"] > 0 > seen["enemy.0.tilt"]
    assert seen["enemy.1.seen"] == seen["ally.0.seen"] == 0


@pytest.mark.parametrize("places", [[(10, 5, 0), (9, 8, 0)], [(0, -9, 0), (3, -12, 0)]])
def test_an_enemy_behind_a_wall_or_one_s_back_changes_no_number(env, places):
    views, states = [], []
    for place in places:
        env.match.game.move(env.players[YOU], place)
        views.append(sensed(env))
        states.append(dict(zip(env.state_names, env.state(), strict=True))["player.1.place.x"])
    assert views[0] == views[1] and not views[0]["enemy.0.seen"]
    assert states[0] != states[1]


def test_smoke_hides_an_enemy(env):
    with Perception.of(env.match.scene).block_sight((0, 0, 1), 2):
        assert not sensed(env)["enemy.0.seen"]
    assert sensed(env)["enemy.0.seen"]


def test_the_nearest_come_first_and_hidden_ones_leave_no_gap(env):
    for place in [(0, 12, 0), (8, 0, 0), (2, -1, 0), (-2, 15, 0)]:
        env.match.game.spawn_pawn("base:pawns/character", place, team=2)
    seen = sensed(env)
    assert [round(50 * seen[f"enemy.{n}.distance"]) for n in range(3)] == [4, 10, 17]


def test_it_senses_its_cooldowns_health_and_where_a_hit_came_from(env):
    assert sensed(env)[f"cooldown.{DASH}"] == 0
    env.match.game.move(env.players[YOU], (-9, -5, 0))
    env.match.game.damage(env.players[ME], 25, by=env.players[YOU])
    seen = sensed(env, [DASH])
    assert seen["Health"] == 0.75 and seen["hurt.left"] > 0.9 and seen[f"held.{DASH}"] == 1
    assert sensed(env)[f"cooldown.{DASH}"] == pytest.approx(seen[f"cooldown.{DASH}"] - 4 / 90)


def test_an_agent_outlasts_its_pawn_and_a_result_terminates(env):
    _, rewards, ended, cut, infos = kill(env)
    assert rewards == pytest.approx({ME: 1 + 0.5 + 1, YOU: -0.5 - 1})
    assert not any([*ended.values(), *cut.values()]) and infos[YOU] == {"kills": 0, "deaths": 1}
    lives = [sensed(env, agent=YOU)["alive"] for _ in range(50)]
    assert (lives[0], lives[-1], env.agents) == (0, 1, [ME, YOU])
    assert env.players[YOU].pawn.yaw == 180

    _, _, ended, cut, infos = kill(env)
    assert all(ended.values()) and not any(cut.values()) and env.agents == []
    assert (infos[ME]["won"], infos[ME]["earned"]["win"], infos[YOU]["won"]) == (True, 5, False)
    with pytest.raises(SheliakError, match="call reset"):
        env.step({ME: np.zeros(18)})


def test_hurting_oneself_earns_nothing(env):
    env.match.game.damage(env.players[ME], 100, by=env.players[ME])
    assert act(env)[1] == {ME: -0.5, YOU: 0}


def test_an_agent_that_the_game_removes_ends_alone(env):
    env.match.scene.clock.call_later(0.05, lambda: env.match.game.leave(env.players[YOU]))
    assert act(env)[2] == {ME: False, YOU: True}
    assert list(act(env)[0]) == env.agents == [ME]


def test_time_truncates_on_the_very_tick_and_weights_and_requests_are_settings():
    cheer = {"event": "Request", "who": "player", "to": "rivals", "where": {"name": "Cheer"}}
    options = {"requests": [{"name": "Boo"}, {"name": "Cheer"}], "max_seconds": 1 / 3}
    with yard(rewards={"kill": 10, "score": 0, "cheer": cheer}, **options) as env:
        began = env.match.tick
        assert kill(env)[1][ME] == pytest.approx(10.5)
        assert act(env, request=2)[1] == {ME: 0, YOU: 1}
        _, rewards, ended, cut, _ = act(env, request=1)
        assert rewards[YOU] == 0 and all(cut.values()) and not any(ended.values())
        assert env.match.tick - began == 10


def test_a_reward_that_reads_no_field_is_an_error():
    env = yard(rewards={"typo": {"event": "Damage", "who": "attacker"}})
    with env, pytest.raises(SheliakError, match=r"'typo' reads the field 'attacker'.*instigator"):
        kill(env)


@pytest.mark.slow
def test_a_phase_that_never_ends_does_not_hang_a_reset():
    with parallel_env("plaza", agents=1, bots=0, skip_phases=["Game.Strolling"]) as env:
        env.reset()
        assert env.match.time == pytest.approx(120) and env.agents


class Steering:
    space = spaces.Box(0, 360, (1,))

    def command(self, player, action):
        return Command(yaw=float(action[0]), pressed=("Input.Slot.Next",))


class Compass:
    space = spaces.Box(0, 360, (2,))

    def observe(self, player, sensed):
        return np.array([player.pawn.yaw, sensed[0]], np.float32)


def test_python_replaces_actions_observations_and_rewards():
    def uses(player, messages, weighted):
        return sum(m.event == "Ability.Activated" and "slot" in m.ability for m in messages)

    with yard(agents=1, actions=Steering(), observations=Compass(), reward=uses) as env:
        seen, rewards, *_ = env.step({ME: [40.0]})
        assert (seen[ME].tolist(), rewards[ME]) == ([40, 1], 1)
        with pytest.raises(ActionError, match="no NaN"):
            env.step({ME: [np.nan]})


def test_a_policy_in_a_slot_aims_and_kills():
    options = {"content": YARD, "buttons": [FIRE]}
    with yard(buttons=[FIRE]) as env:
        names, asked = env.observation_names, []

    def policy(observation):
        asked.append(seen := dict(zip(names, observation, strict=True)))
        aim = [seen[f"enemy.0.{axis}.fine"] for axis in ("turn", "tilt")]
        nudges = [0 if abs(off) < 0.2 else 1 if off > 0 else 2 for off in aim]
        return [0, 0, *nudges, seen["enemy.0.seen"] and not any(nudges)]

    roster = [Slot(controller=policy_controller(policy, "yard", **options))]
    with Match("yard", content=YARD, roster=roster, players=["Ada"]) as match:
        learner, ada = match.players
        match.game.move(ada, (-1.5, 3, 0))
        match.run(4)
        assert (learner.kills, len(asked)) == (1, 30)


@pytest.mark.slow
def test_a_game_that_waits_for_a_pick_starts_at_once():
    with parallel_env("ninja") as env:
        env.reset(seed=0)
        assert env.match.game.state.phases == ("Game.Playing",) and env.match.time < 1
