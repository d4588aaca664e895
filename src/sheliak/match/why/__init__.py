"""Ask a match why: answers are worked out from its state, with the data behind them."""

from .answer import Answer
from .asking import Why

__all__ = ["Answer", "Why"]
