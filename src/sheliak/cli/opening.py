"""Opens the content that a command's options name."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from sheliak.core.compiling import compile_ahead

from .terminal import show_logs

if TYPE_CHECKING:
    from sheliak.content import Catalog


def open_content(
    context: typer.Context,
    content: list[Path] | None,
    sets: list[str] | None,
    logs: list[str] | None,
    *,
    runs: bool = True,
) -> "Catalog":
    """Options count whether they stand before the command's name or after it.

    For a command that `runs` a match, the kernels start compiling at once.
    """
    from sheliak.match import open_catalog

    from .nearby import nearby_features

    if runs:
        # Navigation first: the match itself starts on physics.
        compile_ahead("ai.navigation", "physics")
    outer = context.parent.params if context.parent else {}
    show_logs([*(outer.get("log") or ()), *(logs or ())])
    folders = [*(outer.get("content") or ()), *(content or ())]
    overrides = [*(outer.get("sets") or ()), *(sets or ())]
    if context.obj is not None:
        # A packed game opens its own content.
        packed: Catalog = context.obj(folders, overrides)
        return packed
    nearby = nearby_features(folders, context.params.get("experience"))
    return open_catalog([*folders, *nearby], overrides)
