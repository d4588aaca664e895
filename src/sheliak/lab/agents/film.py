"""Pictures of an episode, drawn by a process of their own.

A process has room for one display, which does not survive a fork. This way, any number of
environments can render, in any vectoriser.
"""

import os
import subprocess
import sys
import weakref
from collections import deque
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from sheliak.client.projection import Order, Setting, receive, send
from sheliak.core import SheliakError
from sheliak.gameplay.players import Player
from sheliak.match import Match
from sheliak.match.frames import Viewer

from .options import Options

_KEPT_FRAMES = 8
"""Between pictures, enough for poses and effects to be in full swing."""


class Film:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._frames: deque[bytes] = deque(maxlen=_KEPT_FRAMES)
        self._viewer: Viewer | None = None
        self._painter: subprocess.Popen[bytes] | None = None
        self._owner = os.getpid()
        self._fresh = True
        self._last = b""

    def follow(self, match: Match, player: Player) -> None:
        self._viewer, self._fresh = match.watch(player), True
        self._frames.clear()
        self.take()

    def take(self) -> None:
        if self._viewer is not None:
            self._frames.append(self._viewer.encoded_frame())

    def picture(self) -> NDArray[np.uint8]:
        if self._painter is None or self._owner != os.getpid():
            self._start()
        assert self._painter and self._painter.stdin and self._painter.stdout
        try:
            send(self._painter.stdin, Order(self._fresh, list(self._frames)))
            answer = receive(self._painter.stdout)
        except (BrokenPipeError, EOFError):
            answer = "the process that draws them has ended"
        if isinstance(answer, str):
            self._stop()
            raise SheliakError(f"cannot render pictures: {answer}")
        self._fresh = False
        if self._frames:
            self._last = self._frames[-1]
            self._frames.clear()
        width, height = self._options.render_size
        return np.frombuffer(answer, np.uint8).reshape(height, width, 3).copy()

    def close(self) -> None:
        self._viewer = None
        self._frames.clear()
        self._stop()

    def _start(self) -> None:
        options, command = self._options, [sys.executable, "-P", "-m", "sheliak.client.projector"]
        self._painter = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._owner, self._fresh = os.getpid(), True
        self._end = weakref.finalize(self, _end, self._painter, self._owner)
        if not self._frames:
            self._frames.append(self._last)
        width, height = map(int, options.render_size)
        setting = Setting(
            options.experience, options.map, options.content, options.overrides, (width, height)
        )
        assert self._painter.stdin
        send(self._painter.stdin, setting)

    def _stop(self) -> None:
        if self._painter is not None:
            self._painter = None
            self._end()


def _end(painter: "subprocess.Popen[bytes]", owner: int) -> None:
    # After a fork, it is the parent's to end.
    if owner == os.getpid():
        with suppress(BrokenPipeError), painter:
            painter.kill()
