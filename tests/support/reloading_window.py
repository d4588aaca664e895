"""Runs the real window on the workshop, and answers each line on standard input as JSON."""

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
        if select.select([sys.stdin], [], [], 0)[0]:
            if request := sys.stdin.readline().strip():
                display.screenshot(Path(request))
            print(json.dumps(self.describe()), flush=True)

    def describe(self):
        session = self.session
        if (
            session is None
            or self.loading is not None
            or not self.hot_reload.watcher.ready.is_set()
        ):
            return {"hud": "", "notices": ""}
        return {
            "hud": "\n".join(session.screen.texts()),
            "notices": "\n".join(self.hot_reload.notices.texts()),
            "tick": session.match.tick,
            "teams": len(session.match.experience.teams),
            "wall": bool(session.replica.game.trace((0, -4, 1), (0, 4, 1))),
        }


if __name__ == "__main__":
    display = open_display((960, 540), title="Workshop")
    app = Watched(display, open_catalog(sys.argv[1]), watch=True)
    app.open("bench")
    app.run()
    app.close()
