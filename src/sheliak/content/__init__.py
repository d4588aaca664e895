"""Assets, features and experiences."""

from .definition import Definition
from .references import Bundle, Of, Ref

__all__ = ["Bundle", "Definition", "Of", "Ref"]
