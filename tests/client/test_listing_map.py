"""A listing pairs an experience with a map, in the match and in what is drawn."""

import tempfile
from pathlib import Path

import pytest

from sheliak.client.app import App
from sheliak.match import open_catalog
from tests.support.level_files import KEEP, feature
from tests.support.offscreen import offscreen_checks
from tests.support.trips import settle

offscreen, worker = offscreen_checks(__file__, (320, 180))

pytestmark = pytest.mark.slow

LISTING = 'title = "Keep"\nexperience = "elimination"\nmap = "level"\nbots = 1\n'


@offscreen
def test_the_menu_plays_a_listings_map(display):
    with tempfile.TemporaryDirectory() as folder:
        files = {"keep.glb": KEEP, "listings/keep.toml": LISTING}
        app = App(display, open_catalog(feature(Path(folder), 'mesh = "keep.glb"', files)))
        try:
            app.open()
            settle(app)
            app.menu.load_more(everything=True)
            app.act("play", "mine:listings/keep")
            settle(app)
            app.step(0.1)
            assert app.session.match.experience.map.id == "mine:maps/level"
            assert app.session.replica.game.experience.map.id == "mine:maps/level"
            assert any(batch.coat for batch in app.session.assets.art.batches)
        finally:
            app.close()
