"""What two players read and press, from the selection to the result."""

import time

import pytest

from sheliak.client.app import App
from sheliak.gameplay import Hero, Hits
from sheliak.match import open_catalog
from sheliak.physics import Movement
from tests.support.offscreen import offscreen_checks
from tests.support.pads import FakeDevices, FakePad

pytestmark = pytest.mark.slow
offscreen, worker = offscreen_checks(__file__, (960, 540))


class Sofa:
    def __init__(self, display, experience, pads=()):
        display.render_frame = lambda: None
        display.base.devices = FakeDevices(pads)
        self.app = App(display, open_catalog())
        self.app.open(experience, players=2, seed=1)
        self.wait(1)
        self.session = self.app.session
        self.one, self.two = self.session.seats

    def wait(self, seconds=0.3):
        for _ in range(round(seconds / 0.1)):
            self.app.step(0.1)
            while self.app.loading is not None:
                self.app.step(0.0)
                time.sleep(0.05)  # The loader's thread needs its turn.

    def key(self, name):
        """As the window does: the screens hear a key, and so does the router."""
        for seat in self.session.seats:
            seat.screen._on_down(name)
        for value in (1.0, 0.0):
            self.app._router._feed(0, name.removeprefix("arrow_"), value)
        self.wait()

    def picks(self):
        return [
            s.get("player.Pick.ready") and s.get("player.Pick.ninja") for s in (self.one, self.two)
        ]

    def hurt(self, pawn, amount):
        self.session.match.scene.get(Hits).deal(pawn, amount, None)
        self.wait(0.5)

    def having(self, component):
        return [a for a in self.session.match.scene.actors.values() if component in a.components]


@offscreen
def test_two_at_one_keyboard_pick_apart_and_then_read_the_guards(display):
    sofa = Sofa(display, "ninja")
    one, two = sofa.one, sofa.two
    assert (one.screen.focused.text, two.screen.focused.text) == ("TANSY", "SORREL")
    sofa.key("arrow_right")
    sofa.key("enter")
    assert (one.screen.focused.text, two.screen.focused.text) == ("SORREL", "TANSY")
    assert sofa.picks() == ["sorrel", False]
    assert "YOUR PARTNER'S" in two.screen.texts() and "READY" in one.screen.texts()
    for key in "llm":
        sofa.key(key)
    sofa.wait(3.5)
    assert "SORREL" in one.screen.texts() and "BURDOCK" in two.screen.texts()
    assert not sofa.session.wants_pointer

    assert "Jump; twice to flip" in one.screen.texts()
    sofa.key("space")
    assert "Jump; twice to flip" not in one.screen.texts()

    ada, guard = sofa.session.match.players[0], sofa.having("Guard")[0]
    ada.pawn.get(Movement).teleport(guard.position + guard.forward * 7)
    one.replica.input.yaw = guard.yaw + 180
    sofa.session.toggle_debug()
    sofa.wait(1)
    assert "?!" in one.screen.texts()
    mind = sofa.session.debug_view.screen.texts()
    assert {f"soldier {guard.id}", "IsSpotted"} <= set(mind), mind
    sofa.wait(1.6)
    assert "!" in one.screen.texts() and "?!" not in one.screen.texts()
    sofa.app.close()


@offscreen
def test_a_gamepad_picks_and_the_boss_fight_shows_to_its_end(display):
    pad = FakePad()
    sofa = Sofa(display, "ninja_boss", [pad])
    one, two = sofa.one, sofa.two
    for button in ("dpad_left", "dpad_right", "face_a"):
        pad.tap(button)
        sofa.wait()
    assert sofa.picks() == [False, "sorrel"]
    sofa.key("enter")
    sofa.wait(1)
    assert any(text.startswith("Cinder,") for text in one.screen.texts())

    ada, bob = sofa.session.match.players
    sofa.hurt(bob.pawn, 1000)
    ada.pawn.get(Movement).teleport(bob.pawn.position - bob.pawn.forward)
    sofa.wait()
    assert {"KNOCKED DOWN", "Tansy can help you up"} <= set(two.screen.texts())
    assert bob.pawn.get(Hero).camera_ids == ("ninja:cameras/downed",)
    assert {"Sorrel is down!", "Hold to help Sorrel up"} <= set(one.screen.texts())

    sofa.hurt(sofa.having("Boss")[0], 1e5)
    for _ in range(40):
        if sofa.session.screen.buttons():
            break
        sofa.wait()
    assert "MISSION COMPLETE" in sofa.session.screen.texts()
    pad.tap("face_a")
    sofa.wait(1)
    assert sofa.app.session is not sofa.session and len(sofa.app.session.seats) == 2
    sofa.app.close()
