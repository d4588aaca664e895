import gc
from math import inf
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from sheliak import Command, Match
from sheliak.abilities import AbilitySet, Effect
from sheliak.core import Component, Cue, replicated
from sheliak.match.deltas import Broadcast, WireError, rounded
from sheliak.match.deltas.bounds import expand
from sheliak.match.deltas.feed import View
from sheliak.match.deltas.reading import Known, open_delta
from sheliak.net.streams import MAX_DATAGRAMS, WINDOW, FrameReceiver
from sheliak.physics import Movement
from tests.support.matches import FIRE, face_off, open_match
from tests.support.streams import Line, run


class Notebook(Component):
    notes: object = replicated(None)
    diary: object = replicated(None, owner_only=True)


@pytest.fixture
def yard():
    with open_match() as match:
        ada, bob = face_off(match)
        yield match, Broadcast(match.game), ada, bob


def state(frame):
    return replace(frame, cues=(), events=(), accepted=())


def is_within(some, everything):
    remaining = iter(everything)
    return all(item in remaining for item in some)


def anything(random, depth=0):
    size = random.randrange(4)
    match random.randrange(3 if depth < 3 else 1):
        case 1:
            return [anything(random, depth + 1) for _ in range(size)]
        case 2:
            keys = random.sample(["a", "b", "c", 7], size)
            return {key: anything(random, depth + 1) for key in keys}
    return random.choice([None, True, 0, -5, 2**40, 0.1, 3.0, inf, "", "naïve", "x" * 70])


def check_a_whole_game(experience, ticks, **options):
    with (
        Match(experience, seed=2, **options) as match,
        Match(experience, seed=2, **options) as twin,
    ):
        broadcast, viewer = Broadcast(match.game), twin.watch(twin.players[0])
        line, truth = Line(broadcast, match.players[0], loss=0.05, jitter=3), {}
        for tick in range(ticks):
            line.loss, line.jitter = (0.05, 3) if tick < ticks - 10 else (0, 1)
            run(match, broadcast, [line], 1)
            twin.step()
            truth[twin.tick] = rounded(viewer.frame())
            assert tick % 20 or line.sender.frame() == truth[twin.tick]
        assert match.hash() == twin.hash()
    assert len(line.frames) > ticks / 2
    assert all(state(frame) == state(truth[frame.tick]) for frame in line.frames)
    events, cues = (
        [[item for frame in frames for item in getattr(frame, part)] for frames in both]
        for part in ("events", "cues")
        for both in [(line.frames, truth.values())]
    )
    assert events[0] == events[1] != []
    assert is_within(*cues)
    assert len(cues[0]) > (0.9 if len(truth[ticks].actors) < 60 else 0.7) * len(cues[1])
    assert max(map(len, line.sent)) <= 990


def test_a_fight_comes_out_as_the_match_s_own_frames():
    check_a_whole_game("elimination", 240, bots=4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("experience", "bots"),
    [("elimination", 32), *((name, None) for name in ("control", "arena", "ninja", "ninja_boss"))],
)
def test_so_does_every_game(experience, bots):
    check_a_whole_game(experience, 300, bots=bots)


@pytest.mark.slow
def test_so_does_a_crowd():
    check_a_whole_game("plaza", 120, players=["Ada"], bots=100)


def test_any_plain_data_arrives_exactly(yard):
    match, broadcast, ada, _ = yard
    random, book, viewer = Random(3), ada.pawn.add(Notebook()), match.watch(ada)
    line, truth = Line(broadcast, ada, loss=0.2, jitter=4), {}
    for tick in range(200):
        book.notes, book.diary = anything(random), anything(random)
        match.scene.messages.send("Note", one=anything(random), two=anything(random))
        if tick % 30 == 10:
            ada.pawn.remove(book)
        elif tick % 30 == 15:
            book = ada.pawn.add(Notebook())
        run(match, broadcast, [line], 1)
        truth[match.tick] = rounded(viewer.frame())
    assert len(line.frames) > 80
    assert all(state(frame) == state(truth[frame.tick]) for frame in line.frames)
    sent = [e for tick in truth if tick <= line.frames[-1].tick for e in truth[tick].events]
    assert [event for frame in line.frames for event in frame.events] == sent


