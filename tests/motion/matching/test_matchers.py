import numpy as np
import pytest

from sheliak.core import SheliakError, wrap_angle
from sheliak.geometry import transforms
from sheliak.motion.matching import (
    Matcher,
    Matchers,
    Steering,
    Tuning,
    build_database,
    foot_slide,
    predict_trajectory,
)
from tests.support.captures import drive
from tests.support.walker import TOE_HEIGHT, TOES, skeleton, walk

DT = 1 / 60
STILL = (0, 0, 0)
ROUTE = ((1, 0, 0), (2, 1.0, 0), (2, 1.3, 70), (2, 0, 0), (2, 0.7, -100), (2, 0, 0))


def glide(matcher, speed, seconds, tags=("standing",)):
    """Carries the capsule along +Y, facing that way. Yields after each update."""
    start = matcher.root[1]
    for step in range(1, round(seconds / DT) + 1):
        velocity = (0, speed, 0)
        matcher.update(DT, (0, start + speed * step * DT, 0), 0, velocity, velocity, 0, tags)
        yield step


def test_a_prediction_is_where_a_steered_capsule_goes():
    capsule, wish = Steering((1, 2, 0), 170), (2, -2, 0)
    predicted = predict_trajectory((1, 2, 0), 170, STILL, wish, times=(0.5, 3))
    for _ in range(30):
        capsule.update(DT, wish)
    assert predicted[0] == pytest.approx((*capsule.position[:2], capsule.yaw))
    # In the end it lags by halflife / ln 2 seconds, and it has turned the short way.
    lag = 0.2 / np.log(2)
    assert predicted[1] == pytest.approx((1 + 2 * (3 - lag), 2 - 2 * (3 - lag), -135), abs=1e-4)
    assert -180 < capsule.yaw < -135


@pytest.mark.parametrize("desired_yaw", [None, -20])
def test_a_matcher_predicts_the_same_trajectory(gaits, desired_yaw):
    matcher, capsule = Matcher(gaits), ((3, 4, 1), 90, (0.5, 0, 0), (-1, 1, 0), desired_yaw)
    matcher.update(DT, *capsule)
    assert matcher.trajectory == pytest.approx(predict_trajectory(*capsule))
    x, y, _ = matcher.trajectory[-1] - (3, 4, 0)
    assert matcher.features[19:21] == pytest.approx((y, -x))
    assert matcher.features[:15] == pytest.approx(gaits.raw_features[matcher.frame, :15])


def test_the_clip_follows_the_speed_and_the_tags(gaits):
    matcher = Matcher(gaits)
    for speed, tag, name in (
        (0, "standing", "idle"),
        (1.2, "standing", "walk"),
        (-0.8, "standing", "back"),
        (0.8, "crouched", "sneak"),
        (0, "crouched", "crouch"),
        (0, "standing", "idle"),
    ):
        for _ in glide(matcher, speed, 1.5, (tag,)):
            assert matcher.clip.tags == (tag,)
        assert matcher.clip.name == name


def test_a_clip_that_fits_is_played_as_it_is(gaits):
    matcher, footfalls, searches = Matcher(gaits), [], 0
    list(glide(matcher, 1.2, 2))
    first = matcher.frame - matcher.clip.start
    for step in glide(matcher, 1.2, 3):
        assert abs((matcher.frame - matcher.clip.start - first - step + 1) % 60 - 1) <= 1
        assert matcher.contacts == tuple(gaits.contacts[matcher.frame])
        footfalls += matcher.footfalls
        searches += matcher.searched
    assert footfalls in ([0, 1] * 3, [1, 0] * 3)
    assert searches == 30


def test_a_sudden_change_of_stick_is_searched_at_once(gaits):
    matcher = Matcher(gaits, Tuning(search_interval=10))
    searched = [matcher.searched for speed in (0, 1.2) for _ in glide(matcher, speed, 3 * DT)]
    assert searched == [True, False, False, True, False, False]


@pytest.mark.parametrize(("speed", "rate"), [(1.1, 1.1), (3, 1.25), (0.5, 0.8)])
def test_playback_keeps_up_with_the_capsule_within_limits(speed, rate):
    matcher = Matcher(build_database(skeleton(), {"walk": walk(1.0)}))
    list(glide(matcher, speed, 2, ()))
    assert matcher.rate == pytest.approx(rate, abs=1e-3)


def test_a_clip_that_does_not_loop_never_runs_out():
    database = build_database(skeleton(), {"walk": walk(1.0, cycles=2, loop=False)})
    matcher = Matcher(database)
    assert sum(len(matcher.footfalls) for _ in glide(matcher, 1.0, 10, ())) in (19, 20, 21)


def test_a_jump_between_clips_is_blended_away(gaits):
    matcher = Matcher(gaits)
    list(glide(matcher, 0, 0.5))
    heights = [matcher.positions[0, 2] for _ in glide(matcher, 0, 1, ("crouched",))]
    assert heights[0] == pytest.approx(0.85)
    assert heights[-1] == pytest.approx(0.6, abs=1e-4)
    assert -0.03 < np.diff(heights).min() <= np.diff(heights).max() <= 0


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_locked_feet_stay_put_and_above_the_floor(gaits, rate):
    locked = drive(gaits, ROUTE, rate).positions[:, TOES]
    loose = drive(gaits, ROUTE, rate, Matcher(gaits, Tuning(lock_feet=False))).positions[:, TOES]
    assert foot_slide(locked) < foot_slide(loose) / 3
    assert locked[..., 2].min() > TOE_HEIGHT - 0.005


