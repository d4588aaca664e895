"""The whole game by gamepad, alone and in split screen. The pads are simulated devices."""

import os
import time
from math import dist
from pathlib import Path
from shutil import copytree, ignore_patterns
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from sheliak.client.app import App
from sheliak.core import wrap_angle
from sheliak.match import open_catalog
from sheliak.match.catalog import SHIPPED
from tests.support.matches import FEATURES, heard, rounds
from tests.support.offscreen import offscreen_checks
from tests.support.pads import FakeDevices, FakePad

SOLO = FEATURES.parent / "solo"
offscreen, worker = offscreen_checks(__file__, (1280, 720))


class Couch:
    def __init__(self, display, content=(FEATURES, SOLO)):
        # Nothing here looks at pixels, and drawing them would take most of the time.
        display.render_frame = lambda: None
        self.devices = display.base.devices = FakeDevices([FakePad()])
        self.app = App(display, open_catalog(content))
        self.app.open()
        self.wait()
        self.app.menu.load_more(everything=True)
        self.wait()

    def wait(self, seconds=0.2):
        for _ in range(round(seconds / 0.1)):
            self.app.step(0.1)
            while self.app.loading is not None:
                self.app.step(0.0)
                time.sleep(0.01)  # Spinning would keep the interpreter from the loading thread.

    def tap(self, *names, pad=0):
        for name in names:
            self.devices[pad].tap(name)
            self.wait()

    def type(self, *keys, seconds=0.4):
        """Hold keys of the keyboard. Offscreen there is no X server to send them."""
        for down, wait in ((True, seconds), (False, 0.4)):
            for key in keys:
                self.app._router.devices._on_key(key, down=down)
            self.wait(wait)

    def choose(self, text, way="dpad_down"):
        for _ in range(40):
            if text in self.app.session.screen.focused.text:
                return self.tap("face_a")
            self.tap(way)
        raise AssertionError(f"{text} is not among {self.texts}")

    def hold(self, seconds, pad=0, **axes):
        self.devices[pad].tilt(**axes)
        self.wait(seconds)
        self.devices[pad].tilt(**dict.fromkeys(axes, 0.0))
        self.wait(0.1)

    def start(self):
        """Wait out the warm-up, and keep the bots from cutting the test short."""
        session = self.app.session
        humans = session.match.players[: len(session.seats)]
        for player in humans:
            player.abilities.tags.add("Status.Immune.Damage")
        while session.get("match.phase") != "Game.Playing":
            session.update(0.25)
        self.wait()
        return humans

    @property
    def texts(self):
        return self.app.session.screen.texts()


@offscreen
def test_a_gamepad_goes_from_the_menu_through_a_match_and_the_settings_and_back(display):
    couch = Couch(display)
    app = couch.app
    first = app.session.screen.focused
    couch.hold(0.1, left_y=-1.0)
    assert app.session.screen.focused != first
    couch.choose("Elimination", "dpad_up")
    (me,) = couch.start()
    start, yaw, full = me.pawn.position, me.pawn.yaw, rounds(me)[0]
    couch.hold(0.5, left_y=1.0)
    assert dist(me.pawn.position, start) > 1
    app.settings["aim_assist"] = False
    couch.hold(0.2, right_x=1.0)
    assert wrap_angle(me.pawn.yaw - yaw) == pytest.approx(-60, abs=1)
    couch.hold(0.3, right_trigger=1.0)
    assert rounds(me)[0] < full and "L3" in couch.texts
    couch.devices[0].tilt(left_trigger=1.0)
    couch.wait(0.8)
    assert 0.4 < app.session.replica.input.look_scale < 0.9
    couch.devices[0].tilt(left_trigger=0.0)

    couch.tap("start")
    tick = app.session.match.tick
    assert {"PAUSED", "RT", "Fire"} <= set(couch.texts)
    couch.choose("Settings")
    couch.tap("dpad_down", "face_a", "dpad_right", "dpad_down", "face_a")
    couch.tap("dpad_down", "dpad_left", "dpad_down", "dpad_right")
    chosen = [app.settings[name] for name in ("name", "volume", "field_of_view")]
    assert chosen == ["Youb", 0.95, 81], chosen
    couch.tap("rshoulder", "dpad_down", "dpad_down", "dpad_down", "dpad_down", "face_a")
    assert app.settings["invert_stick"]
    couch.tap("lshoulder", "lshoulder")
    couch.choose("L3")
    assert "Press a button" in couch.texts
    couch.tap("face_x")
    assert "X was swapped: Combo and Reload are now L3." in couch.texts
    couch.tap("face_b")
    assert app.session.screen.focused.text == "Settings" and app.session.match.tick == tick
    couch.tap("face_b")
    couch.wait(0.8)
    assert "PAUSED" not in couch.texts and "X" in couch.texts and me.nickname == "Youb"
    assert app.session.get("view.field_of_view") == pytest.approx(81, abs=0.1)
    couch.tap("face_x")
    assert me.abilities.cooldown_remaining("Cooldown.Dash") > 0
    couch.hold(0.2, right_y=1.0)
    assert app.session.replica.input.pitch < -20

    couch.tap("start")
    couch.choose("Leave")
    assert not app.in_match
    app.close()
    with open(os.environ["SHELIAK_SETTINGS"]) as file:
        assert 'dash = ["pad_x"]' in file.read()
    os.remove(file.name)


