"""Plays sounds through OpenAL, placed around a listener. With no sound device it does nothing."""

import io
import logging
import os
import sys
import wave
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import dist, isfinite
from random import Random
from threading import Lock
from typing import Any

from panda3d.core import (
    AudioManager,
    AudioSound,
    ConfigVariableString,
    Filename,
    VirtualFileMountRamdisk,
    VirtualFileSystem,
)

from sheliak.core import Handle, Triple, direction_of
from sheliak.generate.sounds import SAMPLE_RATE, Sound

MAX_VOICES = 24
MAX_VOICES_PER_SOUND = 8
_HEADROOM = 0.65
"""The master volume, which leaves room for a firefight's sounds to add up."""
_INAUDIBLE = 0.002
_UNNOTICED = 0.2
"""Metres that a listener moves before the sounds that are playing are made louder or fainter."""

log = logging.getLogger("sheliak.audio")


@dataclass(eq=False)
class _Recording:
    """A sound, rendered."""

    sound: weakref.ref[Sound]
    takes: list[bytes]
    """A WAV file for each variation."""
    files: list[Any] = field(default_factory=list)
    last_take: int = 0


@dataclass(eq=False)
class _Voice:
    sound: Sound
    recording: _Recording
    channel: Any
    position: Triple | None
    volume: float
    looping: bool = False

    def audibility(self) -> float:
        """About how loud it is now: sounds die away as they play."""
        left = 1.0 - self.channel.get_time() / max(self.channel.length(), 1e-3)
        return float(self.channel.get_volume() * self.sound.volume * left * left)


