"""Every transition of the guards' table, played out on a yard."""

from math import dist

import pytest

from sheliak.core import MontagePlayer, angles_of
from tests.support.ninja_guards import Drill

STATES = ("Roam", "Heard", "Spotted", "Search", "Alerted")
KEYS = "SelfActor TargetActor CanSeePlayer CanHearPlayer TargetLocation LastKnownPos IsSpotted"


@pytest.fixture(scope="module")
def loaded():
    with Drill() as drill:
        yield drill


@pytest.fixture
def yard(loaded):
    return loaded.cleared()


@pytest.fixture
def drill(yard):
    return yard.post()


def near(drill, place, within=1.0):
    return lambda: dist(drill.pawn.position, place) < within


def is_looking_around(drill):
    return any(entry[0].endswith("/look_around") for entry in drill.pawn.get(MontagePlayer).playing)


def test_the_blackboard_has_its_nine_keys(drill):
    assert list(drill.board) == [*KEYS.split(), "IsAlerted", "IsSmokeBombed"]
    assert drill.board["SelfActor"] is drill.pawn


def test_roam_walks_its_waypoints_in_a_loop(yard):
    waypoints = [(2, 0, 0), (2, 2, 0), (0, 2, 0)]
    drill = yard.post(waypoints=waypoints, pause=0)
    for waypoint in (*waypoints, waypoints[0]):
        drill.wait_until(near(drill, waypoint, 0.5), within=6)
    assert drill.states == ["Roam"]


def test_roam_to_heard_and_with_nothing_there_back_to_its_post(drill):
    drill.noise((0, -5, 0))
    drill.until("Heard")
    assert drill.board["LastKnownPos"] == (0, -5, 0)
    drill.wait_until(near(drill, (0, -5, 0)), within=4)
    assert drill.speed <= drill.guard.walk_speed + 0.01
    drill.wait_until(lambda: is_looking_around(drill), within=1)
    assert drill.until("Roam", 4) == pytest.approx(3.0, abs=0.25)
    assert drill.states == ["Roam", "Heard", "Roam"]
    drill.run(5)
    assert near(drill, (0, 0, 0), 0.5)()
    assert drill.pawn.forward.y > 0.999


def test_a_noise_out_of_earshot_is_not_heard(drill):
    drill.noise((0, 14.5, 0))
    drill.run(0.5)
    assert drill.states == ["Roam"]


@pytest.mark.parametrize("state", ["Roam", "Heard", "Search"])
def test_seeing_a_player_leads_to_spotted(drill, state):
    drill.bring_to(state)
    drill.show()
    drill.until("Spotted")
    assert drill.states[-2:] == [state, "Spotted"]
    assert drill.board["TargetActor"] is drill.ada.pawn
    assert drill.board["IsSpotted"]
    assert not drill.board["CanHearPlayer"]


@pytest.mark.parametrize("looking", [False, True])
def test_heard_goes_to_a_new_noise(drill, looking):
    drill.noise((0, 3, 0))
    drill.until("Heard")
    drill.wait_until(lambda: is_looking_around(drill) or not looking, within=3)
    drill.noise((4, 0, 0))
    drill.wait_until(near(drill, (4, 0, 0)), within=3.5)
    assert drill.states == ["Roam", "Heard"]


def test_spotted_walks_toward_the_player_and_alerts_after_two_seconds(drill):
    drill.bring_to("Spotted")
    assert (drill.guard.spotted_tick, drill.guard.alert_tick - 60) == (drill.tick,) * 2
    drill.run(1)
    assert drill.speed == pytest.approx(drill.guard.walk_speed, abs=0.05)
    assert drill.pawn.position.y > 1
    assert drill.until("Alerted", 1.1) == pytest.approx(1.0)
    assert drill.states == ["Roam", "Spotted", "Alerted"]
    assert drill.board["IsAlerted"]
    assert drill.guard.alert_tick is None


@pytest.mark.parametrize(("seconds", "then"), [(1.9, []), (59 / 30, []), (2.0, ["Alerted"])])
def test_only_two_whole_seconds_in_sight_alert(drill, seconds, then):
    drill.bring_to("Spotted")
    drill.run(seconds)
    drill.hide()
    drill.run(0.5)
    assert drill.states == ["Roam", "Spotted", *then, "Search"]


def test_a_wall_breaks_sight(yard):
    drill = yard.post(position=(20, -6, 0))
    drill.put((20, -1, 0))
    drill.until("Spotted")
    drill.put((20, 1, 0))
    drill.until("Search")


def test_search_goes_to_where_it_last_saw_looks_around_and_gives_up(drill):
    drill.bring_to("Search")
    assert dist(drill.board["LastKnownPos"], (0, 9, 0)) < 0.1
    drill.wait_until(near(drill, (0, 9, 0)), within=6)
    drill.wait_until(lambda: is_looking_around(drill), within=1)
    drill.until("Roam", 3.3)
    assert drill.states == ["Roam", "Spotted", "Search", "Roam"]
    assert not drill.board["IsSpotted"]


def test_the_two_seconds_start_again_after_a_search(drill):
    drill.bring_to("Spotted")
    drill.run(1.5)
    drill.hide()
    drill.until("Search")
    drill.show()
    drill.until("Spotted")
    assert drill.until("Alerted", 2.1) == pytest.approx(2.0)


def test_search_to_heard_and_then_to_roam(drill):
    drill.bring_to("Search")
    drill.noise((3, 0, 0))
    drill.until("Heard")
    drill.wait_until(near(drill, (3, 0, 0)), within=3)
    drill.until("Roam", 4)
    assert drill.states[-3:] == ["Search", "Heard", "Roam"]


