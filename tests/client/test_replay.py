"""The replay viewer, drawn offscreen."""

import logging
from contextlib import closing
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from sheliak.client.replay import ReplayApp
from sheliak.core import Cue, SheliakError
from sheliak.match import Recording
from tests.support.matches import catalog, face_off, hurt, open_match
from tests.support.offscreen import offscreen_checks
from tests.support.replays import chunks_of, file_of, spoiled

offscreen, worker = offscreen_checks(__file__, (320, 180))
pytestmark = pytest.mark.slow


@cache
def recorded():
    """Bob dies after six seconds, and then a cue comes on."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "a.replay")
        with open_match(record=path) as match:
            ada, bob = face_off(match)
            match.run(5.8)
            hurt(match, bob, 1000, by=ada)
            match.scene.cues.send(Cue("Cue.Hum", "added", ada.pawn.id))
            match.run(6)
        return path.read_bytes()


def opened(display, data):
    app = ReplayApp(display, catalog(), Recording(data))
    app.theatre.feed.replicas[0].game.loader.finish()
    return app


def press(app, *keys, dt=0.0):
    for key in keys:
        app.press(key)
    app.step(dt)
    return app.theatre.tick


@offscreen
def test_pause_speed_seek_and_step(display):
    with closing(opened(display, recorded())) as app:
        assert press(app) == 0 and press(app, dt=0.2) == 6
        assert press(app, "arrow_up", dt=0.2) == 18 and press(app, "space", dt=0.2) == 18
        assert {"PAUSED  2x", "0:00 / 0:12"} <= set(app.timeline.screen.texts())
        before = app.theatre.recording.decoded
        assert press(app, "arrow_right", "arrow_right") == 318
        assert app.theatre.recording.decoded - before <= 5 * 30
        assert [press(app, key) for key in (".", ".", ",", "page_up")] == [319, 320, 319, 0]
        assert press(app, "end") == 360 and press(app, "space") == 0 and not app.paused


@offscreen
def test_each_player_has_their_own_hud_and_seeking_back_leaves_nothing_of_the_future(display):
    with closing(opened(display, recorded())) as app:
        press(app)
        press(app, "space", "arrow_right")
        theatre = app.theatre
        assert theatre.following == "Ada" and theatre.session.get("weapon.magazine") == 30
        theatre.seek(190)
        press(app, "tab")
        session = theatre.session
        assert theatre.following == "Bob" and not session.get("pawn.alive") and session.get("feed")
        assert [cue.tag for cue in session.replica.scene.cues.lasting] == ["Cue.Hum"]
        press(app, "arrow_left")
        session = theatre.session
        assert session.get("pawn.alive") and session.get("player.deaths") == 0
        assert not session.get("feed") and not session.replica.scene.cues.lasting
        assert len(session.world.figures) == 2
        place = session.world.view.position
        press(app, "f")
        assert theatre.following is None and theatre.session.world.view.position == place
        press(app, "f")
        assert theatre.following == "Bob"


def mangled(random, chunks):
    """One field of one actor holds something else, under a right checksum."""
    changed = [list(chunk) for chunk in chunks[:3]]
    play = changed[2][1] = dict(changed[2][1])
    lives = play["actors"] = [list(life) for life in play["actors"]]
    life = random.choice([life for life in lives if len(life[6]) > 5 and life[3] + life[4] > 20])
    tracks, at = list(life[6]), random.randrange(5, len(life[6]))
    gaps, values, *rest = tracks[at]
    tracks[at] = [gaps, [spoiled(random, value) for value in values], *rest]
    life[6] = tracks
    return Recording(file_of(changed))


@offscreen
def test_mangled_frames_are_shown_or_refused(display):
    random, chunks, outcomes = Random(5), chunks_of(recorded()), set()
    logging.disable(logging.ERROR)
    with closing(opened(display, recorded())) as app:
        press(app)
        press(app, dt=0.1)
        for _ in range(20):
            app.theatre.recording = mangled(random, chunks)
            try:
                app.theatre.seek(27)
                outcomes.add("shown")
            except SheliakError:
                outcomes.add("refused")
    logging.disable(logging.NOTSET)
    assert outcomes == {"shown", "refused"}
