"""A worker's work: playing the matches that it is sent, one at a time."""

import logging
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from sheliak.content import Catalog, Library, Role
from sheliak.core import Message, SheliakError
from sheliak.match import Match
from sheliak.match.catalog import SHIPPED, open_catalog

from .content import differences, digests
from .records import Answer, Death, Job, Outcome, Setup, Status, Weapon

LONGEST_SECONDS = 3600.0
"""Where a match that never ends by its own rule is stopped, unless `--seconds` says otherwise."""
NO_WEAPON = "(no item)"
_MOST_DEATHS = 20_000


class Runner:
    """Answers a setup, and then each job. Both come as JSON."""

    def __init__(self, on_loaded: Callable[[], object] | None = None) -> None:
        self._on_loaded = on_loaded
        """Called once, as its first match is about to run."""
        self._setup: Setup | None = None
        self._library = lru_cache(maxsize=8)(self._load)

    def answer(self, request: bytes) -> bytes:
        try:
            if self._setup is None:
                self._start(msgspec.json.decode(request, type=Setup))
                return msgspec.json.encode(Answer())
            outcome = self._play(self._setup, msgspec.json.decode(request, type=Job))
            self._check_content(self._setup, "changed while the batch ran")
            return msgspec.json.encode(Answer(outcome))
        except SheliakError as error:
            return msgspec.json.encode(Answer(refusal=str(error)))

    def _start(self, setup: Setup) -> None:
        if (here := version("sheliak")) != setup.version:
            raise SheliakError(f"a worker has Sheliak {here}, and the batch has {setup.version}")
        self._setup, self._folders = setup, [str(SHIPPED), *setup.folders]
        self._catalog = open_catalog(self._folders, search=False)
        self._check_content(setup, "is not the same on a worker")
        self._errors = _FirstError(self._catalog)
        logging.getLogger("sheliak").addHandler(self._errors)
        shown = logging.StreamHandler(sys.stderr)
        shown.setFormatter(logging.Formatter("[%(name)s] %(message)s"))
        for name in setup.logs:
            logging.getLogger(name).setLevel(logging.DEBUG)
            logging.getLogger(name).addHandler(shown)

    def _check_content(self, setup: Setup, cause: str) -> None:
        if changed := differences(setup.content, digests(self._catalog, setup.features)):
            raise SheliakError(f"the content {cause}: {changed}")

    def _load(self, experience: str, overrides: tuple[str, ...]) -> Library:
        library = Library(open_catalog(self._folders, overrides, search=False), Role.SERVER)
        library.acquire(experience)
        return library

    def _play(self, setup: Setup, job: Job) -> Outcome:
        self._errors.text = ""
        try:
            library = self._library(setup.experience, job.overrides)
            with Match(
                setup.experience, seed=job.seed, bots=job.bots, library=library, wait=False
            ) as match:
                tally = _Tally(match, job.a_team)
                if self._on_loaded is not None:
                    match.run(0)
                    self._on_loaded()
                    self._on_loaded = None
                match.run(LONGEST_SECONDS if setup.seconds is None else setup.seconds)
                status: Status = "endless" if setup.seconds is None else "stopped"
                status = "finished" if match.finished else status
                error = self._errors.text
                if status == "endless" and not error:
                    error = f"it had not ended after {LONGEST_SECONDS:.0f} s of play"
                return Outcome(
                    job.number,
                    "failed" if self._errors.text else status,
                    error,
                    tally.decided_at,
                    match.winner,
                    {int(team): _number(score) for team, score in match.scores.items()},
                    match.tick,
                    round(match.time, 6),
                    match.hash(),
                    dict(sorted(tally.weapons.items())),
                    tuple(tally.deaths),
                )
        except (Exception, SystemExit) as error:
            return Outcome(job.number, "failed", _described(error, self._catalog))


def _number(score: float) -> int | float:
    """A game's scores may be NumPy's."""
    return int(score) if score == int(score) else float(score)


class _Tally:
    """Listens to a match, and changes nothing in it."""

    def __init__(self, match: Match, a_team: int) -> None:
        self.decided_at: float | None = None
        self.weapons: defaultdict[str, Weapon] = defaultdict(Weapon)
        self.deaths: list[Death] = []
        self._actors, self._a_team = match.scene.actors, a_team
        self._teams: dict[object, int | None] = {}
        """Kept, since a grenade may outlive the pawn that threw it."""
        match.listen("Pawn.Spawned", self._on_spawn)
        match.listen("Damage", self._on_damage)
        match.listen("Death.Started", self._on_death)
        match.listen("Match.Decided", self._on_decided)

    def _weapon(self, message: Message) -> Weapon:
        return self.weapons[str(message.fields.get("item") or NO_WEAPON)]

    def _on_spawn(self, spawn: Message) -> None:
        self._teams[spawn.actor] = spawn.team

    def _on_damage(self, damage: Message) -> None:
        weapon, amount = self._weapon(damage), float(damage.fields.get("amount", 0.0))
        if self._teams.get(damage.fields.get("instigator")) == self._a_team:
            weapon.damage_by_a = round(weapon.damage_by_a + amount, 3)
        else:
            weapon.damage_by_others = round(weapon.damage_by_others + amount, 3)

    def _on_death(self, death: Message) -> None:
        self._weapon(death).kills += 1
        if (pawn := self._actors.get(death.actor)) and len(self.deaths) < _MOST_DEATHS:
            x, y, z = (round(max(-1e6, min(float(value), 1e6)), 1) for value in pawn.position)
            self.deaths.append(Death(x, y, z, pawn.team == self._a_team))

    def _on_decided(self, message: Message) -> None:
        self.decided_at = round(message.time, 6)


class _FirstError(logging.Handler):
    """A match logs an exception and plays on, but its result can no longer be trusted."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(logging.ERROR)
        self.text = ""
        self._catalog = catalog

    def emit(self, record: logging.LogRecord) -> None:
        if not self.text:
            error = record.exc_info[1] if record.exc_info else None
            self.text = _described(error, self._catalog) if error else _short(record.getMessage())


def _described(error: BaseException, catalog: Catalog) -> str:
    """The place is given within its feature, so that it reads the same from any machine."""
    cause = f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        for feature in catalog.features.values():
            if (file := Path(frame.filename)).is_relative_to(feature.folder):
                place = f"{feature.name}/{file.relative_to(feature.folder).as_posix()}"
                return _short(f"{place}:{frame.lineno}: {cause}")
    return _short(cause)


def _short(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:500])
