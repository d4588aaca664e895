"""Turns a batch's settings into its matches, refusing whatever is wrong before any is played."""

import json
import logging
import os
import shlex
import subprocess
from dataclasses import dataclass
from itertools import product
from math import isfinite
from typing import Any

from sheliak.content import Catalog, ContentError, Library, Role
from sheliak.content.overrides import parse_override
from sheliak.core import SheliakError
from sheliak.gameplay.experience import Experience
from sheliak.gameplay.roster import BOT, HUMAN
from sheliak.gameplay.teams import smallest_team
from sheliak.match.catalog import SHIPPED, check_own_features, open_catalog

from .content import digests
from .records import Job, Settings
from .sweeps import OWN_FIELDS, SIDE_FIELDS

log = logging.getLogger("sheliak.batch")

MAX_MATCHES = 100_000
MAX_VARIANTS = 1_000

_ASSET_TYPES = {"skill": "skills", "pawn_data": "pawn_data", "map": "maps"}


@dataclass(frozen=True)
class Variant:
    """One point of the grid."""

    values: dict[str, str]
    """By swept path."""
    bots: int | None
    experience: Experience
    overrides: dict[int, tuple[str, ...]]
    """By the team that side A plays as. It takes each in turn."""

    @property
    def label(self) -> str:
        return ", ".join(f"{path}={value}" for path, value in self.values.items()) or "All matches"


