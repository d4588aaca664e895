"""Ask a match why: answers are worked out from its state, with the data behind them."""

from .answer import Answer as Answer
from .asking import Why as Why
