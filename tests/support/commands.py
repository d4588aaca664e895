"""Runs the `sheliak` command as a user with no display would."""

import os
import subprocess
import sys
from typing import NamedTuple


class Output(NamedTuple):
    out: str
    err: str


def sheliak(*arguments, status=0, env=None, program=(sys.executable, "-m", "sheliak"), cwd=None):
    headless = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    done = subprocess.run(
        [*program, *map(str, arguments)],
        env=headless | (env or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return Output(done.stdout, done.stderr)
