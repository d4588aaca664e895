from collections import defaultdict
from functools import partial
from math import cos, sin

import pytest

from sheliak.core import Tracer
from sheliak.gameplay import Scoring
from sheliak.gameplay.bots import Objective

AWAY = (0, -26, 3.5)


@pytest.fixture
def open_control(scenario):
    return partial(scenario, "control", players=("Ada", "Bob", "Cy"))


def points_of(match):
    return match.game.state.actor.get(Scoring).points


def stand(match, player, point):
    x, y, z = point.actor.position
    match.place(player, (x - 1 + player.id % 3, y, z + 0.05))


@pytest.fixture
def match(open_control):
    """Ada and Cy against Bob, just after play has begun."""
    match = open_control(phase="Game.Playing")
    match.run(0.2)
    return match


def test_a_lone_team_captures_a_point_in_five_seconds(match):
    (ada, bob, _), (a, b, c) = match.players, points_of(match)
    stand(match, ada, b)
    match.run(4.9)
    assert b.holder is None and b.progress == pytest.approx(0.98, abs=0.01)
    report = ada.actor.components["ControlReport"]
    assert (report.point, report.status, report.ours) == ("B", "capturing", True)
    match.run(0.15)
    assert (a.holder, b.holder, c.holder) == (None, 1, None)
    captures = match.events("Control.Captured")
    assert [(m.point, m.team, m.players) for m in captures] == [("B", 1, [ada.id])]
    assert (report.news, bob.actor.components["ControlReport"].news) == ("captured", "taken")
    match.place(ada, AWAY)
    match.run(0.1)
    assert report.point == ""


def test_a_second_teammate_makes_it_four_seconds(match):
    (ada, _, cy), b = match.players, points_of(match)[1]
    stand(match, ada, b), stand(match, cy, b)
    match.run(3.9)
    assert b.holder is None
    match.run(0.15)
    assert b.holder == 1


def test_a_contest_pauses_a_capture_until_one_side_is_dead(match):
    (ada, bob, cy), b = match.players, points_of(match)[1]
    stand(match, ada, b)
    match.run(2)
    stand(match, bob, b), stand(match, cy, b)
    match.run(8)
    assert b.progress == pytest.approx(0.4, abs=0.01)
    assert b.status == "contested"
    match.expect("Control.Contested", times=1)
    match.kill(bob)
    match.run(2.6)
    assert b.holder == 1


def test_an_enemys_point_is_neutralised_before_it_is_captured(match):
    (ada, bob, _), a = match.players, points_of(match)[0]
    stand(match, ada, a)
    match.run(5.1)
    match.forget()
    match.place(ada, AWAY), stand(match, bob, a)
    match.run(2.9)
    assert a.holder == 1 and a.actor.get(Objective).urgency == {1: 2}
    match.run(0.2)
    assert a.holder is None and a.actor.get(Objective).urgency == {}
    match.run(5)
    lost, won = match.events("Control")
    assert (lost.event, lost.team, lost.loser) == ("Control.Neutralised", 2, 1)
    assert a.holder == won.team == 2 and won.time - lost.time == pytest.approx(5)


def test_progress_drifts_back_when_a_point_is_left(match):
    (ada, bob, _), (a, b, _) = match.players, points_of(match)
    stand(match, ada, a)
    match.run(5.1)
    stand(match, ada, b), stand(match, bob, a)
    match.run(1.5)
    match.place(ada, AWAY), match.place(bob, (0, 26, 3.5))
    match.run(2)
    assert (a.progress, b.progress) == pytest.approx((0.7, 0.1), abs=0.02)
    match.run(4)
    assert (a.progress, a.holder, b.progress, b.claimant) == (1, 1, 0, None)


def test_each_held_point_scores_one_every_two_seconds(match):
    for player, point in zip(match.players, points_of(match), strict=True):
        stand(match, player, point)
    match.run(5.1)
    assert match.scores == {1: 0, 2: 0}
    match.run(20)
    assert match.scores == {1: 20, 2: 10}


def test_a_reset_restores_points_and_scores(match):
    b = points_of(match)[1]
    stand(match, match.players[0], b)
    match.run(9)
    assert match.scores[1] == 2
    match.game.reset()
    match.run(5)
    assert (b.holder, b.progress, match.scores) == (None, 0, {1: 0, 2: 0})


def test_nothing_counts_before_or_after_play(open_control):
    match = open_control(overrides="experiences/control.rules.ControlScoring.target=2")
    ada, (a, b, _) = match.players[0], points_of(match)
    match.run(0.2)
    stand(match, ada, b)
    match.run(3)
    assert b.progress == 0
    match.wait_for_phase("Game.Playing")
    match.run(0.2)
    stand(match, ada, b)
    match.run(8.2)
    assert match.winner == 1
    stand(match, ada, a)
    match.run(6)
    assert a.progress == 0 and match.scores == {1: 2, 2: 0}


def test_no_point_sees_a_start_and_teams_come_back_on_their_own_side(match):
    clear_line = match.scene.get(Tracer).clear_line
    for point in points_of(match):
        x, y, z = point.actor.position
        eyes = [(x + r * cos(n), y + r * sin(n), z + 1.7) for r in (1, 3.5) for n in range(25)]
        for start in match.experience.map.all_starts():
            head = (*start.position[:2], start.position[2] + 1.7)
            assert not any(clear_line(eye, head) for eye in eyes), (point.label, start)
    ada, bob, _ = match.players
    match.place(bob, AWAY)
    match.game.respawn(ada)
    assert ada.pawn.position.y < -20


@pytest.mark.parametrize(
    ("seeds", "target"), [([1], 40), pytest.param(range(1, 11), 135, marks=pytest.mark.slow)]
)
def test_bot_matches_end_on_the_target_and_points_change_hands(scenario, seeds, target):
    winners = set()
    for seed in seeds:
        length = f"experiences/control.rules.ControlScoring.target={target}"
        match = scenario("control", seed=seed, bots=8, overrides=length)
        holders = defaultdict(set)
        match.run()
        for capture in match.events("Control.Captured"):
            holders[capture.point].add(capture.team)
        assert match.scores[match.winner] >= target, seed
        assert len(holders) == 3 and {1, 2} in holders.values(), seed
        winners.add(match.winner)
    assert winners == {1, 2} or len(seeds) < 10


@pytest.mark.parametrize("side", [1, -1])
def test_the_quarrys_launch_pads_land_on_its_benches(match, side):
    ada = match.players[0]
    match.place(ada, (8.2 * side, -6.2 * side, 0))
    match.run(3)
    x, _, z = ada.pawn.position
    assert 12 < x * side < 17 and z == pytest.approx(3.5, abs=0.1)


def test_a_bot_that_leaves_takes_its_claim_along(scenario):
    match = scenario("control", bots=1)
    objectives = [point.actor.get(Objective) for point in points_of(match)]
    match.run(1.5)
    assert any(objective.claims for objective in objectives)
    match.leave(match.players[0])
    match.step()
    assert not any(objective.claims for objective in objectives)