class Plan:
    """Matches are numbered from 1, variant after variant. Every variant has the same seeds."""

    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        _check_numbers(settings)
        self.settings = settings
        self._features = catalog.features
        self._loaded: set[str] = set()
        self._changed: set[str] = set()
        """The features whose assets its matches load, and those whose fields it sets."""
        self.interactions: dict[str, Any] = {}
        """Those that its matches load, by id."""
        self._check_conflicts(catalog)
        check_own_features(catalog, settings.experience)
        paths = [path for path, _ in settings.sweeps]
        grid = product(*(values for _, values in settings.sweeps))
        self.variants = [self._variant(catalog, dict(zip(paths, at, strict=True))) for at in grid]
        self.features = tuple(sorted(catalog.with_dependencies(self._loaded | self._changed)))
        for name in sorted(self._changed - set(catalog.with_dependencies(self._loaded))):
            log.warning(
                "%s loads nothing of the feature %r, so setting its fields may change no match",
                settings.experience,
                name,
            )
        folders = (catalog.features[name].folder for name in self.features)
        self.folders = tuple(str(folder) for folder in folders if SHIPPED not in folder.parents)
        self.content = digests(catalog, self.features)

    def variant_of(self, number: int) -> Variant:
        return self.variants[(number - 1) // self.settings.matches]

    def job(self, number: int) -> Job:
        variant, turn = self.variant_of(number), (number - 1) % self.settings.matches
        team, overrides = list(variant.overrides.items())[turn % len(variant.overrides)]
        # Swapping equal sides on one seed would play one match twice, and give 50 % by design.
        return Job(number, self.settings.seed + turn, variant.bots, overrides, team)

    def command(self, job: Job) -> str:
        """What plays this match again."""
        words = ["sheliak", "sim", self.settings.experience, "--seed", str(job.seed)]
        for option, values in (
            ("--bots", [job.bots]),
            ("--seconds", [self.settings.seconds]),
            ("--content", self.folders),
            ("--set", job.overrides),
        ):
            words += [word for one in values if one is not None for word in (option, str(one))]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def _check_conflicts(self, catalog: Catalog) -> None:
        """A value that another replaces would make variants that only seem to differ."""
        settings = self.settings
        taken: list[object] = [(one.asset_id, one.path) for one in catalog.overrides]
        taken += [*settings.sides, *(["bots"] if settings.bots is not None else [])]
        for path, values in settings.sweeps:
            keys: list[object] = ["a.skill", "b.skill"] if path == "skill" else [path]
            if path == "map":
                keys = [(settings.experience, ("map",))]
            elif path not in OWN_FIELDS:
                try:
                    override = parse_override(f"{path}={values[0]}", catalog.features)
                except ContentError as error:
                    raise SheliakError(str(error).replace("--set ", "--sweep ")) from None
                keys = [(override.asset_id, override.path)]
            if any(key in taken for key in keys):
                raise SheliakError(f"--sweep {path}: another option sets this field too")
            taken += keys

    def _variant(self, catalog: Catalog, values: dict[str, str]) -> Variant:
        settings, chosen = self.settings, self.settings.sides | values
        swept = [f"{path}={value}" for path, value in values.items() if path not in OWN_FIELDS]
        overrides = [*settings.overrides, *swept]
        if "map" in values:
            overrides.append(f"{settings.experience}.map={_checked(catalog, 'map', values['map'])}")
        try:
            experience = self._load(overrides)
        except ContentError as error:
            message = str(error)
            for text in swept:
                message = message.replace(f"--set {text[:200]}", f"--sweep {text[:200]}")
            raise SheliakError(message) from None
        bots = settings.bots
        if "bots" in values:
            if not (values["bots"].isdecimal() and len(values["bots"]) < 9):
                raise SheliakError(f"--sweep bots={values['bots']}: it must be a whole number")
            bots = int(values["bots"])
        if "skill" in values:
            chosen |= dict.fromkeys(("a.skill", "b.skill"), values["skill"])
        sides = {key: _checked(catalog, key, chosen[key]) for key in SIDE_FIELDS if key in chosen}
        seats = _seats(experience, bots)
        teams = sorted({team for _, team in seats}) or [1]
        for name in ("skill", "pawn_data"):
            if len(teams) == 1 and sides.get(f"b.{name}") not in (None, sides.get(f"a.{name}")):
                raise SheliakError(f"b.{name}: all of the players here are on side A")
        by_team = {t: (*overrides, *_side_overrides(experience, seats, sides, t)) for t in teams}
        if sides:
            self._load(list(by_team[teams[0]]))
        return Variant(values, bots, experience, by_team)

    def _load(self, overrides: list[str]) -> Experience:
        folders = [feature.folder for feature in self._features.values()]
        catalog = open_catalog(folders, overrides, search=False)
        library = Library(catalog, Role.SERVER)
        experience = library.get(self.settings.experience, Experience)
        self._loaded |= {name.partition(":")[0] for name in library.loaded}
        self._changed |= {override.asset_id.partition(":")[0] for override in catalog.overrides}
        self.interactions |= {
            one: library.get(one) for one in library.loaded if ":interactions/" in one
        }
        return experience


def _check_numbers(settings: Settings) -> None:
    if settings.matches < 1:
        raise SheliakError(f"--matches must be at least 1, not {settings.matches}")
    for count, most, what in (
        (settings.total // settings.matches, MAX_VARIANTS, "variants"),
        (settings.total, MAX_MATCHES, "matches"),
    ):
        if count > most:
            raise SheliakError(f"this batch has {count:,} {what}; the most is {most:,}")
    if abs(settings.seed) >= 1 << 62:
        raise SheliakError("--seed must be a number of at most 18 digits")
    if settings.seconds is not None and not (isfinite(settings.seconds) and settings.seconds >= 0):
        raise SheliakError(f"--seconds must be a finite number from 0, not {settings.seconds}")


def _checked(catalog: Catalog, field: str, text: str) -> str:
    """One of the batch's own fields, as an override's value."""
    if asset_type := _ASSET_TYPES.get(field.rpartition(".")[2]):
        try:
            return json.dumps(catalog.resolve(text, asset_type), ensure_ascii=False)
        except ContentError as error:
            raise SheliakError(f"{field}={text[:200]}: {error}") from None
    try:
        if 0 <= float(text) <= 1000:
            return repr(float(text))
    except ValueError:
        pass
    raise SheliakError(f"{field}={text[:200]}: it must be a number from 0 to 1000")


def _seats(experience: Experience, bots: int | None) -> list[tuple[int | None, int]]:
    """For each player, its row in the roster, if it has one, and the team that it will join."""
    slots = sorted(enumerate(experience.slots), key=lambda row: row[1].controller != HUMAN)
    most, usual = experience.max_players, experience.bots.wanted(0) if experience.bots else 0
    if experience.bots is None:
        slots = [row for row in slots if row[1].controller not in (HUMAN, BOT)]
        most = len(slots)
    count = max(len(slots), usual) if bots is None else bots
    if not 0 <= count <= most:
        raise SheliakError(f"{experience.id} takes 0 to {most} bots, not {count}")
    seats: list[tuple[int | None, int]] = []
    for row, team in [*((row, slot.team) for row, slot in slots), *[(None, None)] * count][:count]:
        seats.append((row, team or smallest_team(experience.joinable_teams, (t for _, t in seats))))
    return seats


def _side_overrides(
    experience: Experience, seats: list[tuple[int | None, int]], sides: dict[str, str], a_team: int
) -> list[str]:
    texts = []
    if sides and "teams" not in experience.model_fields_set:
        texts.append(f'teams=[{{name="{experience.teams[0].name}"}}]')
    for team in range(1, len(experience.teams) + 1):
        for key, value in sides.items():
            side, _, name = key.partition(".")
            if (side == "a") != (team == a_team):
                continue
            texts.append(f"teams.{team - 1}.{name}={value}")
            # A slot's own value would win over its team's.
            texts += [
                f"roster.{row}.{name}={value}"
                for row, seated in seats
                if seated == team and row is not None and getattr(experience.slots[row], name, None)
            ]
    return [f"{experience.id}.{text}" for text in texts]