def test_every_change_to_an_ability_system_arrives(yard):
    match, broadcast, ada, _ = yard
    system, viewer, line = ada.abilities, match.watch(ada), Line(broadcast, ada)
    ward = Effect(id="ward", duration=5, stacking={"limit": 3})
    changes = [
        lambda: system.set_base("Health", 40),
        lambda: system.tags.add("Status.Odd"),
        lambda: system.tags.add("Status.Odd"),
        lambda: system.apply(ward),
        lambda: system.apply(ward),
        lambda: setattr(system.grants[0], "level", 2),
        lambda: system.grants[-1].close(),
        lambda: system.grant_set(AbilitySet(attributes=[{"attributes": {"Luck": 1}}])),
        lambda: setattr(system, "prediction_key", 77),
    ]
    run(match, broadcast, [line], 3, {ada: Command(sequence=1)})
    for change in changes:
        before = system.snapshot(owner=True)
        change()
        assert system.snapshot(owner=True) != before
        broadcast.capture()
        line.tick()
        assert state(line.frames[-1]) == state(rounded(viewer.frame()))


def test_in_a_crowd_common_cues_go_once_and_no_event_is_lost(yard):
    match, broadcast, ada, _ = yard
    crowd = [match.game.spawn(None, (n, 0, 0)) for n in range(30)]
    line = Line(broadcast, ada, loss=0.3, jitter=3)
    for tick in range(200):
        for actor in crowd:
            actor.yaw = tick
            match.scene.cues.send(Cue("Step", actor=actor.id, key=tick))
        match.scene.messages.send("Count", tick=tick)
        line.loss = 0.3 if tick < 180 else 0.0
        run(match, broadcast, [line], 1)
    events = [e.fields["tick"] for frame in line.frames for e in frame.events if e.name == "Count"]
    assert events == list(range(len(events))) and len(events) > 190
    steps = [cue for frame in line.frames for cue in frame.cues if cue.tag == "Step"]
    assert len(steps) == len(set(steps))
    assert 0.5 < len(steps) / (200 * 30) < 0.85


def test_a_viewer_that_lags_is_sent_fewer_frames(yard):
    match, broadcast, ada, _ = yard
    line = Line(broadcast, ada)
    run(match, broadcast, [line], 10)
    before, line.loss = len(line.sent), 1.0
    run(match, broadcast, [line], 70)
    assert 30 < len(line.sent) - before < 45
    line.loss = 0.0
    run(match, broadcast, [line], 12)
    assert [frame.tick for frame in line.frames[-3:]] == [*range(match.tick - 2, match.tick + 1)]


@pytest.mark.logs_errors
def test_a_field_that_is_not_plain_data_goes_as_its_default(yard, caplog):
    match, broadcast, ada, _ = yard
    book, line = ada.pawn.add(Notebook()), Line(broadcast, ada)

    def seen(notes, diary):
        book.notes, book.diary = notes, diary
        run(match, broadcast, [line], 3)
        return next(a for a in line.frames[-1].actors if a.id == ada.pawn.id).components["Notebook"]

    assert seen(1, 2) == {"notes": 1, "diary": 2}
    assert seen(ada, 3) == {"notes": None, "diary": 3}
    assert seen(4, [ada]) == {"notes": 4, "diary": None}
    named = [record.getMessage().split()[0] for record in caplog.records]
    assert named == ["Notebook.notes", "Notebook.diary"]


