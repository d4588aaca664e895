"""Runs the real `sheliak` command, and answers each line on standard input with what it shows."""

import json
import select
import sys
from pathlib import Path

from sheliak.cli import main
from sheliak.client import playing
from sheliak.client.app import App


class Watched(App):
    def step(self, dt):
        # Two windows that drew in software would starve each other and the server.
        self.draw(False)
        super().step(dt)
        if select.select([sys.stdin], [], [], 0.03)[0]:
            request = sys.stdin.readline().strip()
            if request.endswith(".png"):
                self.draw(True)
                self._display.screenshot(Path(request))
            print(json.dumps(self.describe()), flush=True)

    def draw(self, wanted):
        for output in self._display.base.graphicsEngine.windows:
            output.set_active(wanted)

    def describe(self):
        session = self.session
        if self.loading_screen is not None:
            return {"screen": "loading", "texts": self.loading_screen.screen.texts()}
        players = session.replica.game.players.values()
        return {
            "screen": session.feed.experience_id.rpartition("/")[2],
            "buttons": {button.text: [button.x, button.y] for button in session.screen.buttons()},
            "texts": session.screen.texts(),
            "size": self._display.size,
            "tick": session.replica.frame.tick,
            "phase": session.get("match.phase"),
            "places": {p.nickname: p.pawn and p.pawn.position for p in players if not p.bot},
        }


if __name__ == "__main__":
    playing.App = Watched
    main()
