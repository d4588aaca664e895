"""Travel to an experience that cannot be loaded."""

import tempfile
from pathlib import Path

import pytest

from sheliak.client.app import App
from sheliak.match import open_catalog
from tests.support.level_files import feature
from tests.support.offscreen import offscreen_checks
from tests.support.trips import settle

offscreen, worker = offscreen_checks(__file__, (160, 90))

pytestmark = pytest.mark.slow

FLOOR = """
materials.sand.colour = "#c0a880"
starts = [{ position = [0, 0, 0] }]
brushes = [{ position = [0, 0, -1], size = [6, 6, 1], material = "sand" }]
"""
FILES = {
    "experiences/hall.toml": 'extends = "elimination"\nmap = "level"',
    "experiences/cellar.toml": 'extends = "hall"\naction_sets.remove = ["split_screen"]',
}


@offscreen
def test_a_trip_that_fails_to_load_leads_to_the_menu_which_says_why(display):
    with tempfile.TemporaryDirectory() as folder:
        app = App(display, open_catalog(feature(Path(folder), FLOOR, FILES)))
        try:
            app.open("hall", bots=0, players=2)
            settle(app)
            app.session.match.game.travel("cellar")
            for _ in range(3):
                app.step(0.1)
                settle(app)
            assert app.running and app.session is not None and not app.in_match
            assert "cellar" in app.menu.values["menu.error"]
        finally:
            app.close()
