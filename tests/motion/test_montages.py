import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sheliak.content import Library
from sheliak.core import MontagePlayer, Scene, SheliakError
from sheliak.motion import Montage, Montages


def montage(name, seconds, *events, **fields):
    events = [{"time": time, "tag": tag} for time, tag in events]
    return Montage(id=f"t:montages/{name}", clip=name, seconds=seconds, events=events, **fields)


RELOAD = montage("reload", 2.0, (1.5, "Done"), (0.5, "Out"))
EQUIP = montage("equip", 0.5)
DASH = montage("dash", 0.5, slot="full")
DEATH = montage("death", 1.0, slot="full", hold=True)


def player(**settings):
    scene = Scene(**settings)
    scene.provide(Library, {each.id: each for each in (RELOAD, EQUIP, DASH, DEATH)})
    return scene.spawn(Montages()).get(MontagePlayer)


def step(ticks, *players):
    for _ in range(ticks):
        for each in players:
            each.scene.step()


def record(montages, playback):
    heard, clock = [], montages.scene.clock
    playback.events.connect(lambda tag: heard.append((clock.tick, tag)))
    playback.ended.connect(lambda completed: heard.append((clock.tick, completed)))
    return heard


def deliver(playing, replica):
    replica.playing = json.loads(json.dumps(playing))
    replica.on_replicated(("playing",))


def shown(montages):
    return [(each.clip, round(time, 3)) for each, time in montages.showing()]


def test_events_fire_in_time_order_and_the_rate_scales_them():
    montages = player(tick_rate=20)
    heard = record(montages, montages.play(RELOAD, rate=2))
    step(40, montages)
    assert heard == [(5, "Out"), (15, "Done"), (20, True)]


@given(st.integers(1, 144), st.floats(0.5, 50), st.lists(st.floats(0, 1), max_size=6))
def test_every_event_fires_once_and_before_the_end_at_any_tick_rate(tick_rate, rate, times):
    events = [(time, f"E{index}") for index, time in enumerate(sorted([0, 1, *times]))]
    montages, everything = player(tick_rate=tick_rate), []
    montages.event.connect(everything.append)
    heard = record(montages, montages.play(montage("m", 1, *events), rate))
    step(2 * tick_rate + 2, montages)
    assert everything == [tag for _, tag in events]
    assert [what for _, what in heard] == [*everything, True]


def test_a_montage_replaces_its_own_slot_and_a_full_one_replaces_all():
    montages = player()
    montages.play(DASH)
    heard = record(montages, montages.play(RELOAD))
    montages.play(EQUIP)
    assert shown(montages) == [("dash", 0), ("equip", 0)]
    montages.play(DEATH)
    assert shown(montages) == [("death", 0)]
    step(90, montages)
    assert heard == [(0, False)]


def test_closing_from_an_event_stops_the_rest_and_leaves_no_timer():
    montages = player()
    playback = montages.play(RELOAD)
    heard = record(montages, playback)
    playback.events.connect(lambda _: playback.close())
    step(16, montages)
    playback.close()
    assert heard == [(15, "Out"), (15, False)]
    assert (montages.playing, montages.scene.clock.pending_timers) == ((), 0)


def test_a_replaced_montage_may_answer_by_playing_another():
    montages = player()
    montages.play(RELOAD).ended.connect(lambda _: montages.play(EQUIP))
    assert montages.play(RELOAD).closed
    assert shown(montages) == [("equip", 0)]


@pytest.mark.logs_errors
def test_a_failing_listener_does_not_stall_the_montage():
    montages = player()
    playback = montages.play(RELOAD)
    heard = record(montages, playback)
    playback.events.connect(lambda _: 1 / 0)
    step(60, montages)
    assert heard == [(15, "Out"), (45, "Done"), (60, True)]


def test_a_held_pose_outlasts_its_end_until_stopped():
    montages = player()
    playback = montages.play(DEATH)
    heard = record(montages, playback)
    step(90, montages)
    playback.close()
    assert (heard, shown(montages)) == ([(30, True)], [("death", 1.0)])
    montages.stop()
    assert (shown(montages), montages.playing) == ([], ())


def test_destroying_the_actor_ends_its_montages():
    montages = player()
    heard = record(montages, montages.play(RELOAD))
    montages.actor.destroy()
    assert (heard, montages.scene.clock.pending_timers) == ([(0, False)], 0)


def test_a_late_joiner_shows_the_montage_and_hears_only_what_is_to_come():
    server, replica, heard = player(), player(authority=False), []
    replica.event.connect(heard.append)
    server.play(RELOAD)
    step(30, server, replica)
    deliver(server.playing, replica)
    assert shown(replica) == [("reload", 1.0)]
    assert replica.showing(now=1.01)[0][1] == pytest.approx(1.01)
    step(20, server, replica)
    deliver(server.playing, replica)
    step(1, server, replica)
    assert heard == ["Done"]
    server.stop()
    deliver(server.playing, replica)
    assert shown(replica) == []


def test_an_event_that_falls_within_the_network_delay_is_still_heard():
    server, replica, heard = player(), player(authority=False), []
    replica.event.connect(heard.append)
    server.play(RELOAD, rate=5)
    step(5, server, replica)
    deliver(server.playing, replica)
    step(20, replica)
    assert heard == ["Out", "Done"]


def test_the_servers_copy_neither_restarts_nor_cuts_nor_repeats_a_prediction():
    server, replica, events = player(), player(authority=False), []
    replica.event.connect(events.append)
    heard = record(replica, replica.play(RELOAD))
    step(4, server, replica)
    server.play(RELOAD)
    step(5, server, replica)
    deliver(server.playing, replica)
    assert shown(replica) == [("reload", 0.3)]
    step(52, server, replica)
    deliver(server.playing, replica)
    assert shown(replica) == []
    assert (heard, events) == ([(15, "Out"), (45, "Done"), (60, True)], ["Out", "Done"])


def test_an_older_montage_from_the_server_does_not_cut_a_prediction():
    server, replica = player(), player(authority=False)
    server.play(EQUIP)
    step(3, server, replica)
    predicted = replica.play(RELOAD)
    deliver(server.playing, replica)
    assert not predicted.closed
    assert shown(replica) == [("reload", 0)]


def test_a_prediction_cannot_hide_a_death():
    server, replica = player(), player(authority=False)
    server.play(DEATH)
    replica.play(RELOAD)
    deliver(server.playing, replica)
    replica.play(DASH)
    assert shown(replica) == [("death", 0)]


@pytest.mark.parametrize("rate", [0, -1, float("nan"), float("inf")])
def test_a_bad_rate_is_refused(rate):
    with pytest.raises(SheliakError, match="rate"):
        player().play(RELOAD, rate)


def test_an_event_after_the_end_is_refused():
    with pytest.raises(ValidationError, match="Late at 3 s comes after"):
        montage("m", 2, (3, "Late"))


def test_the_schemas_load_no_animation_code_and_no_numba():
    code = "import sys, sheliak.motion.schema, sheliak.generate.schema; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "panda3d", "sheliak.motion.animator"} & set(loaded)
