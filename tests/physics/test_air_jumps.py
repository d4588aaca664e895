import pytest
from pytest import approx

from tests.support.physics import Rig, floor, heard


def jump_on(rig, pawn, presses, ticks):
    """Its height after each tick."""
    heights = []
    for tick in range(ticks):
        pawn.steer(0, 0, 0, jump=tick in presses)
        rig.scene.step()
        heights.append(pawn.actor.position.z)
    return heights


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
def test_each_air_jump_adds_its_height_and_landing_gives_them_back(air_jumps):
    rig = Rig(floor())
    pawn = rig.pawn(air_jumps=air_jumps, air_jump_height=0.8)
    flips = heard(pawn.air_jumped)
    for attempt in (1, 2):
        heights = jump_on(rig, pawn, (0, 10, 18, 26)[: air_jumps + 2], 70)
        assert max(heights) == approx(1.15 + 0.8 * air_jumps, abs=0.03)
        assert len(flips) == air_jumps * attempt


def test_a_quick_second_press_never_lowers_a_jump():
    rig = Rig(floor())
    pawn = rig.pawn(air_jumps=1, air_jump_height=0.2)
    assert max(jump_on(rig, pawn, (0, 1), 30)) == approx(1.15, abs=0.02)


def test_a_replay_from_any_tick_knows_whether_the_air_jump_is_spent():
    client = Rig(floor(), authority=False)
    pawn = client.pawn(air_jumps=1)
    states, records = [], []
    for tick in range(1, 31):
        pawn.steer(0, 1, 0, jump=tick in (3, 12, 20))
        states.append(pawn.state)
        records.append(client.physics.predict(pawn, tick))
    end = pawn.state
    assert pawn.actor.position.z > 0.5
    for start, state in enumerate(states):
        client.physics.replay(pawn, state, records[start:])
        assert pawn.state == end
