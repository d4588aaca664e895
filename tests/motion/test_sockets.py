import pytest
from pytest import approx

from sheliak.core import Scene, SheliakError, Sockets
from sheliak.motion import BodySockets


@pytest.fixture
def sockets():
    component = BodySockets(offsets={"head": (0, 0, 1.6), "muzzle": (0.2, 1, 1.4)})
    return Scene().spawn(component, position=(10, 20, 1), yaw=90).get(Sockets)


def test_a_socket_turns_with_its_actor(sockets):
    position, direction = sockets.socket("muzzle")
    assert position == approx((9, 20.2, 2.4))
    assert direction == approx((-1, 0, 0))


def test_crouching_lowers_all_and_the_pitch_swings_only_the_muzzle(sockets):
    sockets.stance = lambda: (90, True)
    assert sockets.socket("head")[0] == approx((10, 20, 2.05))
    assert sockets.socket("muzzle")[0] == approx((10, 20.2, 2.85))
    assert sockets.socket("muzzle")[1] == approx((0, 0, 1))


def test_an_unknown_socket_names_the_nearest(sockets):
    with pytest.raises(SheliakError, match="did you mean 'muzzle'"):
        sockets.socket("muzle")
