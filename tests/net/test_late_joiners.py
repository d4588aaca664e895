"""What began before a viewer came is as right for them as for one who saw it begin."""

from contextlib import contextmanager

import pytest

from sheliak import Command, Match
from sheliak.core import InitState
from sheliak.gameplay import Appearance, Gate, Health
from sheliak.gameplay.character import CharacterParts
from sheliak.gameplay.interactions import Interactor
from sheliak.match import Replica
from sheliak.match.deltas import Broadcast
from sheliak.motion import Montages
from sheliak.net.streams import FrameReceiver, FrameSender
from sheliak.physics import Movement, Physics
from tests.support import trials
from tests.support.greetings import approach, interactor, open_square, until
from tests.support.matches import open_match

HUM = Command(held="Input.Hum")


@contextmanager
def joining(match, cues=None):
    """A new player's replica, fed as a server feeds it, and a way to run one more tick."""
    broadcast, receiver = Broadcast(match.game), FrameReceiver()
    sender = FrameSender(broadcast, match.join("Late"))
    with Replica(match.catalog, match.experience_id, predict=True) as replica:
        if cues is not None:
            replica.scene.cues.tap.connect(cues.append)

        def tick(commands=None):
            sent = {} if replica.frame is None else {match.players[-1]: replica.predict(Command())}
            match.step({**sent, **(commands or {})})
            broadcast.capture()
            for datagram in sender.datagrams():
                if (frame := receiver.receive(datagram)) is not None:
                    replica.apply(frame)
            sender.acknowledge(receiver.ack())

        yield replica, tick
    sender.close()
    broadcast.close()


def copy_of(replica, actor):
    return replica.scene.actors[actor.id]


@pytest.mark.slow
def test_cosmetics():
    with open_match() as match:
        ada = match.join("Ada")
        parts = ada.controller.actor.get(CharacterParts)
        for part in parts.parts:
            parts.remove(part)
        parts.add(match.game.library.get("base:cosmetic_parts/brawler"))
        match.run(0.2)
        with joining(match) as (replica, tick):
            tick()
            looks, real = copy_of(replica, ada.pawn).get(Appearance), ada.pawn.get(Appearance)
            assert "brawler" in looks.body_id and looks.prop_id.endswith("rifle")
            assert (looks.body_id, looks.style_id) == (real.body_id, real.style_id)


@pytest.mark.slow
def test_init_states():
    with open_match() as match:
        match.join("Ada")
        match.run(0.2)
        with joining(match) as (replica, tick):
            for _ in range(3):
                tick()
            for player in replica.game.players.values():
                assert player.pawn.init.first_below(InitState.GAMEPLAY_READY) is None
                assert player.pawn.get(Appearance).shown
            assert len(replica.game.players) == 2


@pytest.mark.slow
def test_phases():
    with open_match(experience="duel", players=["Ada", "Bob"]) as match:
        first = match.game.state.phases
        match.run(12)
        with joining(match) as (replica, tick):
            tick()
            state, real = replica.game.state, match.game.state
            assert state.phases == real.phases != first
            assert state.deadline_tick == real.deadline_tick > match.tick


@pytest.mark.slow
def test_montages():
    with open_match() as match:
        ada = match.join("Ada")
        match.step({ada: Command(pressed="Input.Weapon.Grenade")})
        match.run(0.1)
        with joining(match) as (replica, tick):
            tick()
            ((montage, time),) = copy_of(replica, ada.pawn).get(Montages).showing()
            assert montage.id.endswith("throw") and time == pytest.approx(4 / 30)


def test_anothers_montage_plays_to_its_end_in_the_time_that_they_are_drawn_in():
    with trials.linked(jitter=0, loss=0, latency=0.3) as pair:
        replica, times = pair.replica, []
        pair.step(trials.IDLE, Command(pressed="Input.Weapon.Melee"))
        for _ in range(40):
            pair.run(1)
            shown = pair.other.get(Montages).showing(replica.scene.clock.now - replica.lead)
            times += [time / m.seconds for m, time in shown if m.id.endswith("melee")]
        assert times == sorted(times) and times[0] < 0.1 and times[-1] > 0.9 and not shown


@pytest.mark.slow
def test_interactions():
    with open_square() as match:
        (_, bob), commands = approach(match, "takedown")
        until(match, commands, lambda: interactor(bob).busy)
        match.run(0.3)
        with joining(match) as (replica, tick):
            tick()
            shown = copy_of(replica, bob.pawn).get(Interactor)
            assert shown.role == "victim" and shown.showing == interactor(bob).showing


@pytest.mark.slow
def test_gates():
    with open_match() as match:
        actor = match.game.spawn(None, (0, 5, 0), components={Gate: {"size": (3, 0.3, 3)}})
        actor.get(Gate).open()
        match.run(0.7)
        with joining(match) as (replica, tick):
            tick()
            gate, physics = copy_of(replica, actor), replica.scene.get(Physics)
            assert replica.pose(gate, 1)[0] == pytest.approx(actor.position)
            assert physics.clear_line((0, 4, 0.5), (0, 6, 0.5))
            assert not physics.clear_line((0, 4, 2.5), (0, 6, 2.5))


def test_corpses():
    with open_match() as match:
        corpse, cues = match.join("Ada").pawn, []
        corpse.get(Health).kill()
        while corpse.get(Health).stage != "ragdoll":
            match.step()
        with joining(match, cues) as (replica, tick):
            tick()
            copy = copy_of(replica, corpse)
            assert copy.get(Health).stage == "ragdoll" and not copy.get(Movement).solid
            ((montage, _),) = copy.get(Montages).showing()
            assert montage.hold and not [cue for cue in cues if cue.actor == corpse.id]


def test_lasting_cues_and_looping_sounds():
    with Match("gallery", catalog=trials.catalog(), players=["Ada"]) as match:
        ada, cues = match.players[0], []
        for command in (HUM, Command(), HUM):
            match.step({ada: command})
        with joining(match, cues) as (replica, tick):
            for command in (HUM, HUM, Command(), Command()):
                tick({ada: command})
            assert replica.presentation.ambience.members
        hums = [(cue.event, cue.actor) for cue in cues if cue.tag == "Cue.Hum"]
        assert hums == [("added", ada.pawn.id), ("removed", ada.pawn.id)]
