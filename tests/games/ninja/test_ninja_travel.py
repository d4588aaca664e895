"""From the temple to the courtyard."""

import time

import pytest

from sheliak import Command, Match
from sheliak.client.app import App
from sheliak.core import Request
from sheliak.match import open_catalog
from tests.support.offscreen import offscreen_checks

pytestmark = pytest.mark.slow
offscreen, worker = offscreen_checks(__file__, (960, 540))


def choose(match, *ninjas):
    asks = (Command(requests=(Request("pick", {"ninja": ninja}),)) for ninja in ninjas)
    match.step(dict(zip(match.players, asks, strict=True)))
    match.run(0.2)


def bodies(match):
    return [player.pawn.template.rpartition("/")[2] for player in match.players]


def test_only_a_win_in_the_temple_leads_on():
    with Match("ninja", players=["Ada", "Bob"]) as temple:
        choose(temple, "burdock", "tansy")
        temple.game.state.decide(1)
        temple.run(30)
        with temple.follow() as courtyard:
            courtyard.run(0.2)
            assert courtyard.game.phases.is_active("Game.Playing")
            assert bodies(courtyard) == ["burdock", "tansy"]
            courtyard.game.state.decide(1)
            courtyard.run(30)
            assert courtyard.finished and courtyard.trip is None
    with Match("ninja", bots=1) as temple:
        temple.run(0.2)
        temple.game.state.decide(2)
        temple.run(30)
        assert temple.finished and temple.trip is None


@offscreen
def test_the_result_screen_leads_both_ninjas_on_behind_the_loading_screen(display):
    display.render_frame = lambda: None
    app, titles = App(display, open_catalog()), set()

    def wait(seconds):
        for _ in range(round(seconds / 0.1)):
            app.step(0.1)
            while app.loading is not None:
                titles.add(app.menu.values["loading.title"])
                app.step(0.0)
                time.sleep(0.05)  # The loader's thread needs its turn.

    app.open("ninja", players=2, seed=1)
    wait(0.3)
    choose(app.session.match, "sorrel", "burdock")
    app.session.match.game.state.decide(1)
    wait(2.5)
    assert app.session.screen.buttons()[0].text == "Face Cinder"
    app.session.screen.press("enter")
    wait(1)
    assert titles == {"The Stolen Scroll", "Cinder's Courtyard"}
    assert app.session.get("match.phase") == "Game.Playing" and len(app.session.seats) == 2
    assert bodies(app.session.match) == ["sorrel", "burdock"]
    app.close()
