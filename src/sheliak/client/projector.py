"""A process that draws another's frames as pictures, with no display. See `projection`."""

import os
import sys
import traceback
from collections import deque
from contextlib import suppress
from typing import IO

from sheliak.content import Catalog
from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay.hero import Hero
from sheliak.match import Replica, open_catalog
from sheliak.match.catalog import on_map
from sheliak.net.wire import read_frame

from .assets import Assets
from .audio import Audio
from .feed import Commands, Feed
from .menu import Menu
from .projection import Order, Setting, receive, send
from .render import open_display
from .session import Session

_LONGEST_FRAME = 0.25
_FADE_IN_FRAMES = 10


class _PipedFeed(Feed):
    def __init__(self, assets: Assets, catalog: Catalog, experience_id: str) -> None:
        self.frames: deque[bytes] = deque()
        replica = Replica(catalog, experience_id, jobs=assets.jobs, wait=False)
        super().__init__(experience_id, [replica], assets)
        replica.game.loader.finish()
        self.blend = 1.0

    def start(self) -> None:
        self.apply_next()

    def apply_next(self) -> float:
        """Returns the seconds that have passed."""
        replica = self.replicas[0]
        before = replica.scene.clock.now
        replica.apply(read_frame(self.frames.popleft()))
        return min(replica.scene.clock.now - before, _LONGEST_FRAME)

    def advance(self, dt: float, commands: Commands) -> None:
        # The camera looks where the pawn does, as nobody here has a mouse.
        replica = self.replicas[0]
        if (pawn := replica.pawn) is not None:
            hero = pawn.find(Hero)
            replica.input.yaw, replica.input.pitch = pawn.yaw, hero.pitch if hero else 0.0

    def close(self) -> None:
        self.replicas[0].close()


def _serve(orders: IO[bytes], answers: IO[bytes]) -> None:
    setting = receive(orders, Setting)
    catalog = open_catalog(setting.content, setting.overrides)
    experience_id = catalog.resolve(setting.experience, "experiences")
    catalog = on_map(catalog, experience_id, setting.map)
    with HandleGroup() as parts:
        display = parts.add(open_display(setting.size, offscreen=True))
        audio = parts.add(Audio(display.base, enabled=False))
        menu, shown = parts.add(Menu(catalog)), parts.add(HandleGroup())
        menu.load_more(everything=True)
        while True:
            order = receive(orders, Order)
            if order.new_match:
                shown.close()
                feed = _PipedFeed(Assets(audio), catalog, experience_id)
                session = shown.add(Session(audio, feed))
            feed.frames += order.frames
            if order.new_match:
                session.show(display, menu.values, lambda *_: None, menu.picture)
                for _ in range(_FADE_IN_FRAMES):
                    session.update(0.1)
            while feed.frames:
                session.update(feed.apply_next())
            send(answers, display.pixels().tobytes())


def main() -> None:
    # Whatever a feature or a driver prints must stay out of the pictures.
    with os.fdopen(os.dup(1), "wb") as answers, suppress(BrokenPipeError):
        os.dup2(2, 1)
        try:
            _serve(sys.stdin.buffer, answers)
        except EOFError:
            pass
        except SheliakError as error:
            send(answers, str(error))
        except Exception:
            send(answers, traceback.format_exc())


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
