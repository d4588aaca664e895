"""The viewer's half of the debug view. It draws reports, and never reads the match."""

from .view import DebugView

__all__ = ["DebugView"]
