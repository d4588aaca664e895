"""A sound's recipe."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from sheliak.content import Definition

from . import signals
from .signals import SAMPLE_RATE, Samples

MAX_SECONDS = 12.0
MAX_LAYER_SECONDS = 60.0
"""The lengths of all layers in all variations, summed: this bounds the work of rendering."""

Hertz = Annotated[float, Field(ge=10, le=20_000)]
Sweep = Annotated[
    tuple[Hertz, Hertz],
    BeforeValidator(lambda value: (value, value) if isinstance(value, int | float) else value),
]
"""One frequency, or `[from, to]`."""
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Share = Annotated[float, Field(ge=0, le=1)]

_WAVES = {
    "sine": ((1, 1.0),),
    "triangle": tuple((n, (-1) ** (n // 2) / n**2) for n in range(1, 12, 2)),
    "square": tuple((n, 1 / n) for n in range(1, 24, 2)),
    "saw": tuple((n, 1 / n) for n in range(1, 21)),
    # The modes of a struck bar, and of a stiff plate.
    "bell": ((1, 1.0), (2.76, 0.35), (5.4, 0.14), (8.93, 0.05)),
    "metal": ((1, 1.0), (1.47, 0.8), (2.09, 0.7), (2.56, 0.55), (3.39, 0.4), (4.21, 0.3)),
}
_TILTS = {"white": 0.0, "pink": -0.5, "brown": -1.0}


class Layer(Definition):
    """One voice of a sound: a source, then filters, an envelope and drive."""

    start: Seconds = 0.0
    attack: Seconds = 0.001
    hold: Seconds = 0.0
    decay: Seconds = 0.2
    gain: float = Field(1.0, ge=0, le=10)
    """Its peak, against the other layers'."""
    lowpass: Sweep | None = None
    highpass: Sweep | None = None
    resonance: float = Field(0.7, ge=0.3, le=12)
    glide: float | None = Field(None, ge=0.001, le=MAX_SECONDS)
    """Sweeps are mostly over in this time. With none, they last as long as the layer."""
    drive: float = Field(0.0, ge=0, le=30)
    tremolo: Share = 0.0
    tremolo_rate: float = Field(8.0, gt=0, le=500)

    @property
    def seconds(self) -> float:
        return self.attack + self.hold + self.decay

    @abstractmethod
    def source(self, along: Samples, pitch: float, random: np.random.Generator) -> Samples:
        """The raw signal, one sample for each of `along`, which is how far sweeps have gone."""

    def render(self, pitch: float, random: np.random.Generator) -> Samples:
        shape = signals.envelope(self.attack, self.hold, self.decay)
        along = signals.progress(len(shape), self.glide)
        signal = self.source(along, pitch, random)
        for sweep, high in ((self.lowpass, False), (self.highpass, True)):
            if sweep is not None:
                cutoff = (sweep[0] * pitch, sweep[1] * pitch)
                signal = signals.filtered(signal, cutoff, along, self.resonance, high=high)
        if self.tremolo:
            turn = np.arange(len(shape)) * (np.pi * self.tremolo_rate / SAMPLE_RATE)
            shape *= 1.0 - self.tremolo * np.sin(turn) ** 2
        return self.gain * signals.normalised(signals.driven(signal * shape, self.drive))


class Noise(Layer):
    colour: Literal["white", "pink", "brown"] = "white"

    def source(self, along: Samples, pitch: float, random: np.random.Generator) -> Samples:
        return signals.noise(random, len(along), _TILTS[self.colour])


class Tone(Layer):
    frequency: Sweep
    wave: Literal["sine", "triangle", "square", "saw", "bell", "metal"] = "sine"
    detune: float = Field(0.0, ge=0, le=1200)
    """Cents to a second, quieter voice, which thickens the tone."""

    def source(self, along: Samples, pitch: float, random: np.random.Generator) -> Samples:
        partials: list[tuple[float, float]] = list(_WAVES[self.wave])
        if self.detune:
            apart = 2 ** (self.detune / 1200)
            partials += [(ratio * apart, level * 0.6) for ratio, level in partials]
        return signals.oscillate(signals.swept(self.frequency, along) * pitch, partials)


