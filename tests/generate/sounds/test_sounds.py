import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheliak.generate.sounds import SAMPLE_RATE, Echo, Noise, Reverb, Sound, Tone
from tests.support.hud import shipped_sounds

SHIPPED = shipped_sounds()


def spectrum(samples):
    power = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2
    return np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE), power / power.sum()


def pitch(samples):
    hertz, power = spectrum(samples)
    return hertz[power.argmax()]


def share(samples, low, high):
    hertz, power = spectrum(samples)
    return power[(low <= hertz) & (hertz < high)].sum()


def steady(kind, **fields):
    return Sound(layers=(kind(hold=1, decay=0.01, **fields),)).render()


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_sounds_neither_clip_nor_click(name):
    sound = SHIPPED[name]
    samples = sound.render()
    assert np.abs(samples).max() == pytest.approx(sound.volume) and sound.volume < 0.8
    assert abs(samples.mean()) < 0.002
    if sound.loop:
        assert abs(samples[0] - samples[-1]) < 4 * np.diff(samples).std()
    else:
        assert samples[0] == samples[-1] == 0 and np.abs(samples[-40:]).max() < 0.002


@pytest.mark.parametrize("name", ["rifle", "pistol"])
def test_shots_are_punchy(name):
    samples = SHIPPED[name].render()
    energy = np.cumsum(samples.astype(float) ** 2)
    assert energy[SAMPLE_RATE // 10] > 0.8 * energy[-1]
    assert np.abs(samples[: SAMPLE_RATE // 200]).max() > 0.6 * np.abs(samples).max()


def test_a_variation_is_the_same_every_time_and_unlike_the_others():
    sound = Sound(layers=(Noise(),), variations=2)
    assert np.array_equal(sound.render(0), sound.render(2))
    assert abs(np.corrcoef(sound.render(0)[:2000], sound.render(1)[:2000])[0, 1]) < 0.2


def test_variations_span_the_pitch_spread():
    sound = Sound(layers=(Tone(frequency=440, hold=1),), variations=3, pitch_spread=12)
    assert [pitch(sound.render(n)) for n in range(3)] == pytest.approx([220, 440, 880], abs=2)


def test_a_sweep_is_even_in_octaves():
    samples = steady(Tone, frequency=(200, 3200))
    middle = len(samples) // 2
    assert pitch(samples[middle - 1000 : middle + 1000]) == pytest.approx(800, rel=0.05)


def test_a_high_saw_does_not_alias():
    assert share(steady(Tone, frequency=5000, wave="saw"), 0, 4900) < 1e-6


def test_filters_cut_and_sweep():
    assert share(steady(Noise, lowpass=500), 0, 1000) > 0.95
    assert share(steady(Noise, highpass=8000), 0, 2000) < 0.001
    closing = steady(Noise, lowpass=(8000, 200))
    assert share(closing[:4000], 2000, 1e5) > 0.5 and share(closing[-6000:], 2000, 1e5) < 0.01


def test_an_echo_comes_after_its_delay_at_its_level():
    echo = Echo(delay=0.25, level=0.5, repeats=1, damping=20_000)
    samples = Sound(layers=(Tone(frequency=500, decay=0.05),), echo=echo, volume=1).render()
    late = np.abs(samples[SAMPLE_RATE // 5 :])
    assert late.max() == pytest.approx(0.5, abs=0.01)
    assert late.argmax() / SAMPLE_RATE + 0.2 == pytest.approx(0.25, abs=0.005)


def test_loudness_falls_from_near_to_nothing_at_the_range():
    sound = Sound(layers=(Noise(),), near=2, range=62)
    levels = [sound.loudness_at(distance) for distance in (0, 2, 32, 62, 100)]
    assert levels == pytest.approx([1, 1, 0.125 * 0.75, 0, 0])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"layers": ()}, "at least 1"),
        ({"layers": (Noise(start=10, hold=10),)}, "end within 12 s"),
        ({"layers": (Noise(hold=10),), "variations": 8}, "the most is 60"),
        ({"layers": (Noise(),), "near": 50}, "less than `range`"),
        ({"layers": (Noise(),), "volume": float("nan")}, "finite"),
    ],
)
def test_sounds_are_bounded(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Sound(**fields)


hertz = st.floats(10, 20_000)
shaping = {
    "attack": st.floats(0, 0.02),
    "decay": st.floats(0, 0.05),
    "gain": st.floats(0, 10),
    "drive": st.floats(0, 30),
    "lowpass": st.none() | st.tuples(hertz, hertz),
    "highpass": st.none() | hertz,
}
layers = st.builds(Noise, **shaping) | st.builds(Tone, frequency=hertz, **shaping)


@settings(max_examples=40)
@given(st.lists(layers, min_size=1, max_size=3), st.booleans(), st.booleans())
def test_any_recipe_renders_within_its_volume(layers, loop, room):
    sound = Sound(layers=tuple(layers), loop=loop, reverb=Reverb(seconds=0.05) if room else None)
    samples = sound.render()
    assert len(samples) and np.abs(samples).max() <= sound.volume + 1e-6
