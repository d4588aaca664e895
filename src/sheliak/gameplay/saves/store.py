"""Where slots are kept: in a folder for each game, or only in memory."""

import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import platformdirs

from sheliak.core.storage import atomic_write

from .slot_format import MAX_SLOT_BYTES, SaveError

MAX_SLOTS = 256
_SUFFIX = ".json"
_NAME = re.compile(r"\w([\w -]{0,62}\w)?")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]")

SaveSource = str | os.PathLike[str] | Mapping[str, bytes] | None


def user_saves() -> Path:
    """The folder of the player's own saves. `SHELIAK_SAVES` moves it."""
    moved = os.environ.get("SHELIAK_SAVES")
    return Path(moved or Path(platformdirs.user_data_dir("sheliak"), "saves")).expanduser()


def slot_name(name: str) -> str:
    """The one spelling of a name, which is a plain file name on every system."""
    plain = unicodedata.normalize("NFC", name[:200]).lower() if isinstance(name, str) else ""
    if not _NAME.fullmatch(plain) or _DEVICES.fullmatch(plain):
        raise SaveError(
            f"{name!r:.80} cannot name a slot: use up to 64 letters, digits, spaces, - and _, "
            "and not a device's name such as 'con'"
        )
    return plain


class SaveStore:
    """Reads a slot from disk once, so that a match sees one state whatever else writes there."""

    def __init__(self, source: SaveSource = None) -> None:
        self.folder = None if source is None or isinstance(source, Mapping) else Path(source)
        self.inputs: dict[str, bytes] = {}
        """Each slot that was read, as it was found, by `GAME/SLOT`."""
        self._given = dict(source) if isinstance(source, Mapping) else {}
        self._slots: dict[str, bytes | None] = {}
        self._listed: set[str] = set()

    def onward(self) -> SaveSource:
        """The source for a match that follows this one."""
        if self.folder is not None:
            return self.folder
        return {key: kept for key, kept in (self._given | self._slots).items() if kept is not None}

    def describe(self, game: str, name: str) -> str:
        return f"the slot {name!r}" if self.folder is None else str(self._path(game, name))

    def names(self, game: str) -> list[str]:
        if game not in self._listed:
            for name in self._stored_names(game)[:MAX_SLOTS]:
                self.read(game, name)
            self._listed.add(game)
        keys = (key.partition("/") for key, kept in self._slots.items() if kept is not None)
        return sorted(name for owner, _, name in keys if owner == game)

    def read(self, game: str, name: str) -> bytes | None:
        key = f"{game}/{name}"
        if key not in self._slots:
            found = None if game in self._listed else self.read_afresh(game, name)
            self._slots[key] = found
            if found is not None:
                self.inputs[key] = found
        return self._slots[key]

    def read_afresh(self, game: str, name: str) -> bytes | None:
        """What a write would replace."""
        key = f"{game}/{name}"
        if self.folder is None:
            return self._slots.get(key, self._given.get(key))
        path = self._path(game, name)
        try:
            if path.exists() and not path.is_file():
                raise SaveError(f"{path}: cannot be read: it is not a file")
            with path.open("rb") as file:
                return file.read(MAX_SLOT_BYTES + 1)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise SaveError(f"{path}: cannot be read: {error.strerror}") from None

    def write(self, game: str, name: str, encoded: bytes | None) -> None:
        """None deletes the slot."""
        others = [other for other in self._stored_names(game) if other != name]
        if encoded is not None and len(others) >= MAX_SLOTS:
            raise SaveError(f"{game} has {MAX_SLOTS} slots, which is the most; delete one")
        if self.folder is not None:
            self._write_file(self._path(game, name), encoded)
        self._slots[f"{game}/{name}"] = encoded

    def _write_file(self, path: Path, encoded: bytes | None) -> None:
        try:
            if encoded is None:
                path.unlink(missing_ok=True)
                return
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                file.write(encoded)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise SaveError(f"{path}: cannot be written: {error.strerror}") from None

    def _files(self, game: str) -> dict[str, Path]:
        """By slot. Copies and backups, whose names no slot can have, are passed over."""
        assert self.folder is not None
        try:
            paths = sorted((self.folder / game).iterdir())
        except OSError:
            return {}
        stems = ((unicodedata.normalize("NFC", path.stem).lower(), path) for path in paths)
        return {
            stem: path
            for stem, path in stems
            if path.suffix.lower() == _SUFFIX and _NAME.fullmatch(stem) and path.is_file()
        }

    def _path(self, game: str, name: str) -> Path:
        assert self.folder is not None
        return self._files(game).get(name) or self.folder / game / f"{name}{_SUFFIX}"

    def _stored_names(self, game: str) -> list[str]:
        if self.folder is not None:
            return list(self._files(game))
        kept = (key for key, data in (self._given | self._slots).items() if data is not None)
        return [key.partition("/")[2] for key in kept if key.partition("/")[0] == game]
