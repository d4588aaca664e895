"""Writes a match to a file as it goes."""

import logging
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from sheliak.core import Cue, HandleGroup, Message

from ..frames import EVERYONE, Audiences, encode
from .container import END, HEAD, MAX_CHUNK_BYTES, OPENING, PLAY, SAVE, pack_chunk
from .moments import Moment
from .output import Output, check_writable
from .provenance import header_of
from .sampler import Sampler, command_sample, plain, stored_cue
from .schema import MAX_CHUNK_TICKS, Change, PlayerRow, Standing, StoredEvent
from .tracks import pack

if TYPE_CHECKING:
    from ..match import Match

log = logging.getLogger("sheliak.replay")

_CHUNK_SECONDS = 4
_HEAVIEST_CHUNK = MAX_CHUNK_BYTES // 3


def numbered(path: str | PathLike[str], number: int) -> Path:
    """The file for one of several matches: the first has the path, then `name.2.replay`."""
    path = Path(path)
    if number == 1 or (path.exists() and not path.is_file()):
        return path
    return path.with_stem(f"{path.stem}.{number}")


class Recorder:
    """Records a match until either is closed. Only one begun before the first tick verifies.

    A path that cannot be written is refused at once. A later failure, such as a full disk, only
    ends the recording, with a warning; `failure` then says why.
    """

    def __init__(self, match: "Match", path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self.failure = ""
        check_writable(self.path)
        match._ready()
        self._match, self._journal, self._catalog = match, match._journal, match.catalog
        self._output, self._sampler = Output(self.path), Sampler(match.scene)
        header = msgspec.json.encode(header_of(match))
        self._unwritten = OPENING + pack_chunk(HEAD, header)
        self._closed = self._begun = False
        self._moments: list[Moment] = []
        self._audiences = Audiences(match.scene)
        self._cues = [stored_cue(cue) for cue in match.scene.cues.lasting]
        self._events: list[StoredEvent] = []
        self._names: dict[int, str] = {}
        self._saves: set[str] = set()
        self._changes_taken = 0
        self._first = self._next = match.tick
        self._handles = HandleGroup()
        for signal, call in (
            (self._journal.stepping, self._note_changes),
            (self._journal.stepped, self._note_tick),
            (self._journal.closing, self.close),
        ):
            self._handles.add(signal.connect(partial(self._safely, lambda _, c=call: c())))
        self._handles.add(match.scene.cues.tap.connect(partial(self._safely, self._note_cue)))
        self._handles.add(match.scene.messages.tap.connect(partial(self._safely, self._note_event)))
        self._safely(self._begin)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the file. If no tick ran, a file that was already there is left as it was."""
        if not self._closed:
            self._safely(self._finish)
            self._stop()

    def _safely(self, call: Callable[..., object], *arguments: object) -> None:
        try:
            call(*arguments)
        except Exception as error:
            self.failure = (error.strerror if isinstance(error, OSError) else "") or str(error)
            log.warning("%s: the recording has stopped: %s", self.path, self.failure)
            self._stop()

    def _stop(self) -> None:
        self._closed = True
        self._handles.close()
        self._output.close()
        self._moments.clear()

    def _begin(self) -> None:
        self._take_moment(stepped=False)
        self._changes_taken = len(self._journal.changes)
        self._end_chunk()
        if not self.path.exists():
            self._write()

    def _finish(self) -> None:
        if self._begun:
            self._end_chunk()
            self._unwritten += pack_chunk(END, b"")
            self._write()

    def _note_changes(self) -> None:
        match, changes = self._match, self._journal.changes
        if match.catalog is not self._catalog:
            self._catalog = match.catalog
            changes.append(Change("reload"))
        for key, player in match.game.players.items():
            if self._names.get(key, player.nickname) != player.nickname:
                changes.append(Change("rename", key, player.nickname))

    def _note_tick(self) -> None:
        match = self._match
        if match.tick != self._next:
            raise ValueError(f"tick {self._next} did not finish")
        self._take_moment(stepped=True)
        full = len(self._moments) >= min(_CHUNK_SECONDS * match.tick_rate, MAX_CHUNK_TICKS)
        # The first second goes out early, so that even a match that dies young leaves something.
        young = match.tick == self._first + match.tick_rate
        if full or young or self._sampler.weight > _HEAVIEST_CHUNK:
            self._end_chunk()
        if self._unwritten:
            self._write()

    def _take_moment(self, *, stepped: bool) -> None:
        game, journal, moment = self._match.game, self._journal, self._sampler.moment()
        if stepped:
            given = journal.asked | {player.id: one for player, one in game.commands.items()}
            moment.commands = {key: command_sample(one) for key, one in given.items()}
            self._sampler.weight += sum(len(encode(one.values)) for one in moment.commands.values())
        moment.changes, self._changes_taken = journal.changes[self._changes_taken :], 0
        moment.cues, moment.events, self._cues, self._events = self._cues, self._events, [], []
        moment.lasting = [stored_cue(cue) for cue in game.scene.cues.lasting]
        self._names = {key: player.nickname for key, player in game.players.items()}
        self._moments.append(moment)
        self._next = moment.tick + 1

    def _note_cue(self, cue: Cue) -> None:
        self._cues.append(stored_cue(cue))
        self._sampler.weight += len(encode(self._cues[-1]))

    def _note_event(self, message: Message) -> None:
        if (audience := self._audiences.of(message)) is not None:
            owner = None if audience == EVERYONE else audience
            self._events.append(StoredEvent(message.event, owner, plain(message.fields)))
            self._sampler.weight += len(encode(self._events[-1]))

    def _end_chunk(self) -> None:
        game, moments = self._match.game, self._moments
        saves = game.saves.store.inputs | ({"": game.arrival.luggage} if game.arrival else {})
        for name in (name for name in saves if name not in self._saves):
            self._saves.add(name)
            self._unwritten += pack_chunk(SAVE, name.encode() + b"\0" + saves[name])
        if moments:
            play = encode(pack(moments, self._standing()))
            self._unwritten += pack_chunk(PLAY, play, moments[0].tick, len(moments))
        self._moments, self._sampler.weight = [], 0

    def _write(self) -> None:
        data, self._unwritten, self._begun = self._unwritten, b"", True
        self._output.write(data)

    def _standing(self) -> Standing:
        match = self._match
        rows = (
            PlayerRow(p.id, p.nickname, p.team, p.kills, p.deaths, p.assists) for p in match.players
        )
        travel = None if match.trip is None else match.trip.experience
        return Standing(
            match.finished, match.winner, {**match.scores}, match.hash(), tuple(rows), travel
        )