class Echo(Definition):
    delay: float = Field(0.12, ge=0.001, le=1)
    level: Share = 0.3
    repeats: int = Field(2, ge=1, le=6)
    damping: Hertz = 3000.0


class Reverb(Definition):
    seconds: float = Field(0.6, ge=0.02, le=4)
    level: Share = 0.25
    damping: Hertz = 5000.0


class Sound(Definition):
    """A sound, made from layers of tone and noise."""

    asset_type: ClassVar[str] = "sounds"

    layers: tuple[Layer, ...] = Field(min_length=1, max_length=32)
    drive: float = Field(0.0, ge=0, le=30)
    echo: Echo | None = None
    reverb: Reverb | None = None
    volume: Share = 0.5
    """The peak of the rendered samples."""
    variations: int = Field(1, ge=1, le=8)
    """Each has its own noise and pitch, so that repeats do not sound mechanical."""
    pitch_spread: float = Field(0.0, ge=0, le=12)
    """Semitones either way, among the variations."""
    seed: int = Field(0, ge=0, lt=2**32)
    loop: bool = False
    """Renders with no seam between its end and its start."""
    spatial: bool = True
    near: float = Field(3.0, gt=0, le=10_000)
    """It is at full volume within this distance."""
    range: float = Field(40.0, gt=0, le=10_000)
    """It cannot be heard beyond this distance."""

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        seconds = max(layer.start + layer.seconds for layer in self.layers)
        if seconds > MAX_SECONDS:
            raise ValueError(f"a sound's layers end within {MAX_SECONDS:g} s, not {seconds:g}")
        work = self.variations * sum(layer.seconds for layer in self.layers)
        if work > MAX_LAYER_SECONDS:
            raise ValueError(
                f"the layers of all variations last {work:g} s together, "
                f"and the most is {MAX_LAYER_SECONDS:g}"
            )
        if self.near >= self.range:
            raise ValueError(f"`near` ({self.near:g}) must be less than `range` ({self.range:g})")
        return self

    def loudness_at(self, distance: float) -> float:
        """From 1 within `near`, falling with distance, to 0 at `range`."""
        if distance <= self.near:
            return 1.0
        along = (distance - self.near) / (self.range - self.near)
        return float((self.near / distance) ** 0.75 * (1.0 - along**2)) if along < 1 else 0.0

    def render(self, variation: int = 0) -> NDArray[np.float32]:
        """Mono samples at `SAMPLE_RATE`. Variations past the last wrap around."""
        variation %= self.variations
        random = np.random.default_rng([self.seed, variation])
        place = 2 * variation / (self.variations - 1) - 1 if self.variations > 1 else 0.0
        pitch = 2 ** (place * self.pitch_spread / 12)
        voices = [
            (signals.samples_in(layer.start), layer.render(pitch, random)) for layer in self.layers
        ]
        mix: Samples = np.zeros(max(start + len(voice) for start, voice in voices) + 64)
        for start, voice in voices:
            mix[start : start + len(voice)] += voice
        mix = signals.driven(mix, self.drive)
        # Nothing below hearing, where it would only use up headroom.
        mix = signals.filtered(mix, (25.0, 25.0), mix * 0.0, 0.7, high=True)
        if echo := self.echo:
            mix = signals.echoed(mix, echo.delay, echo.level, echo.repeats, echo.damping)
        if room := self.reverb:
            mix = signals.reverberated(mix, random, room.seconds, room.level, room.damping)
        mix = signals.looped(mix) if self.loop else signals.trimmed(mix)
        return (signals.normalised(mix) * self.volume).astype(np.float32)
