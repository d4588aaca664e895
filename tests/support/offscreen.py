"""Runs tests that need a window in one child process, since a process has room for only one."""

import runpy
import subprocess
import sys
import traceback
from pathlib import Path

import pytest


def offscreen_checks(path, size):
    """Return a decorator for tests that take a `display`, and the fixture `worker` they need."""

    @pytest.fixture(scope="module")
    def worker():
        command = [sys.executable, "-m", "tests.support.offscreen", path, *map(str, size)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as process:
            yield process

    def offscreen(check):
        def test(worker):
            print(check.__name__, file=worker.stdin, flush=True)
            report = []
            while (line := worker.stdout.readline()) not in ("passed\n", "failed\n", ""):
                report.append(line)
            if line != "passed\n":
                pytest.fail("".join(report) or "the window's process ended", pytrace=False)

        test.check = check
        return test

    return offscreen, worker


def _serve(path, width, height):
    from sheliak.client.render import open_display

    tests = runpy.run_path(path)
    display = open_display((int(width), int(height)), offscreen=True)
    kept = list(display.base.render2d.children)
    for name in sys.stdin:
        try:
            tests[name.strip()].check(display)
            print("passed", flush=True)
        except Exception:
            print(traceback.format_exc(), "failed", sep="\n", flush=True)
        for node in display.base.render2d.children:
            if node not in kept:
                node.detach_node()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
