"""The window on a loopback server, which the test polls between the window's frames."""

import time
from contextlib import closing
from math import dist
from unittest.mock import patch

import pytest

from sheliak.client.app import App
from sheliak.client.online.host import Host
from sheliak.core import SheliakError
from sheliak.match import open_catalog
from sheliak.net import Connection, Server
from sheliak.net.transport import ServerAddress
from tests.support.matches import FEATURES
from tests.support.offscreen import offscreen_checks
from tests.support.pads import FakeDevices, FakePad

pytestmark = pytest.mark.slow
offscreen, worker = offscreen_checks(__file__, (1280, 720))
PATIENCE = 200


class Desk:
    def __init__(self, display, catalog=None, name="Ada"):
        # Nothing here looks at pixels, and drawing them would take most of the time.
        display.render_frame = lambda: None
        self.pad = FakePad()
        display.base.devices = FakeDevices([self.pad])
        self.app = App(display, catalog or open_catalog(), name=name)
        self.others = []

    def close(self):
        self.app.close()

    def until(self, holds):
        last = time.monotonic()
        deadline = last + PATIENCE
        while not holds():
            time.sleep(0.01)
            now = time.monotonic()
            assert now < deadline, self.texts
            for other in self.others:
                other.poll()
            self.app.step(now - last)
            last = now

    @property
    def texts(self):
        shown = self.app.loading_screen or self.app.session
        return shown.screen.texts() if shown else []

    def shows(self, text):
        self.until(lambda: any(text in one for one in self.texts))

    def join(self, server, password=None):
        self.others = [server]
        self.app.join(ServerAddress.parse(server.address), password)
        self.shows("% loss")

    def key(self, name, value):
        self.app._router.devices._on_key(name, down=value)

    def tap(self, *names):
        for name in names:
            self.pad.tap(name)
            for _ in range(3):
                self.app.step(0.02)

    def choose(self, text, way="dpad_down"):
        for _ in range(20):
            if self.app.session.screen.focused.text == text:
                return self.tap("face_a")
            self.tap(way)
        raise AssertionError(f"{text} is not among {self.texts}")


@offscreen
def test_a_player_joins_moves_at_once_sees_others_rejoins_and_plays_the_next_match(display):
    # If the bots played on during the load, the player might take over a dead one.
    with Server("elimination", bots=2, wait_for=1) as server, closing(Desk(display)) as desk:
        app = desk.app
        desk.join(server)
        (me,) = server.players
        assert me.nickname == "Ada"
        me.abilities.tags.add("Status.Immune.Damage")
        desk.until(lambda: app.session.get("match.phase") == "Game.Playing")
        desk.until(lambda tick=server.match.tick: server.match.tick > tick + 30)

        # One tick's worth of frames and one more, with the server not even running.
        figure = app.session.world._figures[app.session.replica.pawn.id]
        start = figure.position
        desk.key("w", True)
        for _ in range(3):
            app.step(1 / 60)
        assert dist(figure.position[:2], start[:2]) > 0.001, (figure.actor.position, start)
        desk.until(lambda: dist(me.pawn.position, start) > 1)
        desk.key("w", False)
        desk.others = []
        desk.shows("Nothing from the server for 1 s")

        name = "{menu.error} \\1x\\2"
        with Connection(server.address, open_catalog(), name=name) as other:
            desk.others = [server, other]
            desk.shows(f"{name} joined")
        desk.shows(f"{name} left")
        assert not any("Nothing from" in text for text in desk.texts)

        desk.tap("start")
        desk.shows("The match goes on.")
        frame = app.session.replica.frame
        desk.until(lambda: app.session.replica.frame.tick > frame.tick + 5)
        me.kills = 7
        desk.choose("Leave match")
        desk.shows("Join a game")
        desk.until(lambda: me.bot)
        desk.choose("Join a game")
        assert "LAST JOINED" in desk.texts
        desk.choose("Join the game")
        desk.shows("% loss")
        assert server.players == (me,) and app.session.get("player.kills") >= 7

        first = app.session
        server.match.game.state.decide(1)
        desk.until(lambda: app.session not in (first, None))
        assert not app.session.local and server.match.seed == 1
        server.close()
        desk.others = []
        desk.shows("the server has stopped")
        assert not app.in_match and app.visit is None


@offscreen
def test_a_refusal_raises_with_no_menu_to_go_back_to_and_else_shows_over_the_menu(display):
    mine = open_catalog(overrides="experiences/arena.title='Mine'")
    with Server("arena", password="right") as server, closing(Desk(display, mine)) as desk:
        with pytest.raises(SheliakError, match=r"Could not join 127.0.0.1:\d+: .*is wrong"):
            desk.join(server, "wrong")
        desk.app.open()
        desk.shows("Join a game")
        for address, cause in (
            (ServerAddress("127.0.0.1", server.port, "0" * 64), "has changed"),
            (ServerAddress.parse(server.address), "content is not the server's"),
        ):
            desk.app.join(address, "right")
            desk.shows(cause)
            desk.tap("face_b")
            assert "THAT DID NOT WORK" not in desk.texts

        desk.others = []
        desk.app.join(ServerAddress.parse(server.address))
        desk.shows("Connecting to 127.0.0.1")
        desk.tap("face_b")
        assert desk.app.visit is None and "Join a game" in desk.texts


@offscreen
def test_a_gamepad_hosts_with_a_password_and_the_server_ends_with_the_match(display):
    # The host gets in only if its server has the same features and `--set` values.
    catalog = open_catalog(FEATURES, "experiences/arena.title='Mine'")
    with closing(Desk(display, catalog)) as desk:
        app = desk.app
        app.open()
        desk.shows("Join a game")
        app.menu.load_more(everything=True)
        desk.choose("Join a game")
        desk.tap("rshoulder", "dpad_down")
        for _ in app.menu.values["listings"]:
            if not app.overlays.online.listing.id.startswith("arena:"):
                desk.tap("dpad_right")
        desk.choose("Password")
        desk.tap("dpad_down", "face_a", "face_a", "face_x", "face_y", "dpad_right", "face_a")
        desk.tap("start")
        assert "••" in desk.texts
        desk.choose("Start hosting")
        host = app.visit.host
        assert (host.password, host.public) == ("aB", False)
        desk.shows("You are the host")
        desk.tap("start")
        assert str(host.address()) in desk.texts
        with patch("sheliak.client.clipboard.copy") as copy:
            desk.choose("Copy")
        copy.assert_called_once_with(str(host.address()))
        desk.choose("Stop hosting", "dpad_up")
        assert host.process.poll() is not None


@offscreen
def test_a_server_that_cannot_start_or_that_dies_is_reported(display):
    with closing(Desk(display)) as desk:
        app = desk.app
        app.open()
        desk.shows("Join a game")
        listing = app.menu.listing_of("arena:experiences/arena")
        app.join(Host(open_catalog(), listing, skill="nonsense"))
        desk.shows("Could not host")
        assert "nonsense" in app.menu.values["menu.error"]
        app.join(host := Host(open_catalog(), listing))
        host.process.kill()
        desk.shows("your server has stopped")
