"""Goes from the menu to a match and back, offscreen, and prints what is alive after each trip."""

import gc
import json
import sys
import time

from panda3d.core import Texture

from sheliak import Match
from sheliak.client.app import App
from sheliak.client.render import open_display
from sheliak.content import Definition
from sheliak.core import Actor, Component, Handle, HandleGroup, Scene, Task
from sheliak.match import open_catalog


def settle(app):
    app.step(0.0)
    while app.loading is not None:
        app.step(0.0)
        time.sleep(0.02)  # Spinning would keep the interpreter from the loading thread.


def census(display):
    gc.collect()
    kinds = (Scene, Actor, Component, Handle, HandleGroup, Task, Definition, Texture)
    everything = gc.get_objects()
    counts = {kind.__name__: sum(issubclass(type(o), kind) for o in everything) for kind in kinds}
    base = display.base
    return counts | {
        "nodes": sum(
            root.find_all_matches("**").get_num_paths() for root in (base.render, base.render2d)
        ),
        "hooks": len(base.messenger.getEvents()),
        "buffers": base.graphicsEngine.get_num_windows(),
        "regions": base.win.get_num_display_regions(),
        "textures": base.win.get_gsg().get_prepared_objects().get_num_prepared_textures(),
    }


def main(trips):
    catalog = open_catalog()
    display = open_display((160, 90), offscreen=True)
    app = App(display, catalog)
    app.open()
    settle(app)
    app.menu.load_more(everything=True)
    for trip in range(trips):
        app.open("elimination", seed=trip)
        settle(app)
        # The first trip plays until there are bodies, ragdolls and effects to leave behind.
        for _ in range(100 if trip == 0 else 4):
            app.step(0.2)
        played = app.session.match
        line = {"tick": played.tick, "hash": played.hash()}
        del played
        app.act("leave")
        settle(app)
        for _ in range(3):
            app.step(0.1)
        line["alive"] = census(display)
        if trip == 0:
            with Match("elimination", seed=0, players=["You"], catalog=catalog) as headless:
                headless.run(line["tick"] / 30)
                line["headless"] = headless.hash()
            del headless
        print(json.dumps(line), flush=True)
    app.close()


if __name__ == "__main__":
    main(int(sys.argv[1]))
