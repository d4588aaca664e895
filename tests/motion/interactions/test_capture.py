"""Real two-person capture."""

import numpy as np
import pytest

from sheliak.core import direction_of
from sheliak.motion.importing import read_motion
from sheliak.motion.interactions import Availability, InteractionDatabase, Take
from tests.support.interactions import Stage, placement_error


@pytest.fixture(scope="module")
def read_take(third_party_file):
    def read(name, *stems, **settings):
        files = [read_motion(third_party_file(f"motion/cmu/pairs/{stem}.bvh")) for stem in stems]
        return Take(name, [f.clip().clip() for f in files], [f.skeleton for f in files], **settings)

    return read


@pytest.fixture(scope="module")
def handshake(read_take):
    take = read_take("shake", "18_01", "19_01", entry=(0.0, 0.55))
    return InteractionDatabase("handshake", ("first", "second"), [take])


@pytest.fixture(scope="module")
def salsa(read_take):
    names = [f"salsa_{number:02}" for number in (2, 3, 5, 7, 12, 14)]
    takes = [read_take(name, f"{name}_a", f"{name}_b") for name in names]
    return InteractionDatabase("salsa", ("lead", "follow"), takes)


def run_until_started(stage, pair):
    for _ in range(120):
        stage.step(walkers=pair)
        if pair[0].result:
            return pair[0].result
    pytest.fail("they never met")


def hips_and_hands(member):
    """Where the root-space clip, drawn at the actor, puts the hips and the right hand."""
    result = member.result
    part = result.database.part(result.clip, result.role)
    joints = part.skeleton.model_matrices(part.clip.sample(result.time))[:, 3, :3]
    ahead, right = (np.array(direction_of(member.actor.yaw - turn)) for turn in (0, 90))
    world = joints @ np.array([right, ahead, (0, 0, 1)]) + member.actor.position
    return world[[0, part.skeleton.index("RightHand")]]


@pytest.mark.parametrize("bearing", [0, 70, 155, 260])
@pytest.mark.parametrize(
    ("bend", "speed"), [(0, 1.0), (25, 0.8), (-25, 1.2), (45, 1.0), (-45, 0.7)]
)
def test_two_who_approach_find_the_handshake_and_reach_its_placement(
    handshake, bearing, bend, speed
):
    stage = Stage()
    wanted = Availability(handshake)
    pair = [
        stage.add(*(direction_of(yaw) * -3)[:2], yaw, wanted, speed=speed)
        for yaw in (bearing, bearing + 180 + bend)
    ]
    assert run_until_started(stage, pair).clip == "shake"
    assert {member.result.role for member in pair} == {"first", "second"}
    stage.step(12)
    gaps = []
    while pair[0].result:
        distance, angle = placement_error(*pair)
        assert distance < 0.05
        assert angle < 5
        gaps.append(np.linalg.norm(hips_and_hands(pair[0]) - hips_and_hands(pair[1]), axis=1))
        stage.step()
    # As measured on the files: the hips come within 0.74 m, and the wrists within 0.376 m.
    assert np.min(gaps, axis=0) == pytest.approx((0.74, 0.376), abs=0.01)
    assert pair[0].ending.reason == "finished"


def test_the_salsa_pairs_work_as_a_second_database(handshake, salsa):
    stage = Stage()
    both = Availability(handshake), Availability(salsa)
    dancers = stage.pair(*both, apart=0.6, speed=0.0)
    walkers = stage.pair(*both, x=10, apart=1.9)
    stage.step(14)
    assert [view.database for view in stage.system.running] == ["salsa", "handshake"]
    assert {member.result.role for member in dancers} == {"lead", "follow"}
    while dancers[0].result:
        distance, angle = placement_error(*dancers)
        assert distance < 0.05
        assert angle < 5
        stage.step()
    assert (dancers[0].ending.reason, walkers[0].ending.reason) == ("finished", "finished")


def test_mirroring_capture_swaps_the_hands(read_take):
    take = read_take("shake", "18_01", "19_01")
    mirror = take.mirrored()
    skeleton = take.skeletons[0]
    real, mirrored = (
        skeleton.model_matrices(one.clips[0].sample(1.0))[skeleton.index(hand), 3, :3]
        for one, hand in ((take, "RightHand"), (mirror, "LeftHand"))
    )
    assert mirrored == pytest.approx(real * (-1, 1, 1), abs=0.06)
