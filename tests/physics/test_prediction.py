import json
from random import Random

import pytest
from pytest import approx

from sheliak.core import Vec3
from sheliak.physics import Movement, PlatformPath
from tests.support.physics import Rig, box, floor, heard, ramp


def build(authority):
    rig = Rig(floor(), ramp(30), box((-4, -2), (-9, 9), (0, 0.4)), authority=authority)
    path = PlatformPath(waypoints=((0, 0, 0.2), (3, -3, 1.5)), pause=0.2)
    rig.physics.add_platform(box((-3, 3), (-3, 3), (-0.2, 0)), path)
    return rig, rig.pawn((0, 0, 0.2))


def drive(pawn, random):
    if random.random() < 0.2:
        flags = random.random() < 0.3, random.random() < 0.2
        pawn.steer(random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(0, 360), *flags)
        pawn.speed_scale = random.choice([0.5, 1])
    if random.random() < 0.03:
        pawn.launch((random.uniform(-9, 9), 5, random.choice([0, 5])), random.choice([0, 0.2]))


@pytest.mark.parametrize("seed", range(5))
def test_prediction_and_replay_match_the_server_bit_for_bit(seed):
    (server, real), (client, guess) = build(True), build(False)
    client.physics.replay(guess, real.state, [])
    there, here = Random(seed), Random(seed)
    states, records = [], []
    for _ in range(300):
        states.append(json.loads(json.dumps(real.state)))
        drive(real, there)
        drive(guess, here)
        server.scene.step()
        records.append(client.physics.predict(guess, server.scene.clock.tick))
        assert guess.state == real.state
        client.physics.replay(guess, states[-6:][0], records[-6:])
        assert (guess.state, guess.actor.position) == (real.state, real.actor.position)


def test_a_rejected_dash_is_undone_by_the_next_replay():
    client = Rig(floor(), authority=False)
    pawn = client.pawn()
    start = pawn.state
    dash = pawn.launch((0, 14, 0), seconds=0.2)
    records = [client.physics.predict(pawn, tick) for tick in range(1, 7)]
    client.physics.replay(pawn, start, records)
    assert pawn.actor.position == approx((0, 2.8, 0))
    dash.close()
    client.physics.replay(pawn, start, records)
    assert pawn.actor.position == approx((0, 0, 0))


def test_a_replay_is_silent_and_keeps_the_input_that_waits():
    client = Rig(floor(), authority=False)
    pawn = client.pawn()
    client.physics.predict(pawn, 1)
    start, jumps, landings = pawn.state, heard(pawn.jumped), heard(pawn.landed)
    pawn.steer(0, 0, 0, jump=True)
    records = [client.physics.predict(pawn, tick) for tick in range(2, 32)]
    pawn.steer(1, 0, 0, jump=True)
    pawn.launch((0, 14, 0))
    client.physics.replay(pawn, start, records)
    assert (len(jumps), len(landings)) == (1, 1)
    record = client.physics.predict(pawn, 32)
    assert (record.tick, record.right, record.jump, len(jumps)) == (32, 1, True, 2)
    assert pawn.speed > 12


def test_a_replica_steps_nobody_but_others_block_and_are_hit_where_frames_put_them():
    client = Rig(floor(), authority=False)
    me, other = client.pawn(), client.pawn((9, 9, 9))
    assert client.path(other, 1)[-1] == approx((9, 9, 9))
    other.actor.position = Vec3(0, 3, 0)
    client.physics.follow_all()
    me.steer(0, 1, 0)
    for tick in range(30):
        client.physics.predict(me, tick)
    assert me.actor.position == approx((0, 2.3, 0))
    assert client.physics.trace(me.eye, (0, 1, 0), 9, ignore=me.actor).actor is other.actor


def test_everyone_gets_a_summary_and_only_the_owner_the_exact_state():
    assert Movement.replicated_fields == {"state": True, "public_state": False}
    server, client = Rig(floor()), Rig(floor(), authority=False)
    real, copy = server.pawn(), client.pawn()
    real.steer(0, 1, 30, crouch=True)
    real.solid = False
    server.run(1)
    copy.public_state = list(real.public_state)
    assert copy.velocity == approx(real.velocity, abs=0.005)
    assert (copy.grounded, copy.crouched, copy.solid, copy.surface) == (True, True, False, "grass")
    copy.state, copy.public_state = real.state, real.public_state
    assert copy.state == real.state


def test_frames_do_not_move_a_predicted_pawn():
    server, client = Rig(floor()), Rig(floor(), authority=False)
    real, guess = server.pawn((5, 5, 5)), client.pawn()
    client.physics.predict(guess, 1)
    before = guess.state
    guess.state, guess.public_state = real.state, real.public_state
    assert (guess.state, guess.server_state) == (before, real.state)