def test_a_body_that_turns_on_the_spot_steps_round(gaits):
    matcher, capsule = Matcher(gaits), Steering()
    for _ in range(240):
        capsule.update(DT, STILL, 170)
        matcher.update(DT, STILL, capsule.yaw, STILL, STILL, 170, ("standing",))
    left, right = matcher.positions[TOES]
    assert matcher.root[3] == pytest.approx(170, abs=1)
    assert left[0] > right[0]
    assert (left[2], right[2]) == pytest.approx((TOE_HEIGHT, TOE_HEIGHT), abs=1e-3)


def test_the_body_stays_with_a_capsule_that_is_thrown_about(gaits):
    matcher, random, position = Matcher(gaits), np.random.default_rng(0), np.zeros(3)
    for _ in range(500):
        position += random.uniform(-0.5, 0.5, 3)
        yaw, dt = random.uniform(-720, 720), random.choice((0, DT, 0.3, 50))
        matcher.update(dt, position, yaw, random.normal(size=3) * 5, random.normal(size=3) * 5)
        assert np.linalg.norm(matcher.root[:3] - position) <= 0.15
        assert np.linalg.norm((matcher.positions[0] - position)[:2]) <= 0.15
        assert abs(wrap_angle(matcher.root[3] - yaw)) <= 60 + 1e-9
        assert np.linalg.norm(matcher.pose.rotations, axis=1) == pytest.approx(1)


def test_the_pose_under_the_root_gives_the_world_positions(gaits):
    matcher = Matcher(gaits)
    drive(gaits, ROUTE[:3], matcher=matcher)
    root = transforms.to_matrices(transforms.from_angles((matcher.root[3], 0, 0)), matcher.root[:3])
    world = gaits.skeleton.model_matrices(matcher.pose) @ root
    assert matcher.positions == pytest.approx(world[:, 3, :3])
    assert transforms.to_matrices(matcher.rotations, matcher.positions) == pytest.approx(world)


@pytest.mark.parametrize("distance", [1, 50])
def test_a_teleport_leaves_nothing_behind(gaits, distance):
    used, new = Matcher(gaits), Matcher(gaits)
    drive(gaits, ROUTE[:3], matcher=used)
    place = (used.root[0] + distance, used.root[1], 2)
    if distance < 2:
        used.reset()
    for _ in range(20):
        for matcher in (used, new):
            matcher.update(DT, place, 30, STILL, (1, 0, 0))
        assert used.positions == pytest.approx(new.positions)


def test_without_a_pose_the_frames_and_roots_are_the_same(gaits):
    posed, bare = (drive(gaits, ROUTE, matcher=Matcher(gaits, pose=p)) for p in (True, False))
    assert np.array_equal(posed.frames, bare.frames)
    assert np.array_equal(posed.roots, bare.roots)
    assert bare.positions.size == 0


def test_many_in_one_call_move_as_they_do_one_by_one(gaits):
    together, apart = Matchers(gaits, 4), Matchers(gaits, 4)
    velocities = np.array([(0, 1.2, 0), (0.6, 0, 0), (0, 0.8, 0), (1, 1, 0)])
    tags, active = [("standing",), (), ("crouched",), ()], [True, True, True, False]
    for step in range(60):
        positions = velocities * step * DT
        together.update(DT, positions, np.zeros(4), velocities, velocities, None, tags, active)
        for who in range(3):
            apart[who].update(DT, positions[who], 0, *[velocities[who]] * 2, None, tags[who])
    assert np.array_equal(together.positions, apart.positions)
    assert together[2].clip.name == "sneak"
    assert together[3].root == (0, 0, 0, 0)


def test_a_crowd_spreads_its_searches_over_the_frames(gaits):
    crowd, zeros = Matchers(gaits, 60, pose=False), np.zeros((60, 3))
    for step in range(13):
        crowd.update(DT, zeros, 0, zeros, zeros)
        assert step == 0 or 8 <= sum(crowd[who].searched for who in range(60)) <= 12


def test_bad_input_is_refused_and_changes_nothing(gaits):
    matcher = Matcher(gaits)
    list(glide(matcher, 1, 0.5))
    before = matcher.positions.copy()
    with pytest.raises(SheliakError, match="finite numbers"):
        matcher.update(DT, STILL, 0, (np.nan, 0, 0), STILL)
    with pytest.raises(SheliakError, match="time step"):
        matcher.update(-1, STILL, 0, STILL, STILL)
    with pytest.raises(SheliakError, match="did you mean 'standing'"):
        matcher.update(DT, STILL, 0, STILL, STILL, tags=("stand",))
    assert np.array_equal(matcher.positions, before)
    with pytest.raises(SheliakError, match="3 matchers need a row each"):
        Matchers(gaits, 3).update(DT, np.zeros((2, 3)), 0, STILL, STILL)
