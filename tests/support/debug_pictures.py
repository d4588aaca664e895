"""Plays the same stretch of Plaza with the debug view off, on, and off again. Prints JSON."""

import json

import numpy as np

from sheliak import Match
from sheliak.client.assets import Assets
from sheliak.client.audio import Audio
from sheliak.client.debug.islands import ISLAND_COLOURS
from sheliak.client.local_feed import LocalFeed
from sheliak.client.render import open_display
from sheliak.client.session import Session
from sheliak.match import open_catalog
from sheliak.match.debug_feed import REPORT


def island_pixels():
    display.render_frame()
    display.render_frame()
    picture = display.base.win.get_screenshot()
    pixels = np.frombuffer(picture.get_ram_image_as("RGB"), np.uint8).reshape(-1, 1, 3)
    gaps = np.abs(pixels - np.array(ISLAND_COLOURS) * 255).max(axis=2)
    return int((gaps.min(axis=1) < 2).sum())


def play(ticks):
    reports.clear()
    for _ in range(ticks):
        session.update(match.scene.clock.dt)
    view = session.debug_view
    texts = [] if view is None else view.screen.texts()
    return {"pixels": island_pixels(), "reports": len(reports), "texts": texts}


if __name__ == "__main__":
    catalog, reports = open_catalog(), []
    display = open_display((640, 360), offscreen=True, quality="low")
    audio = Audio(display.base, enabled=False)
    session = Session(audio, LocalFeed(Assets(audio), catalog, "plaza", seed=1, bots=40))
    match = session.match
    session.replica.game.loader.finish()
    match.run(8)
    match.listen(REPORT, reports.append)
    session.show(display, {}, lambda *_: None, lambda _: None, "above")
    seen = {"before": play(8)}
    session.toggle_debug()
    seen["on"] = play(8)
    session.toggle_debug()
    seen["after"] = play(8)
    with Match("plaza", seed=1, bots=40, catalog=catalog) as headless:
        headless.run(match.time)
        print(json.dumps({**seen, "hash": match.hash(), "headless": headless.hash()}))