@pytest.mark.parametrize("state", ["Spotted", "Alerted"])
def test_sight_dominates_a_noise(drill, state):
    drill.bring_to(state)
    drill.noise((5, 0, 0))
    drill.run(0.3)
    assert drill.states[-1] == state
    assert dist(drill.board["LastKnownPos"], drill.ada.pawn.position) < 0.1
    drill.hide()
    drill.run(0.5)
    assert drill.states[-2:] == [state, "Search"]


def test_alerted_runs_into_range_and_attacks(drill):
    drill.bring_to("Alerted")
    drill.run(0.5)
    assert drill.speed == pytest.approx(drill.guard.run_speed, abs=0.05)
    drill.wait_until(lambda: len(drill.events("Damage")) == 2, within=6)
    for blow in drill.events("Damage"):
        assert (blow.actor, blow.instigator, blow.amount) == (drill.ada.pawn.id, drill.pawn.id, 20)
    assert drill.states == ["Roam", "Spotted", "Alerted"]


def test_ducking_at_its_feet_does_not_shake_it_off_and_its_cone_narrows_afterwards(drill):
    drill.show(3)
    drill.hold(drill.ada, "Input.Crouch", seconds=6)
    assert drill.states == ["Roam", "Spotted", "Alerted"]
    drill.hide()
    drill.until("Search")
    assert drill.senses.half_angle == 45


def test_alerted_to_search_at_a_walk_and_no_longer_alerted(drill):
    drill.bring_to("Alerted")
    drill.run(0.3)
    drill.hide()
    drill.until("Search")
    assert not drill.board["IsAlerted"]
    drill.run(0.7)
    assert drill.speed == pytest.approx(drill.guard.walk_speed, abs=0.05)


@pytest.mark.parametrize("state", STATES)
def test_smoke_stops_any_state_and_clears_to_roam(drill, state):
    drill.bring_to(state)
    drill.run(0.3)
    with drill.smoke():
        drill.until("SmokeBombed")
        assert drill.states[-2:] == [state, "SmokeBombed"]
        drill.show(2)
        drill.noise((1, 1, 0))
        drill.run(2)
        assert drill.states[-2:] == [state, "SmokeBombed"]
        assert [key for key in drill.board if drill.board.is_set(key)] == [
            "SelfActor",
            "IsSmokeBombed",
        ]
        assert drill.speed == 0
        assert drill.guard.alert_tick is None
    drill.until("Spotted", 0.4)
    assert drill.states[-3:] == ["SmokeBombed", "Roam", "Spotted"]


def test_smoke_spoils_a_swing(drill):
    drill.bring_to("Alerted")
    drill.wait_for("Ability.Activated", within=3)
    with drill.smoke():
        drill.run(1.5)
    drill.expect_no("Damage")


def test_smoke_between_them_only_hides_the_player(drill):
    drill.bring_to("Spotted")
    with drill.perception.block_sight((0, 7, 1), 2.0):
        drill.until("Search")


def test_turning_the_head_alone_changes_what_is_seen(yard):
    drill = yard.post(pause=1.5)
    drill.put((-8, 0.5, 0))
    drill.run(1)
    assert drill.states == ["Roam"]
    drill.until("Spotted", 2)
    assert (drill.pawn.yaw, drill.speed) == (0, 0)
    # It turns quickly enough to keep the player in sight as its head swings back.
    drill.until("Alerted", 2.1)
    assert drill.states == ["Roam", "Spotted", "Alerted"]
    assert drill.pawn.yaw == pytest.approx(
        angles_of(drill.ada.pawn.position - drill.pawn.position)[0], abs=1
    )


@pytest.mark.parametrize("fate", ["hides", "is downed", "leaves"])
@pytest.mark.parametrize("state", ["Spotted", "Alerted"])
def test_with_two_players_it_picks_the_other_by_way_of_search(drill, state, fate):
    drill.put((1, 12, 0), drill.bob)
    drill.bring_to(state)
    assert drill.board["TargetActor"] is drill.ada.pawn
    if fate == "hides":
        drill.hide()
    elif fate == "is downed":
        drill.hurt(drill.ada, 1000, by=drill.pawn)
    else:
        drill.leave(drill.ada)
        drill.ada = drill.add_player("Ada")
    drill.until("Search")
    drill.until("Spotted")
    assert drill.board["TargetActor"] is drill.bob.pawn
    assert drill.until("Alerted", 2.1) == pytest.approx(2.0)


def test_it_keeps_its_target_when_another_comes_nearer(drill):
    drill.bring_to("Spotted")
    drill.put((1, 5, 0), drill.bob)
    drill.until("Alerted", 2.1)
    assert drill.board["TargetActor"] is drill.ada.pawn


def test_a_blow_from_behind_turns_it_round(drill):
    drill.put((0, -1.5, 0))
    drill.hurt(drill.pawn, 5, by=drill.ada)
    drill.until("Spotted", 1.5)
    assert drill.states == ["Roam", "Heard", "Spotted"]
    assert drill.events("Ability.Activated")[0].ability.endswith("guard_flinch")


def test_it_comes_as_near_as_it_can_to_a_noise_on_a_roof(yard):
    drill = yard.post(position=(-12, 0, 0))
    drill.noise((-20, 0, 2.5))
    drill.wait_until(near(drill, (-20, 0, 0), 3.5), within=5)
    drill.until("Roam", 6)
