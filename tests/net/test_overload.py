"""A server or a client that falls behind, and a match that outgrows its frames."""

from random import Random

from sheliak.core import Component, replicated
from sheliak.net import ConnectionState
from tests.support.matches import heard
from tests.support.online import TICK, Lan


class Diary(Component):
    text: bytes = replicated(b"", owner_only=True)


def frames_applied(link):
    applied, apply = [], link.replica.apply
    link.replica.apply = lambda frame: (applied.append(frame), apply(frame))
    return applied


def test_a_late_server_runs_every_tick_but_sends_one_frame():
    with Lan() as lan:
        link = lan.join()
        lan.run(0.2)
        applied, tick = frames_applied(link), lan.match.tick
        lan.network.advance(6 * TICK)
        lan.server.poll()
        lan.network.advance(0.001)
        link.poll()
        assert lan.match.tick == tick + 6
        assert [frame.tick for frame in applied if frame.tick > tick] == [tick + 6]


def test_a_late_client_applies_few_frames_and_misses_no_message():
    with Lan() as lan:
        link = lan.join()
        applied, counted = frames_applied(link), []
        link.replica.scene.messages.listen("Count", lambda message: counted.append(message.n))
        lan.frozen.add(link)
        for number in range(15):
            lan.match.scene.messages.send("Count", n=number)
            lan.step()
        lan.step()
        link.poll()
        assert len(applied) == 4 and counted == list(range(15))


def test_a_frame_too_big_to_send_drops_only_its_client():
    with Lan() as lan:
        ada, bob = lan.join(), lan.join("Bob")
        handed_over = heard(lan.match, "Player.HandedOver")
        lan.player(ada).actor.add(Diary()).text = Random(0).randbytes(1_100_000)
        lan.run(0.3)
        assert ada.state is ConnectionState.CLOSED and "too big to send" in ada.reason
        assert bob.state is ConnectionState.PLAYING and bob.silence < 0.1
        assert [message.name for message in handed_over] == ["Ada"]
