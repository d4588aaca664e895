"""Runs a game in the real window, and answers each line of input with what the inspector shows."""

import json
import select
import sys
from pathlib import Path

from sheliak.client.app import App
from sheliak.client.render import open_display
from sheliak.match import open_catalog


class Watched(App):
    def step(self, dt):
        super().step(dt)
        if self.session is not None and select.select([sys.stdin], [], [], 0)[0]:
            if request := sys.stdin.readline().strip():
                display.screenshot(Path(request))
            screen = self.inspector.screen
            state = {"texts": screen.texts() if screen else [], "tick": self.session.match.tick}
            print(json.dumps({**state, "menu": self.menu.values["menu.open"]}), flush=True)


if __name__ == "__main__":
    experience, width, height = sys.argv[1:]
    display = open_display((int(width), int(height)), title="Inspected", quality="low")
    app = Watched(display, open_catalog())
    app.open(experience, seed=1)
    app.run()
    app.close()
