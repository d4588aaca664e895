"""Keeps a client's ticks in step with its server's."""

from collections import deque
from statistics import fmean

_MOST_CHANGE = 0.1
_GAIN = 0.025
_MOST_MARGIN = 3.0


class Pacer:
    """Aims to keep one command spare at the server even when the network is at its worst.

    A steady network therefore costs one tick of buffer, and a lossy one up to four.
    """

    def __init__(self, tick_rate: int) -> None:
        self._spare: deque[int] = deque(maxlen=4 * tick_rate)
        self._recent = max(tick_rate // 2, 1)

    def note(self, spare: int) -> None:
        """How many commands were left after a tick; -1 if there was none for it."""
        self._spare.append(spare)

    @property
    def pace(self) -> float:
        if not self._spare:
            return 1.0
        spare = list(self._spare)
        margin = min(fmean(spare) - min(spare), _MOST_MARGIN)
        shortfall = 1.0 + margin - fmean(spare[-self._recent :])
        return 1.0 + min(max(_GAIN * shortfall, -_MOST_CHANGE), _MOST_CHANGE)
