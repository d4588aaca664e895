"""The game's window: its loop, and what it shows from the front end to a match and back."""

from .app import App

__all__ = ["App"]
