"""A lever and the gate that it works."""

from functools import cache
from pathlib import Path

import pytest

from sheliak import Command, Match
from sheliak.ai.navigation import Navigation
from sheliak.core import Tracer
from sheliak.gameplay import Gate, Usable
from sheliak.gameplay.usables import UsePrompt
from sheliak.match import Replica, open_catalog
from sheliak.net import Link
from tests.support.matches import heard, hold, place

USE = "Input.Ability.Emote"
FORWARD = Command(move=(0, 1))
SOUTH, NORTH, AT_LEVER = (0, -3, 0), (0, 3, 0), (5, -2, 0)


@cache
def catalog(*overrides):
    return open_catalog(Path(__file__).parents[1] / "support" / "gatehouse", overrides)


def open_gatehouse(*overrides):
    return Match("gatehouse", catalog=catalog(*overrides), players=["Ada"])


@pytest.fixture
def match():
    with open_gatehouse() as match:
        match.run(0.2)
        yield match


def the(scene, kind):
    return next(found for actor in scene.actors.values() if (found := actor.find(kind)))


def pull(match, seconds, *players, **fields):
    players = players or match.players
    match.step(dict.fromkeys(players, Command(pressed=(USE,), held=(USE,), **fields)))
    hold(match, dict.fromkeys(players, Command(held=(USE,), **fields)), seconds)
    match.run(0.1)


def ways_through(match):
    """Whether one can see, shoot and find a path through the doorway."""
    tracer, navmesh = match.scene.get(Tracer), match.scene.get(Navigation).navmesh
    return (
        tracer.clear_line((0, -2, 1.5), (0, 2, 1.5)),
        tracer.trace((0, -2, 1), (0, 1, 0), 4, pawns=False) is None,
        navmesh.reachable(SOUTH, NORTH),
    )


def test_a_shut_gate_stops_everything_and_an_open_one_nothing(match):
    (ada,) = match.players
    hold(match, {ada: FORWARD}, 1.5)
    assert -1 < ada.pawn.position.y < 0
    assert ways_through(match) == (False, False, False)

    messages = heard(match, "Gate")
    place(ada, AT_LEVER)
    pull(match, 0.6)
    match.run(1)
    assert ways_through(match) == (True, True, True)
    assert the(match.scene, Gate).actor.position == (0, 0, 3)
    place(ada, SOUTH)
    hold(match, {ada: FORWARD}, 1.5)
    assert ada.pawn.position.y > 2

    place(ada, AT_LEVER)
    pull(match, 0.6)
    assert not ways_through(match)[2], "paths give up the doorway as soon as it starts to shut"
    match.run(1)
    assert ways_through(match) == (False, False, False)
    assert [message.event for message in messages] == ["Gate.Opened", "Gate.Shut"]


def test_a_gate_turns_back_from_where_it_is(match):
    gate, heights = the(match.scene, Gate), []
    for order in (gate.open, gate.shut):
        order()
        for _ in range(15):
            match.step()
            heights.append(gate.actor.position.z)
    assert heights[14] == pytest.approx(1.5)
    assert heights[15] == pytest.approx(heights[13])
    assert heights[-1] == pytest.approx(0)


def test_a_gate_that_shuts_on_a_pawn_leaves_it_free_and_on_the_floor(match):
    (ada,), gate = match.players, the(match.scene, Gate)
    gate.open()
    match.run(1.1)
    place(ada, (0, 0.05, 0))
    gate.shut()
    match.run(1.2)
    hold(match, {ada: FORWARD}, 1)
    assert ada.pawn.position.y > 2
    assert ada.pawn.position.z == pytest.approx(0, abs=0.05)


def test_each_match_has_its_own_gate(match):
    with open_gatehouse() as other:
        the(other.scene, Gate).open()
        other.run(1.1)
        assert ways_through(other) == (True, True, True)
    assert ways_through(match) == (False, False, False)


def test_a_reset_shuts_the_gate_and_frees_the_lever(match):
    place(match.players[0], AT_LEVER)
    pull(match, 2)
    match.game.reset()
    match.step()
    assert ways_through(match) == (False, False, False)
    assert the(match.scene, Usable).uses == 0


def test_a_replica_predicts_a_walk_through_an_opening_gate(match):
    (ada,) = match.players
    with Replica(match.catalog, match.experience_id, predict=True) as replica:
        link, predicted, actual = Link(match, replica, ada, latency=0.2), [], []
        for tick in range(100):
            if tick == 50:
                the(match.scene, Gate).open()
            link.tick(FORWARD if tick >= 15 else Command())
            if tick >= 15:
                predicted.append(replica.scene.actors[ada.pawn.id].position.y)
                actual.append(ada.pawn.position.y)
        assert the(replica.scene, Gate).actor.position.z == pytest.approx(3)
    assert max(predicted[:40]) < 0 < 2 < predicted[-1]
    # A command takes three ticks to arrive.
    assert predicted[:-3] == pytest.approx(actual[3:], abs=0.01)


def test_letting_go_or_walking_off_loses_the_hold(match):
    (ada,), lever = match.players, the(match.scene, Usable)
    place(ada, AT_LEVER)
    pull(match, 0.3)
    pull(match, 0.3)
    pull(match, 1, move=(0, -1))
    assert (lever.uses, lever.user, lever.progress) == (0, None, 0)


@pytest.mark.parametrize("position", [(5, -3, 0), (5, 0.7, 0)], ids=["too far", "behind the wall"])
def test_a_lever_out_of_reach_is_not_offered(match, position):
    (ada,) = match.players
    place(ada, position)
    pull(match, 1)
    assert the(match.scene, Usable).uses == 0
    assert ada.pawn.get(UsePrompt).text == ""


def test_two_who_pull_together_use_it_once(match):
    ada, bob, used = match.players[0], match.join("Bob"), heard(match, "Usable.Used")
    match.run(0.2)
    place(ada, AT_LEVER)
    place(bob, (6, -1.5, 0))
    pull(match, 1)
    assert [message.instigator for message in used] == [ada.pawn.id]


def test_the_prompt_shows_the_hold_and_goes_once_it_is_spent():
    with open_gatehouse("gatehouse:actors/lever.components.Usable.once=true") as match:
        (ada,) = match.players
        place(ada, AT_LEVER)
        match.run(0.3)
        prompt = ada.pawn.get(UsePrompt)
        match.step({ada: Command(pressed=(USE,), held=(USE,))})
        hold(match, {ada: Command(held=(USE,))}, 0.3)
        assert (prompt.text, prompt.progress) == ("Pull", pytest.approx(0.55, abs=0.15))
        hold(match, {ada: Command(held=(USE,))}, 0.4)
        match.step()
        pull(match, 1)
        assert (prompt.text, the(match.scene, Usable).uses) == ("", 1)
