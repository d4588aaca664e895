from math import dist
from random import Random

import pytest

from sheliak import Command
from sheliak.gameplay import Health, Hero
from sheliak.match import Replica
from sheliak.motion import Montages
from sheliak.net import Link
from sheliak.net.wire import WireError, read_command, read_frame, write_command
from tests.support.matches import catalog, open_match, place

DASH = Command(yaw=0, pressed="Input.Ability.Dash")
STILL = Command(yaw=0)


# 150 ms as the round trip, and as each leg of it.
@pytest.fixture(params=[0.15, 0.3])
def online(request):
    with open_match() as match, Replica(catalog(), "range", predict=True) as replica:
        ada = match.join("Ada")
        place(ada, (0, 0, 0))
        link = Link(match, replica, ada, latency=request.param)
        run(link, STILL, 30)
        cues = []
        replica.scene.cues.handle("Cue.Dash", cues.append)
        yield link, ada, replica, cues


def run(link, command, ticks):
    """Gives the largest correction on the way."""
    corrections = []
    for _ in range(ticks):
        link.tick(command)
        corrections.append(link.replica.prediction.correction)
    return max(corrections)


def test_movement_shows_at_once_and_needs_no_correction(online):
    link, ada, replica, _ = online
    link.tick(Command(move=(0, 1), yaw=0))
    assert replica.pawn.position.y > 0 == ada.pawn.position.y
    random = Random(1)
    for _ in range(40):
        move = (random.uniform(-1, 1), random.uniform(-1, 1))
        held = random.choice([(), "Input.Crouch", "Input.Jump", "Input.Weapon.Aim"])
        assert run(link, Command(move, random.uniform(0, 360), held=held), 7) < 1e-9
    run(link, STILL, 60)
    assert replica.pawn.position == ada.pawn.position


def test_a_confirmed_dash_shows_at_once_and_plays_one_cue(online):
    link, ada, replica, cues = online
    link.tick(DASH)
    system = replica.player.abilities
    assert len(cues) == 1 and replica.pawn.position.y > 0.5 and ada.pawn.position.y == 0
    left = []
    for _ in range(30):
        assert run(link, STILL, 1) < 1e-9
        left.append(system.cooldown_remaining("Cooldown.Dash"))
    assert left == pytest.approx([3 - tick / 30 for tick in range(1, 31)])
    assert len(cues) == 1 and system.tags.count("Cooldown.Dash") == 1
    assert replica.pawn.position == ada.pawn.position and ada.pawn.position.y > 3


def test_a_rejected_dash_is_fully_undone(online):
    link, ada, replica, cues = online
    system, start = replica.player.abilities, replica.pawn.position
    # The match has rooted the pawn, and the replica has not yet heard.
    root = ada.abilities.tags.grant("Status.Rooted")
    link.tick(DASH)
    assert "Cooldown.Dash" in system.tags and replica.pawn.get(Montages).showing()
    assert dist(replica.pawn.position, start) > 0.5
    run(link, STILL, replica.prediction.ahead)
    assert replica.pawn.position == ada.pawn.position == start
    assert "Cooldown.Dash" not in system.tags and not system.running and not system.effects
    root.close()
    run(link, STILL, 30)
    assert replica.pawn.get(Montages).showing() == [] and len(cues) == 1
    assert dist(replica.pose(replica.pawn, 1)[0], start) < 0.01
    link.tick(DASH)
    assert len(cues) == 2


def test_latency_does_not_lengthen_a_cooldown(online):
    link, _, _, cues = online
    accepted = []
    link.match.listen("Ability.Activated", accepted.append)
    assert run(link, Command(yaw=0, pressed="Input.Ability.Dash"), 200) < 1e-9
    ticks = [message.tick - accepted[0].tick for message in accepted]
    assert ticks == [0, 90, 180] and len(cues) == 3


def test_a_predicted_camera_mode_comes_and_goes_at_once(online):
    link, _, replica, _ = online
    hero = replica.pawn.get(Hero)
    for held, ticks in (("Input.Weapon.Aim", 20), ((), 20)):
        for _ in range(ticks):
            link.tick(Command(held=held))
            assert (hero.camera_override is not None) == bool(held)


def test_prediction_takes_up_each_new_pawn(online):
    link, ada, replica, _ = online
    ada.pawn.get(Health).kill()
    run(link, Command(move=(0, 1)), 120)
    assert replica.pawn.id == ada.pawn.id
    assert run(link, Command(move=(1, 0)), 20) < 1e-9


def test_damaged_bytes_are_refused_or_read_as_something_sound():
    with open_match() as match:
        frame = match.watch(match.join("Ada")).encoded_frame()
    command, random, refused = (
        write_command(Command((0.5, 1), 90, 10, (1, 2, 3), ("A",))),
        Random(1),
        0,
    )
    for read, data in ((read_command, command), (read_frame, frame)):
        for _ in range(1000):
            damaged = bytearray(data[: random.choice([len(data), random.randint(1, len(data))])])
            damaged[random.randrange(len(damaged))] = random.randrange(256)
            try:
                read(bytes(damaged))
            except WireError:
                refused += 1
    assert 1000 < refused < 2000
    with pytest.raises(WireError, match="at most"):
        read_command(b"\0" * 5000)
