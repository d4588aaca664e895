import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.motion.interactions import InteractionDatabase, Take, Weights
from tests.support.interactions import SKELETON, converging, meeting, walk, wandering


def test_entry_frames_are_those_in_the_window_at_the_entry_rate():
    assert meeting().entry_count == 25
    assert meeting(entry_rate=10).entry_count == 9
    assert meeting(mirror=True).entry(27) == ("meet mirrored", pytest.approx(2 / 30))


def test_a_root_track_follows_the_hips_unless_it_is_given():
    times = np.arange(61) / 30
    track = np.column_stack((times, 2 * times, 150 + 40 * times))
    db = InteractionDatabase("db", "ab", [Take("t", [walk(track)] * 2, SKELETON)])
    assert db.part("t", "a").track == pytest.approx(track)
    assert db.part("t", "b").root_at(1.01) == pytest.approx((1.01, 2.02, 190.4))


def test_a_clip_in_root_space_stays_at_the_origin_facing_forward():
    take = wandering(np.random.default_rng(0), 2, "t")
    clip = InteractionDatabase("db", "ab", [take]).part("t", "b").clip
    assert clip.roots == pytest.approx(np.tile((0, 0, 1), (90, 1)))
    assert np.abs(clip.rotations[:, 0, 0]) == pytest.approx(1)


def test_mirroring_swaps_the_feet_and_reflects_the_track():
    take = wandering(np.random.default_rng(0), 2, "t")
    db = InteractionDatabase("db", "ab", [take], mirror=True)
    real, mirrored = db.part("t", "a"), db.part("t mirrored", "a")
    assert mirrored.track == pytest.approx(real.track * (-1, 1, -1))
    assert mirrored.points == pytest.approx(real.points[:, [1, 0, 2]] * (-1, 1, 1))


TAKE = converging()
FOOTLESS = replace(SKELETON, names=tuple("abcdefg"))


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: InteractionDatabase("x", "aa", [TAKE]), "2 to 4 roles, with different names"),
        (lambda: meeting("abcde"), "2 to 4 roles"),
        (lambda: InteractionDatabase("x", "abc", [TAKE]), "3 roles, but its take 'meet' has 2"),
        (lambda: InteractionDatabase("x", "ab", []), "one or more takes"),
        (lambda: meeting(warp_weights=(0, 0)), "at most one may be 0"),
        (lambda: meeting(cost_limit=float("nan")), "'meeting' needs a finite cost_limit"),
        (lambda: meeting(warp_seconds=0), "warp_seconds of 0.01 or more"),
        (lambda: meeting().part("met", "a"), "no take 'met'.*'meet'"),
        (lambda: Weights(pose=-1), "'pose' must be 0 or more"),
        (lambda: replace(TAKE, entry=(2.5, None)), "lasts 2.00 s"),
        (lambda: replace(TAKE, tracks=TAKE.tracks[:1]), "x, y and yaw"),
        (lambda: Take("t", [TAKE.clips[0], walk(np.zeros((5, 3)))], SKELETON), "differ in length"),
        (lambda: InteractionDatabase("x", "ab", [replace(TAKE, skeleton=FOOTLESS)]), "left foot"),
    ],
)
def test_a_bad_database_is_refused_with_the_cause(make, problem):
    with pytest.raises(SheliakError, match=problem):
        make()


def test_databases_and_participants_can_be_imported_without_the_kernels():
    code = "from sheliak.motion.interactions import InteractionDatabase, Participant; import sys\n"
    subprocess.run([sys.executable, "-c", code + "assert 'numba' not in sys.modules"], check=True)
