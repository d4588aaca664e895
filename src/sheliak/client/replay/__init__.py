"""Watching a recording in the window."""

from .app import ReplayApp, watch

__all__ = ["ReplayApp", "watch"]