@offscreen
def test_two_players_share_a_window_and_pads_come_and_go(display):
    couch = Couch(display)
    app = couch.app
    couch.choose("Bot skill")
    couch.choose("Players", "dpad_right")
    couch.choose("Elimination", "dpad_up")
    one, two = couch.start()
    session = app.session
    assert len(session.match.players) == 8 and not two.bot
    assert [seat.replica.player.id for seat in session.seats] == [one.id, two.id]

    def moved(pad):
        before = [player.pawn.position for player in (one, two)]
        couch.hold(0.4, pad, left_y=1.0)
        couch.wait(0.4)
        return [dist(p.pawn.position, at) > 0.8 for p, at in zip((one, two), before, strict=True)]

    assert moved(0) == [False, True]
    couch.hold(0.3, right_trigger=1.0)
    left, right = (seat.screen.texts() for seat in session.seats)
    assert str(rounds(one)[0]) in left and str(rounds(two)[0]) in right
    assert rounds(two) < rounds(one) and "SHIFT" in left and "L3" in right, (left, right)
    couch.devices.append(FakePad())
    assert moved(1) == [True, False]

    del couch.devices[0]
    couch.wait()
    assert couch.texts.count("PAUSED") == 1 and "I J K L" in couch.texts
    couch.tap("start")
    assert "Or plug in a gamepad" in session.seats[1].screen.texts()
    assert moved(0) == [True, False], "player one keeps their pad"
    before, yaws = [one.pawn.position, two.pawn.position], [one.pawn.yaw, two.pawn.yaw]
    couch.type("k", "arrow_left")
    assert dist(one.pawn.position, before[0]) < 0.1 and one.pawn.yaw == yaws[0]
    assert dist(two.pawn.position, before[1]) > 0.8 and wrap_angle(two.pawn.yaw - yaws[1]) > 9
    couch.devices.append(FakePad())
    couch.wait()
    assert moved(1) == [False, True]

    app.act("leave")
    couch.wait()
    regions = display.base.win.get_num_display_regions()
    app.open("solo", players=2)
    couch.wait()
    assert "is for one player a window" in app.menu.values["menu.error"] and not app.in_match
    couch.tap("face_b")
    assert not app.menu.values["menu.error"]
    assert display.base.win.get_num_display_regions() == regions
    app.close()


@offscreen
def test_the_menu_and_the_settings_work_without_either_game(display):
    for gone, kept in (("shooter", "Arena"), ("arena", "Elimination")):
        with TemporaryDirectory() as folder:
            games = copytree(SHIPPED, Path(folder, "games"), ignore=ignore_patterns(gone))
            with patch("sheliak.match.catalog.SHIPPED", games):
                couch = Couch(display, content=())
            assert kept in couch.texts and not couch.app.menu.values["menu.error"]
            couch.choose("Settings")
            couch.tap("lshoulder")
            groups = {row["group"] for row in couch.app.menu.values["settings.controls"]}
            assert groups == {"", "base", "shooter", "arena", "plaza", "ninja"} - {gone}, groups
            couch.app.close()


@pytest.mark.slow
@offscreen
def test_two_players_share_one_view_where_the_game_asks_for_it(display):
    couch = Couch(display)
    couch.app.open("arena", players=2)
    couch.wait(5)
    session = couch.app.session
    first, second = session.seats
    assert first.world is second.world and len(session.match.players) == 4
    assert (first.get("keys.Bomb"), second.get("keys.Bomb")) == ("Space", "A")
    one, two = (player.pawn for player in session.match.players[:2])
    before = (one.position, two.position)
    couch.hold(0.4, left_x=-1.0)
    assert dist(one.position, before[0]) < 0.01 and two.position.x < before[1].x - 0.5
    couch.type("d")
    assert one.position.x > before[0].x + 0.5
    bombs = heard(session.match, "Bomb.Placed")
    couch.type("space", seconds=0.1)
    assert one.owner in [bomb.player for bomb in bombs]
    couch.app.close()