class Audio:
    """Only `prepare` may be called from another thread."""

    def __init__(self, base: Any = None, *, enabled: bool = True) -> None:
        self.skipping = False
        """While time is skipped, `play` does nothing."""
        self._manager: Any = _open_device() if enabled else None
        self._recordings: list[_Recording] = []
        self._by_identity: dict[int, _Recording] = {}
        self._lock = Lock()
        self._voices: list[_Voice] = []
        self._listener: Triple = (0.0, 0.0, 0.0)
        self._heard_from = self._listener
        self._companion: Triple | None = None
        self._just_played: list[tuple[str | int, Triple | None]] = []
        self._random = Random(0)
        # Panda3D loads sounds only from files, so they are kept on a disk in memory.
        self._disk = VirtualFileMountRamdisk()
        self._folder = f"/sheliak-sounds-{id(self)}"
        self._files_written = 0
        if self._manager is not None:
            VirtualFileSystem.get_global_ptr().mount(self._disk, self._folder, 0)
            self.set_listener(self._listener, 0.0, 0.0)

    @property
    def available(self) -> bool:
        return self._manager is not None

    @property
    def voices(self) -> int:
        """How many sounds were playing at the last update, or have started since."""
        return len(self._voices)

    def prepare(self, sound: Sound) -> None:
        """Render a sound now, so that playing it later costs no time."""
        if self.available:
            self._recording(sound)

    def play(self, sound: Sound, position: Triple | None = None, volume: float = 1.0) -> None:
        """Play once. With no position, it sounds in the listener's head."""
        if self.skipping:
            return
        if self._companion is not None:
            if self._is_repeat(sound, position):
                return
            if position and dist(position, self._companion) < dist(position, self._listener):
                # Panning for player one would only mislead the player whom it is near.
                volume, position = volume * self._loudness(sound, position), None
        self._start(sound, position, volume, looping=False)

    def loop(self, sound: Sound, position: Triple | None = None, volume: float = 1.0) -> Handle:
        voice = self._start(sound, position, volume, looping=True)
        return Handle() if voice is None else Handle(lambda: self._stop(voice))

    def set_listener(self, position: Triple, yaw: float, pitch: float) -> None:
        if self._manager is not None and isfinite(sum(position) + yaw + pitch):
            self._listener = position
            forward, up = direction_of(yaw, pitch), direction_of(yaw, pitch + 90.0)
            self._manager.audio_3d_set_listener_attributes(*position, 0, 0, 0, *forward, *up)

    def set_companion(self, position: Triple | None) -> None:
        """Hear what is near a second player too, and play once what both players' views ask for."""
        self._companion = position

    def set_volume(self, volume: float) -> None:
        if self._manager is not None:
            self._manager.set_volume(_HEADROOM * volume)

    def update(self) -> None:
        """Call once a frame."""
        self._just_played.clear()
        if self._manager is None:
            return
        self._manager.update()
        self._voices = [v for v in self._voices if v.channel.status() == AudioSound.PLAYING]
        if self._companion is None and dist(self._listener, self._heard_from) < _UNNOTICED:
            return
        self._heard_from = self._listener
        for voice in self._voices:
            if voice.position is not None:
                loudness = self._loudness(voice.sound, voice.position)
                voice.channel.set_volume(voice.volume * loudness)

    def clear(self) -> None:
        """Stop everything. What was prepared stays so for as long as its `Sound` exists."""
        for voice in self._voices:
            voice.channel.stop()
        self._voices, self._companion = [], None
        self._forget(everything=False)

    def close(self) -> None:
        self.clear()
        self._forget(everything=True)
        if self._manager is not None:
            self._manager = None
            VirtualFileSystem.get_global_ptr().unmount(self._disk)

    def _forget(self, *, everything: bool) -> None:
        with self._lock:
            gone = [kept for kept in self._recordings if everything or kept.sound() is None]
            self._recordings = [kept for kept in self._recordings if kept not in gone]
            self._by_identity = {id(kept.sound()): kept for kept in self._recordings}
        for recording in gone:
            for file in recording.files:
                self._manager.uncache_sound(file)
                VirtualFileSystem.get_global_ptr().delete_file(file)

    def _loudness(self, sound: Sound, position: Triple | None) -> float:
        if position is None or not sound.spatial:
            return 1.0
        distance = dist(position, self._listener)
        if self._companion is not None:
            distance = min(distance, dist(position, self._companion))
        return sound.loudness_at(distance)

    def _is_repeat(self, sound: Sound, position: Triple | None) -> bool:
        name = sound.id or id(sound)
        for other, place in self._just_played:
            if other == name and (place is None or position is None or place == position):
                return True
        self._just_played.append((name, position))
        return False

    def _start(
        self, sound: Sound, position: Triple | None, volume: float, *, looping: bool
    ) -> _Voice | None:
        if self._manager is None:
            return None
        position = position if sound.spatial else None
        volume = min(max(volume, 0.0), 1.0)
        level = volume * self._loudness(sound, position)
        if not (looping or level * sound.volume > _INAUDIBLE):
            return None
        recording = self._twin(sound) or self._recording(sound)
        if not self._make_room(recording, 1.0 if looping else level * sound.volume):
            return None
        channel = self._manager.get_sound(self._next_take(recording), position is not None)
        if position is not None:
            channel.set_3d_attributes(*position, 0, 0, 0)
        channel.set_volume(level)
        channel.set_loop(looping)
        channel.play()
        voice = _Voice(sound, recording, channel, position, volume, looping)
        self._voices.append(voice)
        return voice

    def _make_room(self, recording: _Recording, audibility: float) -> bool:
        """At a limit the faintest voice gives way, unless the new one would be fainter still."""
        if len(self._voices) < MAX_VOICES_PER_SOUND:
            return True
        rivals = [voice for voice in self._voices if voice.recording is recording]
        if len(rivals) < MAX_VOICES_PER_SOUND:
            if len(self._voices) < MAX_VOICES:
                return True
            rivals = self._voices
        faintest = min((v for v in rivals if not v.looping), key=_Voice.audibility, default=None)
        if faintest is None or faintest.audibility() > audibility * 1.001:
            return False
        self._stop(faintest)
        return True

    def _stop(self, voice: _Voice) -> None:
        if voice in self._voices:
            self._voices.remove(voice)
            voice.channel.stop()

    def _twin(self, sound: Sound) -> _Recording | None:
        """A second replica has its own copy of each sound, which need not be rendered again."""
        for known in self._recordings if sound.id and self._companion is not None else ():
            if (other := known.sound()) is not None and other.id == sound.id:
                return known
        return None

    def _recording(self, sound: Sound) -> _Recording:
        # By identity, since comparing definitions walks all of them.
        if (known := self._by_identity.get(id(sound))) is not None and known.sound() is sound:
            return known
        takes = [_wav(sound, variation) for variation in range(sound.variations)]
        recording = _Recording(weakref.ref(sound), takes)
        with self._lock:
            self._recordings = [*self._recordings, recording]
            self._by_identity[id(sound)] = recording
        return recording

    def _next_take(self, recording: _Recording) -> Any:
        """Any variation but the last one played."""
        while recording.takes:
            self._files_written += 1
            file = Filename.binary_filename(f"{self._folder}/{self._files_written}.wav")
            VirtualFileSystem.get_global_ptr().write_file(file, recording.takes.pop(), False)
            recording.files.append(file)
        if (count := len(recording.files)) > 1:
            recording.last_take = (recording.last_take + self._random.randrange(1, count)) % count
        return recording.files[recording.last_take]


def _wav(sound: Sound, variation: int) -> bytes:
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((sound.render(variation) * 32767).round().astype("int16").tobytes())
    return stream.getvalue()


def _open_device() -> Any:
    # Panda3D keeps to the library of the first manager made, so the window must not make one.
    ConfigVariableString("audio-library-name").set_value("p3openal_audio")
    with _muted_stderr():
        manager = AudioManager.create_AudioManager()
    if not manager.is_valid():
        log.info("there is no sound device, so the game is silent")
        return None
    # OpenAL only pans. Each sound's own range sets how it fades with distance.
    manager.audio_3d_set_drop_off_factor(0.0)
    manager.audio_3d_set_doppler_factor(0.0)
    manager.set_cache_limit(256)
    manager.set_volume(_HEADROOM)
    return manager


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """ALSA writes straight to the descriptor about each device that it fails to open."""
    if sys.stderr is None:
        yield
        return
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
