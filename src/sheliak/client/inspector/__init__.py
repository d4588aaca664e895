"""The inspector: asks the match why, over any game."""

from .inspector import Inspector

__all__ = ["Inspector"]
