import pytest

from sheliak.core import SheliakError, Tracer, direction_of
from sheliak.gameplay.camera import CameraStack, Fixed, Orbit, Subject, ThirdPerson, TopDown

STILL = Subject((0, 0, 0))
WIDE, AIM = ThirdPerson(field_of_view=80), ThirdPerson(field_of_view=60)


class WallBehind(Tracer):
    y = -1.0

    def sweep_sphere(self, start, end, radius):
        limit = self.y + radius
        return 1.0 if end[1] >= limit else (start[1] - limit) / (start[1] - end[1])


def stack_of(mode, tracer=None):
    stack = CameraStack(tracer)
    stack.set_default(mode)
    stack.update(0, STILL)
    return stack


@pytest.mark.parametrize("frames", [1, 15])
def test_an_override_blends_in_over_half_a_second_and_back_out(frames):
    stack = stack_of(WIDE)

    def quarter_second():
        return [stack.update(0.25 / frames, STILL) for _ in range(frames)][-1].field_of_view

    with stack.push(AIM):
        assert (quarter_second(), quarter_second()) == pytest.approx((61.25, 60))
    assert (quarter_second(), quarter_second()) == pytest.approx((78.75, 80))


def test_the_latest_override_wins_whatever_the_default():
    stack, death = stack_of(WIDE), Orbit()
    first, second = stack.push(AIM), stack.push(death)
    stack.set_default(TopDown())
    first.close()
    assert stack.mode is death
    second.close()
    assert stack.mode == TopDown()


def test_changing_mode_in_mid_blend_never_jumps():
    stack = stack_of(WIDE)
    for _ in range(50):
        with stack.push(AIM):
            before = stack.update(0.02, STILL)
        assert stack.update(0, STILL) == before
        stack.update(0.02, STILL)


def test_a_blend_turns_the_short_way_round():
    stack = stack_of(Fixed(position=(0, 0, 0), yaw=350))
    stack.push(Fixed(position=(2, 0, 0), yaw=10, blend_exponent=1))
    view = stack.update(0.25, STILL)
    assert (view.yaw % 360, view.position) == (0, (1, 0, 0))


def test_third_person_sits_over_the_shoulder_and_follows_pitch_curves():
    mode = ThirdPerson(pivot_height=1.5, offset=(0.5, [[0, -3], [90, -1]], 0))
    assert mode.view(Subject((1, 1, 0), 90), 0).position == pytest.approx((4, 1.5, 1.5))
    assert mode.view(Subject((0, 0, 0), 0, 90), 0).position == pytest.approx((0.5, 0, 0.5))


def test_crouching_lowers_the_camera_smoothly():
    stack = stack_of(ThirdPerson(pivot_height=1.5, crouched_pivot_height=1, offset=(0, -3, 0)))
    heights = [stack.update(0.1, Subject((0, 0, 0), crouched=True)).position.z for _ in range(2)]
    assert heights == pytest.approx([1.25, 1])


def test_a_stair_is_smoothed_but_a_teleport_is_not():
    stack = stack_of(ThirdPerson(pivot_height=0, offset=(0, -3, 0)))
    heights = [stack.update(1 / 60, Subject((0, 0, 0.4))).position.z for _ in range(30)]
    assert heights[0] < 0.1 and heights == sorted(heights) and heights[-1] > 0.399
    assert stack.update(1 / 60, Subject((20, 0, 3))).position.z == pytest.approx(3)


@pytest.mark.parametrize(
    ("mode", "target"),
    [
        (Orbit(pivot_height=1), (1, 2, 1)),
        (Orbit(centre=(5, 5, 5)), (5, 5, 5)),
        (TopDown(), (1, 2, 1)),
        (Fixed(position=(3, 4, 5), look_at=(0, 1, 0)), (0, 1, 0)),
    ],
)
def test_modes_face_what_they_watch(mode, target):
    view = mode.view(Subject((1, 2, 0), 40), 3)
    assert direction_of(view.yaw, view.pitch) == pytest.approx(-(view.position - target).unit())


def test_an_orbit_turns_from_when_it_came_to_the_top():
    stack = stack_of(WIDE)
    stack.update(9, STILL)
    stack.push(Orbit(yaw=10, degrees_per_second=20))
    assert stack.update(2, STILL).yaw == 50


def test_a_wall_pulls_the_camera_in_at_once_and_it_eases_back_out():
    wall = WallBehind()
    wall.y = -9
    stack = stack_of(WIDE, wall)
    assert not stack.too_close
    wall.y = -0.5
    assert stack.update(1 / 60, STILL).position.y == pytest.approx(-0.3)
    assert stack.too_close
    wall.y = -9
    ys = [stack.update(1 / 60, STILL).position.y for _ in range(120)]
    assert ys[0] > -0.6 and ys == sorted(ys, reverse=True) and ys[-1] < -2.99


def test_a_mode_that_does_not_collide_stays_put():
    stack = stack_of(Fixed(position=(0, -5, 2)), WallBehind())
    assert stack.update(1, STILL).position == (0, -5, 2)


def test_a_cut_skips_the_blend():
    stack = stack_of(WIDE)
    stack.push(AIM)
    stack.cut()
    assert stack.update(0, STILL).field_of_view == 60


def test_a_subject_must_be_finite():
    with pytest.raises(SheliakError, match="finite"):
        CameraStack().update(0.1, Subject((0, 0, float("nan"))))
