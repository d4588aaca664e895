"""Winning and losing both levels, and getting about the temple."""

from contextlib import contextmanager
from math import dist

import pytest

from sheliak import Command, Match
from sheliak.ai.navigation import Navigation
from sheliak.content import Library
from sheliak.core import SheliakError, angles_of
from sheliak.gameplay import Health, Hits
from sheliak.games.ninja.rules.band.grappling import GrappleAnchor
from sheliak.games.ninja.rules.guards import Guard
from sheliak.games.ninja.rules.level import Checkpoint, Mission
from sheliak.physics import Movement, Physics
from tests.support.matches import catalog, heard, hold, hurt, place
from tests.support.ninja_band import pick

USE = "Input.Ability.Use"


@contextmanager
def level(experience, *ninjas, guards=False):
    """The match, its mission, then a player for each ninja."""
    with Match(experience, catalog=catalog(), players=ninjas, bots=0) as match:
        match.step()
        match.step({player: pick(player.nickname) for player in match.players})
        while "Game.Playing" not in match.game.state.phases:
            match.step()
        for guard in () if guards else every(match, Guard):
            guard.actor.destroy()
        match.run(0.2)
        yield match, match.game.state.actor.get(Mission), *match.players


def every(match, kind):
    return [found for actor in match.scene.actors.values() if (found := actor.find(kind))]


def walk(match, player, goal):
    """On foot, by the navmesh's path."""
    for corner in match.scene.get(Navigation).navmesh.find_path(player.pawn.position, goal):
        for _ in range(400):
            if dist(corner[:2], player.pawn.position[:2]) < 0.3:
                break
            yaw = angles_of(corner - player.pawn.position)[0]
            match.step({player: Command(move=(0, 1), yaw=yaw)})
        else:
            pytest.fail(f"stuck at {player.pawn.position}, bound for {corner}")


def use(match, player):
    match.run(0.2)
    match.step({player: Command(pressed=(USE,), held=(USE,))})
    hold(match, {player: Command(held=(USE,))}, 1.2)


def knock_down(match, *players):
    for player in players:
        hurt(match, player, 1000)
    match.run(3)


def test_the_temple_is_won_on_foot_by_lever_scroll_and_way_out():
    with level("ninja", "burdock") as (match, mission, ninja):
        lever, scroll, way_out = mission.goals
        checkpoints = heard(match, "Mission.Checkpoint")
        assert not match.scene.get(Navigation).navmesh.reachable(lever.position, scroll.position)
        for goal in (lever, scroll):
            assert mission.status.objective == goal.text
            walk(match, ninja, goal.position)
            use(match, ninja)
            match.run(2.5)
        assert not match.game.state.decided
        walk(match, ninja, way_out.position)
        assert match.game.state.winner == 1
        assert len(checkpoints) == 2
        match.run(30)
        assert match.game.state.finished


def test_goals_count_only_in_their_order():
    with level("ninja", "tansy") as (match, mission, ninja):
        for goal in mission.goals[1:]:
            place(ninja, goal.position)
            use(match, ninja)
        assert mission.status.done == 0


def test_a_beaten_band_comes_back_to_its_farthest_checkpoint_until_no_tries_are_left():
    with level("ninja", "tansy", "sorrel") as (match, mission, first, second):
        near, far = every(match, Checkpoint)
        for checkpoint in (far, near):
            place(first, checkpoint.actor.position)
            match.run(0.1)
        knock_down(match, first)
        assert mission.status.tries == 3, "one still stands"
        for left in (2, 1, 0):
            knock_down(match, first, second)
            assert mission.status.tries == left
            for player in (first, second):
                assert dist(player.pawn.position, far.actor.position) < 1.5
                assert player.pawn.get(Health).fraction == 1
                assert player.team == 1
        knock_down(match, first, second)
        assert (match.game.state.winner, match.game.state.banner) == (2, "Defeat")


def test_a_ninja_who_runs_off_the_mountain_is_put_back_hurt():
    with level("ninja", "tansy") as (match, mission, ninja):
        falls, pawn = heard(match, "Mission.Fall"), ninja.pawn
        hold(match, {ninja: Command(move=(0, -1))}, 1.2)
        match.run(3)
        assert len(falls) == 1
        assert ninja.pawn is pawn
        assert pawn.get(Movement).grounded
        assert (pawn.get(Health).fraction, mission.status.tries) == (0.75, 3)


def test_defeating_the_boss_wins():
    with level("ninja_boss", "tansy") as (match, mission, ninja):
        (goal,) = mission.goals
        assert (goal.kind, mission.status.objective) == ("defeat", "Defeat Cinder")
        match.scene.get(Hits).deal(goal.actor, 1e5, ninja.pawn)
        match.run(0.2)
        assert (match.game.state.winner, match.game.state.banner) == (1, "Victory")


def test_the_boss_beats_a_ninja_who_does_nothing():
    with level("ninja_boss", "sorrel") as (match, mission, _):
        while not match.game.state.decided and match.scene.clock.now < 300:
            match.run(1)
        assert (match.game.state.winner, mission.status.tries) == (2, 0)


def test_a_map_with_no_goal_is_refused():
    with pytest.raises(SheliakError, match="has no goals"):
        Match("ninja", catalog=catalog('experiences/ninja.map="courtyard"'))


