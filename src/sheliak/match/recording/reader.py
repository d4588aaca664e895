"""Opens a replay file. Nothing in it is trusted, and nothing in it is run."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import IO, Self

from sheliak.content import Catalog
from sheliak.core import SheliakError

from ..frames import Frame
from . import container
from .container import BrokenChunkError, Chunk, ReplayError
from .moments import Moment
from .schema import MAX_CHUNK_SECONDS, MAX_CHUNK_TICKS, Header, Play, Standing, read_as
from .tracks import unpack

MAX_SAVES_BYTES = 64 << 20
"""Of all the saves in a replay, unpacked."""


class Recording:
    """A replay, from a file or from bytes, up to its last whole chunk. It needs no content.

    Whatever is wrong with it raises `ReplayError`, on opening or on reaching that part.
    """

    def __init__(self, source: str | PathLike[str] | bytes) -> None:
        self.name = "the replay" if isinstance(source, bytes) else str(source)
        self.complete = False
        """Whether its recorder finished it. If not, the match may have gone on."""
        self.damage = ""
        """Where a checksum failed, if one did. What comes before can be read."""
        self.decoded = 0
        """How many ticks have been decoded so far."""
        self._plays: list[Chunk] = []
        self._saves: list[Chunk] = []
        with self._named():
            self._file = BytesIO(source) if isinstance(source, bytes) else _open(Path(source))
        try:
            with self._named():
                self.header = self._index()
                self.standing: Standing = self._play(self._plays[-1]).standing
                """The scores, the players and the hash at its last tick."""
        except BaseException:
            self.close()
            raise
        start = self.header.start
        self.experience, self.seed, self.tick_rate = start.experience, start.seed, start.tick_rate
        self.first_tick = self._plays[0].first
        self.last_tick = self._plays[-1].first + self._plays[-1].ticks - 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def frames(self, start: int = 0, player: int | None = None) -> Iterator[Frame]:
        """Each tick's frame from `start` on, as the player with that id saw it, or an onlooker."""
        with self._named():
            for moment in self._moments(start):
                yield moment.frame(player)

    def moments(self, start: int = 0) -> Iterator[Moment]:
        """Each tick from `start` on, with its commands and what every viewer saw."""
        with self._named():
            yield from self._moments(start)

    def catalog(self, installed: Catalog) -> Catalog:
        """The user's own features, with the recording's map and `--set` values."""
        if missing := [name for name in self.header.features if name not in installed.features]:
            raise SheliakError(
                f"{self.name}: it needs the feature {missing[0]!r}, which is not installed; "
                "name its folder with --content"
            )
        return installed.overridden(*self.header.overrides)

    def saves(self) -> dict[str, bytes]:
        """The slots that the match read, as it found them; with no name, a trip's luggage."""
        found, total = {}, 0
        with self._named():
            for chunk in self._saves:
                contents = container.unpack_chunk(self._file, chunk)
                if (total := total + len(contents)) > MAX_SAVES_BYTES:
                    raise ReplayError(f"its saves take more than {MAX_SAVES_BYTES} bytes")
                name, _, slot = contents.partition(b"\0")
                found[name.decode(errors="replace")] = slot
        return found

    def _moments(self, start: int) -> Iterator[Moment]:
        index = max(bisect_right(self._plays, start, key=lambda chunk: chunk.first) - 1, 0)
        for chunk in self._plays[index:]:
            for moment in unpack(self._play(chunk), chunk.first):
                self.decoded += 1
                if moment.tick >= start:
                    yield moment

    def _index(self) -> Header:
        chunks: list[Chunk] = []
        try:
            for chunk in container.scan(self._file):
                chunks.append(chunk)
        except BrokenChunkError as error:
            if not any(chunk.kind == container.PLAY for chunk in chunks):
                raise
            self.damage = "" if error.cut else str(error)
        self._plays = [chunk for chunk in chunks if chunk.kind == container.PLAY]
        self._saves = [chunk for chunk in chunks if chunk.kind == container.SAVE]
        if not self._plays or chunks[0].kind != container.HEAD:
            raise ReplayError("it is cut short before its first frame")
        self.complete = chunks[-1].kind == container.END
        header = read_as(container.unpack_chunk(self._file, chunks[0]), Header)
        most = min(MAX_CHUNK_SECONDS * header.start.tick_rate, MAX_CHUNK_TICKS)
        tick = self._plays[0].first
        for chunk in self._plays:
            if chunk.first != tick or not 0 < chunk.ticks <= most:
                raise ReplayError(f"the chunk after tick {tick - 1} is out of place or too long")
            tick += chunk.ticks
        return header

    def _play(self, chunk: Chunk) -> Play:
        play = read_as(container.unpack_chunk(self._file, chunk), Play)
        if len(play.checks) != chunk.ticks:
            raise ReplayError(f"the chunk at tick {chunk.first} has the wrong number of ticks")
        return play

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except ReplayError as error:
            raise ReplayError(f"{self.name}: {error}") from None
        except OSError as error:
            raise ReplayError(f"{self.name}: cannot be read: {error.strerror}") from None


def _open(path: Path) -> IO[bytes]:
    if path.exists() and not path.is_file():
        raise ReplayError("cannot be read: it is not a file")
    return path.open("rb")
