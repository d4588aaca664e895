"""The `sheliak` command. Bad input exits with 2 and a plain message."""

from .app import main

__all__ = ["main"]
