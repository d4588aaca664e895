"""OpenAL's real mix, written to a file by its `wave` driver."""

import os
import subprocess
import sys

import numpy as np
import pytest

PRELUDE = """
import threading, time
from sheliak.client.audio import MAX_VOICES, MAX_VOICES_PER_SOUND, Audio
from sheliak.client.render import open_display
from sheliak.generate.sounds import Sound, Tone

def beep(hertz, hold=0.2, **fields):
    tone = Tone(frequency=hertz, attack=0.02, hold=hold, decay=0.05)
    return Sound(layers=(tone,), **{"volume": 0.1, **fields})

def wait(seconds):
    for _ in range(round(seconds * 50)):
        audio.update()
        time.sleep(0.02)

def finish():
    while audio.voices:
        wait(0.02)
    wait(0.1)

audio = Audio(open_display((64, 64), offscreen=True).base)
"""
SCENE = """
assert audio.available
audio.set_listener((10, 0, 0), 0, 0)
left = beep(400)
thread = threading.Thread(target=audio.prepare, args=(left,))
thread.start()
thread.join()
audio.play(left, (8, 0, 0))
audio.play(beep(700), (12, 0, 0))
audio.play(beep(1000), (10, 2, 0))
audio.play(beep(1300), (10, 20, 0))
audio.play(beep(1600), (10, 50, 0))
audio.play(beep(1900, spatial=False), (-500, 0, 0))
finish()
audio.set_listener((0, 0, 0), 90, 0)
audio.play(beep(2200), (0, 2, 0))
finish()
hum = audio.loop(beep(5000, hold=0.05, loop=True))
wait(0.4)
assert audio.voices == 1
hum.close()
assert audio.voices == 0
long = beep(6000, hold=2, volume=0.01)
for _ in range(40):
    audio.play(long)
assert audio.voices == MAX_VOICES_PER_SOUND
for _ in range(40):
    audio.play(beep(6000, hold=2, volume=0.01))
assert audio.voices == MAX_VOICES
prepared = beep(2500)
audio.prepare(prepared)
audio.clear()
assert audio.voices == 0
Sound.render = None
audio.play(prepared)
finish()
audio.close()
"""


def run(folder, settings, script):
    (folder / "alsoft.conf").write_text(settings)
    env = {**os.environ, "ALSOFT_CONF": str(folder / "alsoft.conf")}
    env.pop("ALSOFT_DRIVERS", None)
    command = [sys.executable, "-c", PRELUDE + script]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    """Gives the left and right level of the beep at a pitch."""
    folder = tmp_path_factory.mktemp("mix")
    general = "drivers=wave\nchannels=stereo\nsample-type=int16\nfrequency=44100\nhrtf=false"
    run(folder, f"[general]\n{general}\n[wave]\nfile={folder / 'mix.wav'}\n", SCENE)
    data = (folder / "mix.wav").read_bytes().partition(b"data")[2][4:]
    mix = np.frombuffer(data[: len(data) // 4 * 4], "<i2").reshape(-1, 2) / 32768
    power = np.abs(np.fft.rfft(mix, axis=0)) ** 2 / len(mix)
    hertz = np.fft.rfftfreq(len(mix), 1 / 44100)
    return lambda pitch: np.sqrt(power[np.abs(hertz - pitch) < 40].sum(axis=0))


def test_a_sound_is_louder_on_its_own_side(level):
    assert level(400)[0] > 3 * level(400)[1]
    assert level(700)[1] > 3 * level(700)[0]
    assert level(1000)[0] == pytest.approx(level(1000)[1], rel=0.05)


def test_turning_left_puts_what_was_ahead_on_the_right(level):
    assert level(2200)[1] > 3 * level(2200)[0]


def test_a_far_sound_is_quieter_and_one_out_of_range_is_silent(level):
    assert level(1300)[0] / level(1000)[0] == pytest.approx(0.19, abs=0.02)
    assert level(1600)[0] < 0.01 * level(1000)[0]


def test_a_sound_that_is_not_spatial_ignores_its_position(level):
    assert level(1900) == pytest.approx(level(1000), rel=0.3)


def test_a_prepared_sound_outlasts_clearing(level):
    assert level(2500) == pytest.approx(level(1900), rel=0.1)


def test_with_no_device_it_is_silent_and_says_nothing(tmp_path):
    script = """
assert not audio.available
audio.prepare(beep(400))
audio.play(beep(400), (1, 0, 0))
audio.loop(beep(400)).close()
audio.set_listener((0, 0, 0), 0, 0)
audio.update()
audio.close()
"""
    done = run(tmp_path, "[general]\ndrivers=alsa\n[alsa]\ndevice=no-such-card\n", script)
    assert done.stdout + done.stderr == ""


def test_with_two_players_a_sound_near_either_plays_once(tmp_path):
    script = """
shot = beep(400, hold=2, id="shot")
audio.play(shot, (500, 0, 0))
assert audio.voices == 0
audio.set_companion((501, 0, 0))
audio.play(shot, (500, 0, 0))
audio.play(beep(400, hold=2, id="shot"))
assert audio.voices == 1
audio.update()
audio.play(shot)
assert audio.voices == 2
"""
    run(tmp_path, "[general]\ndrivers=null\n", script)
