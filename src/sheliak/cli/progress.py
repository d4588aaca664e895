"""A bar on the terminal while a match loads."""

import sys
import time

from sheliak.match import Match

from .terminal import plain

_PATIENCE = 0.3
"""Seconds. A load that is over sooner shows nothing."""


def load_with_progress(match: Match) -> None:
    """Only a terminal gets the bar, so that logs and pipes stay clean."""
    if not sys.stderr.isatty():
        return
    began = time.monotonic()
    while time.monotonic() - began < _PATIENCE:
        if match.load_more():
            return
        time.sleep(0.002)

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    loader = match.game.loader
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=1.0)
        while not match.load_more():
            bar.update(task, completed=loader.progress, description=plain(loader.status))
            time.sleep(0.02)
