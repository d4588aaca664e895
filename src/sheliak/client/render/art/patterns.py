"""The repeating pictures of materials and clouds."""

from typing import get_args

import numpy as np

from sheliak.gameplay.maps.materials import Pattern

from .patches import Array

PATTERNS: tuple[Pattern, ...] = get_args(Pattern)

_SIZE = 512


def pattern_layers() -> Array:
    """Patterns × rows × columns × (shade, slope across, slope up, gloss). Plain is 0.8."""
    random = np.random.default_rng(7)
    v, u = (np.indices((_SIZE, _SIZE), np.float32) + 0.5) / _SIZE
    stains, grain = noise(random, _SIZE, 3, 1.3), noise(random, _SIZE, 50, 0.7)
    tones = random.uniform(-1, 1, (16, 16))

    def tone(column: Array, row: Array) -> Array:
        return np.asarray(tones[column.astype(int) % 16, row.astype(int) % 16])

    def draw(pattern: Pattern) -> tuple[Array, Array]:
        """Shade, and height."""
        match pattern:
            case "plain":
                return 1 + 0.015 * stains, 0 * u
            case "panels":
                row = np.floor(v * 3)
                across = u * 2 + row % 2 * 0.5
                x, y = _gap(across) / 2, _gap(v * 3) / 3
                face = _step(np.minimum(x, y), 0.0022)
                bolts = 1 - _step(np.hypot(x - 0.022, y - 0.022), 0.005)
                shade = 0.52 + 0.48 * face - 0.3 * bolts + 0.045 * tone(across % 2, row)
                return shade + 0.018 * stains, _step(np.minimum(x, y), 0.003, 0.006) - bolts / 2
            case "tiles":
                x, y = _gap(u * 2) / 2, _gap(v * 2) / 2
                joint = np.minimum(np.minimum(x, y), np.abs(x + y - 0.05) * 0.7)
                stud = 1 - _step(x + y, 0.05)
                shade = 0.55 + 0.45 * _step(joint, 0.0024) + 0.06 * tone(u * 2, v * 2) * (1 - stud)
                shade += 0.028 * stains + 0.012 * grain - 0.28 * stud
                return shade, _step(joint, 0.003, 0.006)
            case "grate":
                along = np.maximum(_gap(u * 4) / 4 - 0.085, 0)
                bars = _step(np.hypot(along, _gap(v * 12) / 12), 0.018)
                return 0.5 + 0.58 * bars + 0.025 * stains, bars
            case "stripes":
                return 0.16 + 0.84 * _step(_gap((u + v) * 4), 0.25, 0.02) + 0.02 * stains, 0 * u
            case "planks":
                column = np.floor(u * 10)
                along = v + tone(column, column)
                face = _step(np.minimum(_gap(u * 10) / 10, _gap(along)), 0.0022)
                streaks = grain[(np.arange(_SIZE) // 16)[:, None], np.arange(_SIZE)]
                shade = 0.45 + 0.55 * face + 0.13 * tone(column, column + 3) + 0.03 * streaks
                return shade + 0.02 * stains, face
            case "ribs":
                rib = _step(_gap(u * 8), 0.12, 0.1)
                return 0.84 + 0.18 * rib + 0.018 * stains, rib * 3
            case "speckle":
                return 1 + 0.06 * stains + 0.04 * grain, grain * 0.12

    layers = []
    for pattern in PATTERNS:
        shade, height = draw(pattern)
        slopes = [np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)]
        gloss = np.clip(shade, 0, 1) ** 2 * (0.85 + 0.08 * stains)
        layers.append(np.stack([shade * 0.8, *(0.5 + 0.3 * s for s in slopes), gloss], axis=2))
    return as_bytes(np.array(layers))


def cloud_picture() -> Array:
    """Rows × columns × (depth, how sunlit, fine detail, unused)."""
    random = np.random.default_rng(11)
    depth = noise(random, _SIZE, 5, 1.75)
    billows = sum(np.abs(noise(random, _SIZE, 7 << n, 4.0)) / 2.1**n for n in range(4))
    heaps = depth * 0.6 + billows
    slope = heaps - np.roll(heaps, -4, axis=1)
    lit = 0.5 + 0.13 * slope / slope.std() + 0.13 * (heaps - heaps.mean())
    fine = noise(random, _SIZE, 16, 1.4)
    return as_bytes(np.stack([0.5 + 0.16 * depth, lit, 0.5 + 0.16 * fine, 1 + 0 * fine], axis=2))


def noise(random: np.random.Generator, size: int, waves: float, falloff: float) -> Array:
    """Noise that tiles, of deviation 1, strongest at `waves` across."""
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * size / waves
    strength = np.minimum(frequency, np.maximum(frequency, 1) ** -falloff)
    field = np.fft.irfft2(strength * np.exp(2j * np.pi * random.random(strength.shape)))
    result: Array = (field / field.std()).astype(np.float32)
    return result


def _gap(value: Array) -> Array:
    """How far from the nearest whole number."""
    result: Array = np.abs(value - np.round(value))
    return result


def _step(value: Array, edge: float, width: float = 1.5 / _SIZE) -> Array:
    result: Array = np.clip((value - edge) / width + 0.5, 0, 1)
    return result


def as_bytes(shares: Array) -> Array:
    result: Array = (np.clip(shares, 0, 1) * 255 + 0.5).astype(np.uint8)
    return result
