import numpy as np
import pytest

from sheliak.motion import Pose
from sheliak.motion.matching import build_database, foot_slide
from tests.support.captures import ROUTE, drive, subject_16


def steps(positions):
    return np.linalg.norm(np.diff(positions, axis=0), axis=-1)


@pytest.fixture(scope="module")
def captures(third_party_file):
    """The database, and each clean clip's joints at 60 Hz, straight from its file."""
    skeleton, clips = subject_16(third_party_file("motion/cmu/locomotion"))
    raw = {
        name: skeleton.model_matrices(Pose(clip.rotations[::2], clip.roots[::2]))[..., 3, :3]
        for name, clip in clips.items()
        if name != "16_15"
    }
    return build_database(skeleton, clips), raw


def check(captures, route):
    """Returns the route's foot slide."""
    database, raw = captures
    toes, recording = list(database.joints.toes), drive(database, route)
    slide = foot_slide(recording.positions[:, toes])
    slides = [foot_slide(clip[:, toes]) for clip in raw.values()]
    assert slide <= np.average(slides, weights=[len(clip) for clip in raw.values()])
    largest = np.max([steps(clip).max(0) for clip in raw.values()], axis=0)
    assert (steps(recording.positions).max(0) <= 1.5 * largest).all()
    for body in (recording.roots, recording.positions[:, database.joints.hips]):
        assert np.linalg.norm(body[:, :2] - recording.capsules[:, :2], axis=1).max() <= 0.15
    return slide


def test_a_route_of_starts_stops_and_turns_is_as_clean_as_the_captures(captures):
    assert check(captures, ROUTE) < 0.001


@pytest.mark.parametrize("seed", range(1, 7))
def test_so_is_a_route_of_sharp_random_changes(captures, seed):
    random = np.random.default_rng(seed)
    legs = [
        (random.uniform(0.3, 3), random.choice([0, 1, 1.6, 2.6, 4]), random.uniform(-180, 180))
        for _ in range(30)
    ]
    check(captures, legs)


def test_the_fault_and_the_jumps_are_left_out(captures):
    cut = {(skip.name, skip.reason) for skip in captures[0].skipped if skip.reason != "short"}
    assert cut == {("16_15", "fault"), ("16_02", "jump"), ("16_05", "jump")}


def test_speeds_and_turns_are_what_was_performed(captures):
    database, _ = captures
    frames = {(c.name, c.mirrored): slice(c.start, c.stop) for c in database.ranges}
    assert database.speeds[frames["16_35", False]].mean() == pytest.approx(2.8, abs=0.15)
    for mirrored, turn in ((False, 93), (True, -93)):
        turned = database.turn_rates[frames["16_17", mirrored]].sum() / 60
        assert turned == pytest.approx(turn, abs=12)
