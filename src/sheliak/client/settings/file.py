"""The file that keeps a user's settings."""

import errno
import os
import stat
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from sheliak.content.errors import ContentError
from sheliak.core.storage import atomic_write

from .options import Settings
from .text import read_settings, write_settings

_MOST_PROBLEMS = 5


def settings_path() -> Path:
    """`SHELIAK_SETTINGS`, or else a file in the user's configuration folder."""
    if chosen := os.environ.get("SHELIAK_SETTINGS"):
        return Path(os.path.expanduser(chosen))
    return platformdirs.user_config_path("sheliak", appauthor=False) / "settings.toml"


class SettingsFile:
    """Reads the file at once. `messages` gathers what the user should be told."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or settings_path()
        self.messages: list[str] = []
        self._last_message = ""
        self.settings = self._read() or Settings()
        self._saved = _snapshot(self.settings)

    def save(self) -> None:
        """Write what has changed here. Edits made to the file meanwhile are kept."""
        now = _snapshot(self.settings)
        if now == self._saved or (merged := self._read()) is None:
            return
        saved = self._saved if os.path.exists(self.path) else _snapshot(Settings())
        for ours, before, theirs in zip(now, saved, _tables(merged), strict=True):
            for key in before.keys() - ours.keys():
                theirs.pop(key, None)
            theirs.update({key: value for key, value in ours.items() if before.get(key) != value})
        try:
            _check_writable(self.path)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(self.path) as stream:
                stream.write(write_settings(merged).encode())
        except OSError as error:
            self._say(
                f"{self.path}: cannot be written: {error.strerror}", "Changes last until you quit."
            )
        else:
            self._saved = now

    def _read(self) -> Settings | None:
        """What the file holds. None if something is there that must not be written over."""
        if not os.path.exists(self.path):
            return Settings()
        if not os.path.isfile(self.path):
            self._say(f"{self.path}: this is not a file", "Changes last until you quit.")
            return None
        try:
            return read_settings(self.path)
        except ContentError as error:
            causes = list(map(str, error.problems[:_MOST_PROBLEMS]))
        try:
            kept = self._set_aside()
        except OSError as error:
            cause = f"It cannot be set aside ({error.strerror}), so changes last until you quit."
            self._say(*causes, cause)
            return None
        self._say(*causes, f"These settings were not used. The file is now {kept}")
        return Settings()

    def _set_aside(self) -> Path:
        for number in count(1):
            kept = self.path.with_name(f"{self.path.stem}.set-aside-{number}{self.path.suffix}")
            try:
                # Taking the name first leaves no moment in which another file could be replaced.
                kept.touch(exist_ok=False)
                break
            except FileExistsError:
                continue
        try:
            self.path.replace(kept)
        except OSError:
            kept.unlink()
            raise
        return kept

    def _say(self, *lines: str) -> None:
        if (message := "\n".join(lines)) != self._last_message:
            self._last_message = message
            self.messages.append(message)


def _check_writable(path: Path) -> None:
    """An atomic write would replace even a file that its owner has made read-only."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if not mode & stat.S_IWUSR:
        raise PermissionError(errno.EACCES, "it is read-only")


def _tables(settings: Settings) -> tuple[dict[Any, Any], ...]:
    return (settings.values, settings.keymap.changes)


def _snapshot(settings: Settings) -> tuple[dict[Any, Any], ...]:
    return tuple(map(dict, _tables(settings)))