def test_cues_of_every_form_arrive(yard):
    match, broadcast, ada, _ = yard
    line, viewer = Line(broadcast, ada), match.watch(ada)
    for cue in (
        Cue("A", actor=2**40, instigator=3, magnitude=0.123, position=(1e99, 0.005, -2)),
        Cue("B", "added", 3, 3, (1, 2, 3), (0, 0, 1), -4, 77, "a:sounds/b", "a:visuals/c"),
        Cue("Same.Source", "executed", 3, 3, np.array([1.0, 2, 3]), np.array([0, 1.0, 0]), key=77),
        Cue("C", position=(1, 2, 3), magnitude=inf),
        *(Cue(f"Cue.More.Than.The.Phrasebook.Holds.{n}", magnitude=n / 7) for n in range(700)),
    ):
        match.scene.cues.send(cue)
    run(match, broadcast, [line], 1)
    expected = rounded(viewer.frame())
    run(match, broadcast, [line], 3)
    assert line.frames[0] == expected


def test_an_owner_s_movement_is_exact_and_others_are_within_millimetres(yard):
    match, broadcast, ada, bob = yard
    line, walk = Line(broadcast, ada), Command(move=(0.3, 1), yaw=33.333)
    run(match, broadcast, [line], 20, {ada: walk, bob: walk})
    actors = {actor.id: actor for actor in line.frames[-1].actors}
    assert actors[ada.pawn.id].components["Movement"]["state"] == [*ada.pawn.get(Movement).state]
    assert actors[bob.pawn.id].position == pytest.approx(bob.pawn.position, abs=0.0025)


def test_what_only_an_owner_may_know_is_in_nobody_else_s_bytes(yard):
    match, broadcast, ada, bob = yard
    lines = hers, his, onlooker = [Line(broadcast, viewer) for viewer in (ada, bob, None)]
    book = ada.pawn.add(Notebook())
    for tick in range(1, 12):
        book.diary = f"a secret {tick}"
        match.scene.messages.send("Item.Added", actor=ada.pawn.id, item="a secret item")
        dash = Command(pressed="Input.Ability.Dash", held=FIRE, sequence=tick)
        run(match, broadcast, lines, 1, {ada: dash})

    def about_ada(line):
        owned = [actor for actor in line.frames[-1].actors if actor.owner == ada.id]
        return {name: fields for actor in owned for name, fields in actor.components.items()}

    def unpacked(line):
        deltas = [open_delta(datagram) for datagram in line.sent if datagram[0] != 0xC1]
        return b"".join(expand(delta.own, 1 << 20) for delta in deltas)

    assert about_ada(hers)["Abilities"]["private"]["effects"]
    assert about_ada(hers)["Inventory"]["contents"]
    assert b"a secret" in unpacked(hers)
    assert any(frame.accepted for frame in hers.frames)
    shared = broadcast.latest
    assert "secret" not in repr([shared.phrases, [r.value for r in shared.records.values()]])
    for line in (his, onlooker):
        known = about_ada(line)
        assert "Cooldown.Dash" in known["Abilities"]["public"]["tags"]
        assert not {"Inventory", "QuickBar"} & known.keys()
        assert (list(known["Abilities"]), list(known["Movement"])) == (["public"], ["public_state"])
        assert b"secret" not in unpacked(line)
        assert "secret" not in repr(line.frames)
        assert not any(frame.accepted for frame in line.frames)


def test_an_activation_is_accepted_once_and_with_the_frame_that_acknowledges_it(yard):
    match, broadcast, ada, _ = yard
    line = Line(broadcast, ada, loss=0.4, jitter=4)
    for tick in range(1, 120):
        press = ("Input.Weapon.Aim",) if tick % 10 == 0 and tick < 90 else ()
        run(match, broadcast, [line], 1, {ada: Command(held=press, sequence=tick)})
    keys = []
    for frame in line.frames:
        keys += [key for key, ability in frame.accepted if ability.endswith("/aim")]
        assert keys == list(range(10, min(frame.acknowledged, 80) + 1, 10))
    assert len(keys) == 8


