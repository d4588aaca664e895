"""A private X server, and real key and mouse events for the programs that run on it."""

import os
import select
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest

PATIENCE = 60


def _end(process):
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    for stream in (process.stdin, process.stdout, process.stderr):
        if stream is not None:
            stream.close()


class VirtualDisplay:
    def __init__(self, name, cleanup):
        self.name = name
        self.env = {**os.environ, "DISPLAY": name}
        self.env.pop("WAYLAND_DISPLAY", None)
        self.window = None
        self._cleanup = cleanup
        self._started = []

    def start(self, command, env=None, **options):
        """Start a program on this display, with `env` added. It is ended with the display."""
        env = {**self.env, **(env or {}), "DISPLAY": self.name}
        process = subprocess.Popen(command, env=env, **options)
        self._cleanup.callback(_end, process)
        self._started.append(process)
        return process

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, check=check, capture_output=True, text=True, timeout=PATIENCE
        )
        return done.stdout.strip()

    def focus(self, title):
        """Wait for a window and give it the keyboard, as a window manager would."""
        deadline = time.monotonic() + PATIENCE
        while not (found := self.xdotool("search", "--onlyvisible", "--name", title, check=False)):
            assert time.monotonic() < deadline, f"no window called {title!r} opened"
            for process in self._started:
                assert not process.poll(), process.stderr and process.stderr.read()
            time.sleep(0.1)
        self.window = found.split()[0]
        self.xdotool("windowfocus", "--sync", self.window)

    def unfocus(self):
        root = self.xdotool("search", "--maxdepth", 0, "--name", "").split()[0]
        self.xdotool("windowfocus", root)

    def resize(self, width, height):
        self.xdotool("windowsize", "--sync", self.window, width, height)

    def key(self, name):
        self.xdotool("key", name)

    def key_down(self, name):
        self.xdotool("keydown", name)

    def key_up(self, name):
        self.xdotool("keyup", name)

    def button_down(self, number):
        """1 is the left button, 3 the right; 4 and 5 turn the wheel up and down."""
        self.xdotool("mousedown", number)

    def button_up(self, number):
        self.xdotool("mouseup", number)

    def move_to(self, x, y):
        """Pixels from the focused window's top left."""
        self.xdotool("mousemove", "--window", self.window, x, y)

    def move_by(self, right, down):
        self.xdotool("mousemove_relative", "--", right, down)

    def click(self, x, y, button=1):
        self.move_to(x, y)
        self.xdotool("click", button)


@contextmanager
def virtual_display(width=1280, height=720):
    for program in ("Xvfb", "xdotool"):
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")
    with ExitStack() as cleanup:
        reading, writing = os.pipe()
        cleanup.callback(os.close, reading)
        # The server picks a free display, and writes its number once it is ready.
        options = f"-displayfd {writing} -nolisten tcp -noreset -screen 0 {width}x{height}x24"
        try:
            server = subprocess.Popen(
                ["Xvfb", *options.split()], pass_fds=[writing], stderr=subprocess.DEVNULL
            )
        finally:
            os.close(writing)
        cleanup.callback(_end, server)
        number = b""
        while not number.endswith(b"\n"):
            ready = select.select([reading], [], [], PATIENCE)[0]
            piece = os.read(reading, 16) if ready else b""
            assert piece, "Xvfb did not start"
            number += piece
        yield VirtualDisplay(f":{int(number)}", cleanup)
