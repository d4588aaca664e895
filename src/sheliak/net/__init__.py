"""Links that carry commands to a match and frames back to a replica."""

from .link import Link

__all__ = ["Link"]
