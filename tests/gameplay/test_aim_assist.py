import pytest

from sheliak.content import Library
from sheliak.core import Vec3, angles_of
from sheliak.gameplay.aim_assist import AimAssist
from sheliak.gameplay.input import InputSource
from tests.support.matches import catalog, face_off, hurt, open_match, place

DT = 0.01


class Aimer:
    """Ada, with her crosshair on Bob, 10 m away."""

    def __init__(self, match):
        self.match, library = match, Library(catalog())
        self.ada, self.bob = face_off(match)
        self.source = InputSource()
        self.source.add_context(library.get("base:input/movement"))
        self.source.bind(library.get("base:input_configs/hero"))
        self.assist, self.time = AimAssist(self.source), 0.0

    def rate(self, stick=1.0):
        """Degrees a second to the right, over one frame."""
        self.source.yaw = 0.0
        self.source.feed("pad_right_stick", (stick, 0.0), self.time)
        self.time += DT
        self.assist.update(DT, self.ada.pawn, self.ada.pawn.position + Vec3(0, 0, 1.1))
        self.source.update(self.time)
        return -self.source.yaw / DT


@pytest.fixture
def aimer():
    with open_match() as match:
        yield Aimer(match)


@pytest.mark.parametrize(("aside", "rate"), [(0.0, 120), (0.6, 120), (1.0, 210), (1.4, 300)])
def test_a_strength_of_six_tenths_slows_300_degrees_a_second_to_120(aimer, aside, rate):
    place(aimer.bob, (aside, 10, 0))
    assert aimer.rate() == pytest.approx(rate, abs=1)


@pytest.mark.parametrize("stick", [0.0, 0.1, 1.0])
def test_it_follows_a_moving_target_only_while_the_stick_moves(aimer, stick):
    still = aimer.rate(stick)
    place(aimer.bob, (0.06, 10, 0))
    drift = -angles_of((0.06, 10, 0))[0] / DT
    assert aimer.rate(stick) - still == pytest.approx(0.6 * drift if stick == 1 else 0, abs=0.1)


def test_the_mouse_is_never_helped(aimer):
    aimer.rate()
    aimer.source.yaw = 0.0
    aimer.source.feed("mouse_move", (10, 0), aimer.time)
    assert aimer.source.yaw == pytest.approx(-1.0)


def test_teammates_and_the_dead_give_no_help(aimer):
    pawn = aimer.bob.pawn
    team, pawn.team = pawn.team, aimer.ada.pawn.team
    assert aimer.rate() == pytest.approx(300)
    pawn.team = team
    hurt(aimer.match, aimer.bob, 1000, aimer.ada)
    aimer.match.run(0.1)
    assert not pawn.destroyed and aimer.rate() == pytest.approx(300)


def test_a_target_behind_a_wall_gives_no_help(aimer):
    for x, rate in ((10, 120), (20, 300)):
        place(aimer.ada, (x, -5, 0))
        place(aimer.bob, (x, 5, 0))
        assert aimer.rate() == pytest.approx(rate, abs=1)


def test_sensitivity_and_inversion_scale_each_device_by_itself(aimer):
    place(aimer.bob, (9, 10, 0))
    aimer.source.stick_scale, aimer.source.mouse_scale = (0.5, 0.5), (2.0, -2.0)
    assert aimer.rate() == pytest.approx(150)
    aimer.source.feed("mouse_move", (0, 10), aimer.time)
    assert aimer.source.pitch == pytest.approx(-2.0)
