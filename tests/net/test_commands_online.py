"""Commands on their way to a server, from honest clients and from others."""

import random
from itertools import count

import pytest

from sheliak import Command
from sheliak.core import Request
from sheliak.match.debug_feed import DebugFeed
from sheliak.net import ConnectionState
from sheliak.net.command_queue import CommandQueue
from sheliak.net.protocol import Ask, Ready, write_input, write_message
from sheliak.net.streams import FrameReceiver
from tests.support import matches
from tests.support.matches import FIRE, heard
from tests.support.online import Lan, commands_run
from tests.support.relay import ROUGH

JUMP = "Input.Jump"
NO_ACK = FrameReceiver().ack()


@pytest.mark.parametrize(
    ("seconds", "drift"),
    [(12, 1.01), *(pytest.param(120, drift, marks=pytest.mark.slow) for drift in (0.98, 1, 1.02))],
)
def test_on_a_rough_network_every_command_and_request_runs_once(seconds, drift):
    with Lan(conditions=ROUGH) as lan:
        link, numbers, corrections = lan.join(), count(), []
        matches.place(lan.player(link), (0, 0, 0))
        given, asked = commands_run(lan.player(link)), heard(lan.match, "Request")

        def wander():
            number = next(numbers)
            corrections.append(link.replica.prediction.correction)
            requests = (Request("wave", {"n": number}),) * (number % 10 == 0)
            return Command(move=(0.3, 1), yaw=number * 4, requests=requests)

        lan.pilots[link], lan.drift[link] = wander, drift
        lan.run(seconds)
        run = [command.sequence for command, _, _ in given if command.sequence]
        assert run == list(range(run[0], run[0] + len(run)))
        assert len(given) - len(run) <= 10 + len(given) / 100
        assert sum(one >= 0.01 for one in corrections[30:]) <= len(corrections) / 100
        assert [one.values["n"] for one in asked] == list(range(0, 10 * len(asked), 10))
        assert len(asked) >= 3 * (seconds - 2)
        assert 0.13 < link.latency < 0.3 and link.loss < 0.2


def test_sending_more_gains_no_speed_and_no_fire_rate():
    def outcome(times):
        with Lan() as lan:
            peer, offer = lan.raw()
            player, numbers = lan.server.players[0], count(1)
            matches.place(player, (0, -10, 0))
            start, shots = player.pawn.position, heard(lan.match, "Ability.Activated")
            before = matches.rounds(player)[0]
            for _ in range(60):
                batch = [
                    Command(move=(0, 1), yaw=0, held=FIRE, pressed=FIRE, sequence=next(numbers))
                    for _ in range(times)
                ]
                for command in batch[:2]:
                    peer.send_datagram(write_input(offer.number, NO_ACK, [command]))
                peer.send_datagram(write_input(offer.number, NO_ACK, batch))
                lan.step()
            assert shots and peer.closed is None
            return (player.pawn.position - start).length, before - matches.rounds(player)[0]

    honest, flooding = outcome(1), outcome(20)
    assert honest[0] > 5 and honest[1] > 3
    assert flooding[0] == pytest.approx(honest[0], abs=0.01) and flooding[1] <= honest[1]


def test_a_command_is_checked():
    queue = CommandQueue(matches.catalog().tags, 30)
    wild = {"camera": (0, 0, 500), "held": (JUMP, "No.Such"), "requests": (Request("x"),)}
    queue.add(Command(sequence=1, view_tick=5000, **wild))
    queue.add(Command(sequence=2, view_tick=1, camera=(0, 3, 2)))
    queue.add(Command(sequence=2, move=(1, 1)))
    taken = [queue.take(100, (0, 0, 0)) for _ in range(5)]
    assert [command for command in taken if command.sequence] == [
        Command(sequence=1, view_tick=100, held=(JUMP,)),
        Command(sequence=2, view_tick=70, camera=(0, 3, 2)),
    ]


def test_other_spellings_of_a_tag_are_not_more_presses():
    queue = CommandQueue(matches.catalog().tags, 30)
    queue.add(Command(sequence=1, pressed=(JUMP.upper(), JUMP, JUMP.lower())))
    assert [queue.take(100, None) for _ in range(3)][-1].pressed == (JUMP,)


