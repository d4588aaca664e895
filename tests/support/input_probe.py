"""A window with the front end and the devices, which reports what reached it when asked.

Each line on standard input is a request, answered by a line of JSON a few frames later.
"""

import json
import sys

from sheliak.client.devices import Devices
from sheliak.client.render import open_display
from sheliak.client.ui import Screen
from tests.support import hud


def main():
    display = open_display((640, 360), title="Probe", quality="low")
    base, fed, sent = display.base, [], []

    def hooks():
        return len(base.messenger.get_events()), len(base.dataRoot.find_all_matches("**"))

    hooks_before = hooks()
    devices = Devices(base, lambda *event: fed.append(event))
    devices.focus_lost.connect(lambda _: fed.append(("focus_lost", 1)))
    model = {"listings": [hud.listing(number) for number in range(9)]}
    screen = Screen(base, model, lambda *action: sent.append(action))
    screen.add(hud.shipped_widgets()["front_end"])
    display.render_frame()
    for request in map(str.strip, sys.stdin):
        if request in ("capture", "release"):
            devices.capture(request == "capture")
        elif request == "close":
            devices.close()
            screen.close()
        for _ in range(5):
            display.render_frame()
            devices.poll()
            screen.update(0.1)
        properties = base.win.get_properties()
        report = {
            "fed": fed,
            "sent": sent,
            "buttons": screen.buttons(),
            "hidden": properties.cursor_hidden,
            "mode": ("absolute", "relative", "confined")[properties.mouse_mode],
            "hooked": hooks() != hooks_before,
        }
        print(json.dumps(report), flush=True)
        fed.clear()
        sent.clear()


if __name__ == "__main__":
    main()
