"""Signal processing on arrays. Filters work on spectra, so there is no loop over samples."""

from math import ceil, log2

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 44_100
_SILENCE = 6.0
"""A decay ends at e to the minus this: 52 dB down."""

Samples = NDArray[np.float64]
Sweep = tuple[float, float]


def samples_in(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def envelope(attack: float, hold: float, decay: float) -> Samples:
    """Rises from zero, holds, and dies away to exactly zero."""
    rise = np.sin(np.linspace(0.0, np.pi / 2, max(samples_in(attack), 4))) ** 2
    falling = np.linspace(0.0, 1.0, max(samples_in(decay), 4))
    fall = np.exp(-_SILENCE * falling) - falling * np.exp(-_SILENCE)
    return np.concatenate([rise, np.ones(samples_in(hold)), fall])


def progress(count: int, glide: float | None) -> Samples:
    """How far a sweep has gone at each sample: evenly, or mostly within `glide` seconds."""
    if glide is None:
        return np.linspace(0.0, 1.0, count)
    return 1.0 - np.exp(-3.0 * np.arange(count) / (glide * SAMPLE_RATE))


def swept(sweep: Sweep, along: Samples) -> Samples:
    hertz: Samples = sweep[0] * (sweep[1] / sweep[0]) ** along
    return hertz


def noise(random: np.random.Generator, count: int, tilt: float) -> Samples:
    """Noise whose amplitude goes as frequency to the power of `tilt`."""
    white = random.standard_normal(_padded(count))
    if tilt:
        hertz = np.fft.rfftfreq(len(white), 1 / SAMPLE_RATE)
        white = np.fft.irfft(np.fft.rfft(white) * np.maximum(hertz, 40.0) ** tilt)
    return white[:count]


def oscillate(hertz: Samples, partials: list[tuple[float, float]]) -> Samples:
    """Sum sines at (ratio, level). Each fades out below the Nyquist limit, so none aliases."""
    phase = (np.cumsum(hertz) - hertz[0]) * (2 * np.pi / SAMPLE_RATE)
    total = np.zeros(len(hertz))
    lowest, limit = float(hertz.min()), 0.47 * SAMPLE_RATE
    for ratio, level in partials:
        if lowest * ratio < limit:
            audible = np.clip((limit - hertz * ratio) / 2000.0, 0.0, 1.0)
            total += level * audible * np.sin(phase * ratio)
    return total


def filtered(
    signal: Samples, cutoff: Sweep, along: Samples, resonance: float, *, high: bool
) -> Samples:
    """A two-pole filter. A sweep blends between fixed filters half an octave apart."""
    count = len(signal)
    size = _padded(count + 2048)
    spectrum = np.fft.rfft(signal, size)
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    steps = ceil(2 * abs(log2(cutoff[1] / cutoff[0])))
    result = np.zeros(count)
    for step, corner in enumerate(np.geomspace(*cutoff, steps + 1)):
        s = 1j * hertz / corner
        response = (s * s if high else 1.0) / (s * s + s / resonance + 1.0)
        share = np.maximum(1.0 - np.abs(along * steps - step), 0.0)
        result += share * np.fft.irfft(spectrum * response, size)[:count]
    return result


def normalised(signal: Samples) -> Samples:
    peak = float(np.abs(signal).max())
    return signal / peak if peak > 1e-12 else signal


def driven(signal: Samples, drive: float) -> Samples:
    """Soft clipping, which makes a sound denser at the same peak."""
    return np.tanh(normalised(signal) * drive) / float(np.tanh(drive)) if drive > 0.01 else signal


def echoed(signal: Samples, delay: float, level: float, repeats: int, damping: float) -> Samples:
    step = samples_in(delay)
    result = np.concatenate([signal, np.zeros(step * repeats)])
    for repeat in range(1, repeats + 1):
        signal = level * filtered(signal, (damping, damping), signal * 0.0, 0.7, high=False)
        result[repeat * step : repeat * step + len(signal)] += signal
    return result


def reverberated(
    signal: Samples, random: np.random.Generator, seconds: float, level: float, damping: float
) -> Samples:
    """Add a tail of decaying noise that grows duller. `level` 1 is as much energy as the sound."""
    shape = envelope(0.012, 0.0, seconds)
    cutoff, along = (damping, damping / 4), progress(len(shape), None)
    room = filtered(noise(random, len(shape), 0.0), cutoff, along, 0.7, high=False) * shape
    count = len(signal) + len(room)
    size = _padded(count)
    spectrum = np.fft.rfft(signal, size) * np.fft.rfft(room, size)
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    # Bass in a tail only muddies it.
    tail = np.fft.irfft(spectrum * (1j * hertz / (1j * hertz + 250.0)), size)[:count]
    tail *= level * np.sqrt((signal**2).sum() / max((tail**2).sum(), 1e-24))
    tail[: len(signal)] += signal
    return tail


def trimmed(signal: Samples) -> Samples:
    """Drop the inaudible end, and bring both ends to zero so that neither clicks."""
    audible = np.flatnonzero(np.abs(signal) > 0.001 * np.abs(signal).max())
    signal = signal[: max(audible[-1] if len(audible) else 0, 64)].copy()
    fade = min(samples_in(0.01), len(signal) // 4)
    signal[-fade:] *= np.linspace(1.0, 0.0, fade)
    signal[:4] *= np.linspace(0.0, 1.0, 4)
    return signal


def looped(signal: Samples) -> Samples:
    """Blend the end into the start, so that the sound repeats with no seam."""
    overlap = len(signal) // 4
    turn = np.linspace(0.0, np.pi / 2, overlap)
    result = signal[: len(signal) - overlap].copy()
    result[:overlap] = signal[:overlap] * np.sin(turn) + signal[len(result) :] * np.cos(turn)
    return result


def _padded(count: int) -> int:
    """The next length that the FFT is quick at."""
    power = 1 << max(count - 1, 7).bit_length()
    return power * 3 // 4 if power * 3 // 4 >= count else power