def test_a_backlog_is_merged_with_its_presses_and_a_gap_is_coasted_through():
    queue = CommandQueue(matches.catalog().tags, 30)
    for number in range(1, 14):
        queue.add(Command(sequence=number, move=(0, 1), held=(JUMP,) * (number == 2)))
    taken = [queue.take(100, None) for _ in range(20)][2:]
    assert [command.sequence for command in taken[:5]] == [10, 11, 12, 13, 0]
    assert [command.pressed for command in taken[:2]] == [(JUMP,), ()]
    assert taken[4].move == (0, 1) and taken[-1] == Command()


def test_the_debug_view_gets_no_answer():
    with Lan() as lan:
        link = lan.join()
        lan.callback(DebugFeed(lan.match.scene).close)
        reports, asked = heard(lan.match, "Debug"), heard(lan.match, "Request")
        link.send(Command(requests=(Request("Debug.Start"), Request("wave"))))
        lan.run(0.5)
        assert [one.name for one in asked] == ["wave"] and not reports


MISDEEDS = {
    "malformed message": lambda peer, _: peer.send_message(b"\xc1"),
    "cut short": lambda peer, _: peer.send_datagram(b"\x01"),
    "at most 4096": lambda peer, _: peer.send_message(bytes(5000)),
    "out of range": lambda peer, number: peer.send_datagram(
        write_input(number, NO_ACK, [Command(sequence=2**31)])
    ),
    "not the server's": lambda peer, number: peer.send_message(write_message(Ready(number, b""))),
    "printable": lambda peer, number: peer.send_message(
        write_message(Ask(number, Request("x", {"a\nforged log line": 1})))
    ),
    "too many messages": lambda peer, number: [
        peer.send_message(write_message(Ask(number, Request("x", {"a": "a" * 4000}))))
        for _ in range(12)
    ],
    "too many": lambda peer, number: [
        peer.send_message(write_message(Ask(number, Request("x")))) for _ in range(300)
    ],
}


def test_a_bad_client_is_dropped_and_the_others_play_on():
    with Lan() as lan:
        link = lan.join()
        given = commands_run(lan.player(link))
        for cause, misdeed in MISDEEDS.items():
            peer, offer = lan.raw()
            misdeed(peer, offer.number)
            lan.until(lambda peer=peer: peer.closed, seconds=2)
            assert cause in peer.closed.reason
        assert lan.server.players == (lan.player(link),)
        assert all(command.sequence for command, _, _ in given[10:])


@pytest.mark.slow
def test_a_silent_client_is_dropped_and_the_others_play_on():
    with Lan() as lan:
        link = lan.join()
        given = commands_run(lan.player(link))
        silent, mute = lan.raw()[0], lan.raw(greet=False)[0]
        lan.run(10.5)
        assert "nothing came" in silent.closed.reason and "no greeting" in mute.closed.reason
        assert link.state is ConnectionState.PLAYING and lan.server.players == (lan.player(link),)
        assert all(command.sequence for command, _, _ in given[10:])


def test_a_client_notices_a_silent_server():
    with Lan() as lan:
        link = lan.join()
        for _ in range(12):
            lan.network.advance(1)
            link.poll()
        assert link.reason == "nothing came from the server for 10 seconds"


@pytest.mark.slow
@pytest.mark.parametrize("experience", ["elimination", "arena", "ninja", "plaza"])
def test_wild_but_well_formed_input_breaks_no_game(experience):
    dice = random.Random(1)
    with Lan(experience, bots=2) as lan:
        tags = [tag for tag in lan.catalog.tags if tag.lower().startswith("input")]
        tags += dice.sample(list(lan.catalog.tags), 10)
        peer, offer = lan.raw()

        def some():
            return tuple(dice.choices(tags, k=dice.choice((0, 1, 4))))

        def number():
            return dice.choice((0.0, 1e-320, -1e30, 1e30, dice.uniform(-400, 400)))

        for sequence in range(1, 900):
            pawn = lan.server.players[0].pawn
            near = pawn and tuple(part + dice.choice((0, 0, 1.6, -5)) for part in pawn.position)
            command = Command(
                (number(), number()),
                number(),
                number(),
                dice.choice((near, (number(), number(), number()))),
                some(),
                some(),
                some(),
                dice.randrange(1000),
                sequence * 1000,
            )
            peer.send_datagram(write_input(offer.number, NO_ACK, [command]))
            values = {
                dice.choice(("ninja", "ready", "")): dice.choice(("\0", "", 2**63, 1.5, True))
            }
            request = Request(dice.choice(("pick", "onward", "", "no such")), values)
            peer.send_message(write_message(Ask(offer.number, request)))
            lan.step()
            if peer.closed:
                break
        assert lan.match.tick > 800
