"""Makes the window and the sound follow the settings, and keeps the file up to date."""

from .audio import Audio
from .render import Display
from .settings import SettingsFile

_SAVE_AFTER = 0.5
"""Seconds without a change, so that dragging a slider writes once."""


class Preferences:
    def __init__(self, file: SettingsFile, display: Display, audio: Audio) -> None:
        self._file, self._display, self._audio = file, display, audio
        self._save_in: float | None = None
        self._following = file.settings.changed.connect(self._apply)
        audio.set_volume(file.settings["volume"])

    def update(self, dt: float) -> None:
        if self._save_in is not None:
            self._save_in -= dt
            if self._save_in <= 0:
                self._save_in = None
                self._file.save()

    def close(self) -> None:
        self._following.close()
        self._file.save()

    def _apply(self, name: str) -> None:
        settings, display = self._file.settings, self._display
        self._save_in = _SAVE_AFTER
        if name == "volume":
            self._audio.set_volume(settings["volume"])
        elif name in ("window", "fullscreen"):
            display.resize(settings.window_size, fullscreen=settings["fullscreen"])
        elif name == "quality":
            suited = "low" if display.software else "high"
            display.quality = suited if settings["quality"] == "auto" else settings["quality"]