def test_nothing_passes_the_great_wall_at_any_height_while_its_gate_is_shut():
    with level("ninja", "sorrel") as (match, *_):
        physics = match.scene.get(Physics)
        for x in range(-45, 46):
            for z in range(1, 36):
                assert not physics.clear_line((x / 2, 1, z / 2), (x / 2, 7, z / 2))
        # Nor round its ends, from the top of the outer wall.
        for side in (-1, 1):
            for y in range(-26, 30):
                assert not physics.clear_line((22 * side, y, 9), (24 * side, y, 9))


def test_every_anchor_lifts_a_ninja_onto_its_roof():
    with level("ninja", "burdock") as (match, _, ninja):
        navmesh, grappled = match.scene.get(Navigation).navmesh, heard(match, "Ninja.Grappled")
        for anchor in every(match, GrappleAnchor):
            x, y, _ = anchor.actor.position - anchor.actor.forward * 4
            place(ninja, navmesh.nearest((x, y, 0)))
            facing = {"yaw": anchor.actor.yaw}
            hold(match, {ninja: Command(**facing)}, 0.4)
            match.step({ninja: Command(pressed=("Input.Ability.Grapple",), **facing)})
            match.run(3)
            assert grappled.pop().anchor == anchor.actor.id
            assert dist(ninja.pawn.position, anchor.landing_spot) < 1.5, anchor.actor.position
            assert ninja.pawn.position.z > 3


def test_the_slowest_ninja_gets_onto_a_roof_by_crates_and_double_jumps():
    with level("ninja", "burdock") as (match, _, ninja):
        place(ninja, (2.6, -20.2, 0))
        for height, ticks in ((1.6, 17), (3.3, 30)):
            match.run(0.6)
            for tick in range(ticks):
                pressed = ("Input.Jump",) if tick in (0, 10) else ()
                match.step({ninja: Command(move=(0, tick > 5), yaw=-90, pressed=pressed)})
            match.run(0.6)
            assert ninja.pawn.position.z >= height - 0.05


@pytest.mark.slow
def test_guards_can_walk_their_rounds_and_do_not_see_the_start_or_the_checkpoints():
    with level("ninja", "tansy", "sorrel", guards=True) as (match, _, first, second):
        navmesh, guards = match.scene.get(Navigation).navmesh, every(match, Guard)
        assert len(guards) == 11
        for guard in guards:
            for point in (guard.actor.position, *guard.waypoints):
                assert navmesh.nearest(point, 0.3), point
                assert navmesh.reachable(guard.actor.position, point)
        states = heard(match, "AI.State")
        match.run(10)
        for checkpoint in every(match, Checkpoint):
            for number, player in enumerate((first, second)):
                place(player, checkpoint.start_for(number, 2).position)
            match.run(30)
        assert {message.state for message in states} <= {"Roam"}


def guard_at(match, position):
    """The guard who is posted there, with all the others gone."""
    guards = sorted(every(match, Guard), key=lambda guard: dist(guard.actor.position, position))
    for other in guards[1:]:
        other.actor.destroy()
    return guards[0]


@pytest.mark.slow
@pytest.mark.parametrize("smoke", [False, True])
def test_the_gallerys_archer_raises_the_alarm_unless_there_is_smoke(smoke):
    with level("ninja", "tansy", guards=True) as (match, _, ninja):
        guard_at(match, (19.6, -2, 0))
        states = heard(match, "AI.State")
        place(ninja, (19.6, -17, 0))
        hold(match, {ninja: Command(move=(0, 1))}, 1.1)
        match.step({ninja: Command(move=(0, 1), pressed=("Input.Ability.Smoke",) * smoke)})
        hold(match, {ninja: Command(move=(0, 1))}, 0.6)
        match.run(3)
        assert any(message.state == "Alerted" for message in states) != smoke


@pytest.mark.slow
def test_a_noise_maker_thrown_from_the_hedge_draws_the_sentry_off_the_door():
    with level("ninja", "tansy", guards=True) as (match, _, ninja):
        sentry = guard_at(match, (0, -27.6, 0))
        place(ninja, (-8.6, -28.6, 0))
        hidden = {"yaw": -100, "pitch": 25, "held": ("Input.Crouch",)}
        hold(match, {ninja: Command(**hidden)}, 0.3)
        match.step({ninja: Command(pressed=("Input.Ability.NoiseMaker",), **hidden)})
        hold(match, {ninja: Command(**hidden)}, 6)
        assert sentry.state in ("Heard", "Search")
        assert dist(sentry.actor.position, (0, -27.6, 0)) > 2.5


@pytest.mark.parametrize("name", ["temple", "courtyard"])
def test_no_skirting_shares_a_plane_with_a_doorways_lining(name):
    library = Library(catalog())
    with library.acquire(f"ninja:maps/{name}"):
        level = library.get(f"ninja:maps/{name}")
    for piece in (piece for piece in level.pieces() if piece.visible):
        material, lining = level.materials[piece.material], piece.brush.frame()
        for band in material.bands if material.frame and lining else ():
            for axis in (0, 1):
                ours, its = piece.brush.trim(band).vertices[:, axis], lining.vertices[:, axis]
                assert abs(ours[:, None] - its).min() > 0.005, (piece.position, band.material)
