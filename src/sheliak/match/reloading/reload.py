"""One reload: read and check, run the slow jobs, then switch every game between two ticks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sheliak.content import ContentError, Problem
from sheliak.content.snapshots import file_of, snapshot, with_files_of
from sheliak.content.staging import Job
from sheliak.core import SheliakError

from .switch import Switch

if TYPE_CHECKING:
    from ..match import Match
    from ..replica import Replica


@dataclass(frozen=True)
class Reloaded:
    """What a reload did."""

    changed: tuple[str, ...] = ()
    """The assets in use that now differ, those that only inherit a change among them."""
    later: tuple[str, ...] = ()
    """What will show only at a next use, such as the next spawn."""
    restart: tuple[str, ...] = ()
    """What only a new match will show."""


class Reload:
    """Making one reads the files, and raises `ContentError` if they are wrong.

    Nothing changes until `apply`. Before that, run the `jobs` in order, on any one thread; the
    match may tick meanwhile.
    """

    def __init__(
        self, match: "Match", replicas: Sequence["Replica"] = (), files: Collection[Path] = ()
    ) -> None:
        self._match = match
        self.catalog = snapshot(match.catalog)
        files = {Path(file).resolve() for file in files}
        self.switches: list[Switch] = []
        """The match's, then each replica's."""
        problems: list[Problem] = []
        for replica in (None, *replicas):
            game = match.game if replica is None else replica.game
            game.loader.finish()
            try:
                self.switches.append(Switch(game, replica, self.catalog, files))
            except ContentError as error:
                problems += error.problems
        if problems:
            raise ContentError(problems)

    def jobs(self) -> Iterator[Job]:
        """The slow work, each with a label: a level's collision, its navmesh and the like."""
        for switch in self.switches:
            yield from switch.jobs()

    def problem(self, error: SheliakError) -> ContentError:
        """A job's error, placed in the first changed file if it names none."""
        changed = [key for switch in self.switches for key in switch.revision.changed]
        if isinstance(error, ContentError):
            return error
        file = file_of(self.catalog, changed[0]) if changed else None
        return ContentError([Problem(str(file or ""), 1 if file else 0, str(error))])

    def apply(self) -> Reloaded:
        match = self._match
        match._ready()
        if match._ticking:
            raise SheliakError("a match reloads between ticks, not inside one")
        for switch in self.switches:
            switch.apply()
        match.catalog = match.game.library.catalog
        match._unmapped_catalog = with_files_of(match._unmapped_catalog, self.catalog)
        return Reloaded(
            tuple(dict.fromkeys(key for s in self.switches for key in s.revision.changed)),
            tuple(dict.fromkeys(text for s in self.switches for text in s.notes.later)),
            tuple(dict.fromkeys(text for s in self.switches for text in s.notes.restart)),
        )

    def finish(self) -> Reloaded:
        """Run the jobs here and now, and apply."""
        try:
            for _, job in self.jobs():
                job()
        except SheliakError as error:
            raise self.problem(error) from None
        return self.apply()
