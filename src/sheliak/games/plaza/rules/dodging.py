"""How walkers keep out of each other's way."""

import numpy as np
from numpy.typing import NDArray

_NOTICE = 4.0
_LOOK_AHEAD = 2.0
_KEEP_RIGHT = 0.12
_STRONGEST = 1.6


def dodges(
    places: NDArray[np.complex128],
    velocities: NDArray[np.complex128],
    parties: NDArray[np.int_],
    comfort: float,
) -> list[complex]:
    """For each, a push away from where others will be as they pass. A party ignores its own."""
    x, y = places.real, places.imag
    near = (x - x[:, None]) ** 2 + (y - y[:, None]) ** 2 < _NOTICE**2
    me, other = np.nonzero(near & (parties != parties[:, None]))
    gap, closing = places[other] - places[me], velocities[me] - velocities[other]
    when = np.clip((gap * closing.conj()).real / (abs(closing) ** 2 + 1e-6), 0.0, _LOOK_AHEAD)
    # Counting the other as a little to the left settles which side two who meet head on take.
    miss = gap - closing * when + _KEEP_RIGHT * 1j * gap / (abs(gap) + 1e-6)
    clearance = abs(miss) + 1e-6
    pushes = -miss / clearance * np.maximum(1.0 - clearance / comfort, 0.0) * 2.0 / (when + 0.6)
    total = np.zeros_like(places)
    np.add.at(total, me, pushes)
    limited: list[complex] = (total / np.maximum(abs(total) / _STRONGEST, 1.0)).tolist()
    return limited