def test_after_a_long_silence_events_and_lasting_cues_come_but_stale_cues_do_not(yard):
    match, broadcast, ada, _ = yard
    match.scene.cues.send(Cue("Hum", "added"))
    broadcast.capture()
    line = Line(broadcast, ada)
    run(match, broadcast, [line], 5)
    line.loss = 1.0
    for tick in range(3 * WINDOW):
        match.scene.messages.send("Count", tick=tick)
        if tick == 100:
            match.scene.cues.send(Cue("Bang"))
            match.scene.cues.send(Cue("Hum", "removed"))
        run(match, broadcast, [line], 1)
    assert len(line.sent) < 2 * WINDOW
    line.loss = 0.0
    run(match, broadcast, [line], 15)
    events = [e.fields["tick"] for frame in line.frames for e in frame.events if e.name == "Count"]
    assert events == list(range(3 * WINDOW))
    cues = [cue for frame in line.frames for cue in frame.cues if cue.tag in ("Hum", "Bang")]
    assert cues == [Cue("Hum", "added"), Cue("Hum", "removed")]
    assert state(line.frames[-1]) == state(line.sender.frame())
    assert not line.sender.overrun


def test_history_is_bounded_and_a_viewer_that_never_answers_is_overrun(yard):
    _, broadcast, ada, _ = yard
    sender, receiver = Line(broadcast, ada).sender, FrameReceiver()
    for tick in range(902):
        assert sender.overrun == (tick > 900)
        broadcast.capture()
        for datagram in sender.datagrams():
            receiver.receive(datagram)
    gc.collect()
    kept = [type(thing) for thing in gc.get_objects()]
    assert kept.count(View) <= WINDOW + 5
    assert kept.count(Known) <= WINDOW + 5


@pytest.mark.parametrize("seed", range(3))
def test_a_big_first_frame_gets_through_loss(yard, seed):
    match, broadcast, ada, _ = yard
    notes = ada.pawn.add(Notebook()).notes = Random(seed).randbytes(60_000).hex()
    line = Line(broadcast, None, loss=0.05, jitter=3, seed=seed)
    for _ in range(45):
        before = len(line.sent)
        run(match, broadcast, [line], 1)
        assert len(line.sent) - before <= MAX_DATAGRAMS
    assert notes in repr(line.frames[0])
    assert line.frames[-1].tick > match.tick - 6
    assert sum(map(len, line.sent)) < 100_000
    assert max(map(len, line.sent)) <= 990


def test_frames_of_several_pieces_survive_the_loss_of_any_one(yard):
    match, broadcast, ada, _ = yard
    book, line = ada.pawn.add(Notebook()), Line(broadcast, ada)
    run(match, broadcast, [line], 5)
    for lost in range(5):
        book.notes = Random(lost).randbytes(3000).hex()
        broadcast.capture()
        pieces = line.sender.datagrams()
        del pieces[lost]
        frames = [frame for piece in reversed(pieces) if (frame := line.receiver.receive(piece))]
        assert frames == [line.sender.frame()]


def test_a_still_match_costs_few_bytes_and_loss_is_measured(yard):
    match, broadcast, _, _ = yard
    line = Line(broadcast, None)
    run(match, broadcast, [line], 30)
    assert len(line.sent[-1]) < 40
    assert line.receiver.loss == 0
    line.loss = 0.3
    run(match, broadcast, [line], 200)
    assert 0.12 < line.receiver.loss < 0.4
    for loss, ticks in ((1.0, 100), (0.0, 60)):
        line.loss = loss
        run(match, broadcast, [line], ticks)
    assert line.receiver.loss < 0.2


@pytest.mark.parametrize("ack", [b"", b"\1" * 5, b"\0" * 200, b"\x09\0\0\0"])
def test_a_false_acknowledgement_is_refused(yard, ack):
    with pytest.raises(WireError, match="acknowledgement"):
        Line(yard[1], None).sender.acknowledge(ack)
