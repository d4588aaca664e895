"""Runs the real window, and answers each line on standard input with what it shows, as JSON.

It is given no keys or clicks: those come from the X server.
"""

import json
import os
import select
import sys
import time
from pathlib import Path

from sheliak.client.app import App
from sheliak.client.render import open_display
from sheliak.gameplay import Hero
from sheliak.match import open_catalog
from sheliak.physics import Movement


class Watched(App):
    def step(self, dt):
        super().step(dt)
        self.note()
        if select.select([sys.stdin], [], [], 0)[0]:
            request = sys.stdin.readline().strip()
            if request.endswith((".png", ".jpg")):
                display.screenshot(Path(request))
            print(json.dumps(self.describe()), flush=True)

    def note(self):
        """Keeps what may come and go between two questions."""
        if self.loading is not None:
            progress.append(self.loading.feed.progress)
            time.sleep(0.03)  # With no vertical sync, the loading screen would take a whole core.
        elif self.in_match and self.session.match is not getattr(self, "heard", None):
            match = self.heard = self.session.match
            me = match.players[0]
            # The test is of the controls, so the bots must not cut it short.
            me.abilities.tags.add("Status.Immune.Damage")
            events.clear()

            def mine(message):
                return me.pawn is not None and message.fields.get("actor") == me.pawn.id

            match.listen("", lambda message: mine(message) and events.append(message.event))
            match.scene.cues.tap.connect(lambda c: c.actor == me.pawn_id and events.append(c.tag))

    def describe(self):
        session = self.session
        # The menu's buttons move while its list of games fills.
        if session is None or self.loading is not None or self.menu.values["listings_loading"]:
            return {"screen": "loading"}
        state = {
            "screen": session.match.experience_id.rpartition("/")[2],
            "buttons": {button.text: [button.x, button.y] for button in session.screen.buttons()},
            "texts": session.screen.texts(),
            "debug": session.debug_view.screen.texts() if session.debug_view else [],
            "halves": [seat.screen.texts() for seat in session.seats],
            "places": [p.pawn and [*p.pawn.position, p.pawn.yaw] for p in session.match.players],
            "size": display.size,
            "settings": self.settings.values,
            "progress": progress,
            "events": sorted(set(events)),
            "tick": session.match.tick,
            "players": len(session.match.players),
            "phase": session.get("match.phase"),
            "weapon": session.get("weapon"),
            "field_of_view": session.get("view.field_of_view"),
        }
        if pawn := session.match.players[0].pawn:
            state["position"], state["yaw"] = pawn.position, pawn.yaw
            state["pitch"], state["crouched"] = pawn.get(Hero).pitch, pawn.get(Movement).crouched
        return state


if __name__ == "__main__":
    progress, events = [], []
    display = open_display(tuple(map(int, os.environ.get("SIZE", "800 450").split())))
    app = Watched(display, open_catalog(sys.argv[1:]))
    app.open()
    app.run()
    app.close()
