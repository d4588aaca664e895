"""Runs the real `sheliak` command, and answers each line on standard input with the viewer's state.

It is given no keys or clicks: those come from the X server.
"""

import json
import select
import sys

from sheliak.cli import main
from sheliak.client.viewer import app


class Watched(app.Viewer):
    def step(self, dt):
        super().step(dt)
        if not select.select([sys.stdin], [], [], 0)[0]:
            return
        if (request := sys.stdin.readline().strip()).endswith((".png", ".jpg")):
            self._display.screenshot(request)
        state = {
            "texts": self.screen.texts(),
            "timeline": [[button.x, button.y] for button in self.screen.buttons()],
            "clip": self.scrubber.reel.name,
            "frame": self.scrubber.frame,
            "share": self.scrubber.share,
            "playing": self.scrubber.playing,
            "steering": self.steering,
            "camera": [self.studio.yaw, self.studio.pitch, self.studio.zoom],
        }
        if driver := self.driver:
            state |= {"speed": driver.speed, "yaw": driver.capsule.yaw}
            state |= {"body": driver.matcher.root, "prints": sum(map(len, driver.footprints))}
        if request == "colours":
            pixels = self._display.pixels()[130:-140].astype(int)
            red, blue = pixels[..., 0], pixels[..., 2]
            state["orange"] = int((red > blue + 80).sum())
            state["blue"] = int((blue > red + 80).sum())
        print(json.dumps(state), flush=True)


if __name__ == "__main__":
    app.Viewer = Watched
    main()
