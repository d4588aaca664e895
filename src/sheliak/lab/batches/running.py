"""A batch from start to end."""

import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from sheliak.content import Catalog
from sheliak.core import SheliakError
from sheliak.core.compiling import uncompiled_modules
from sheliak.core.storage import atomic_write
from sheliak.gameplay.level import COLLISION, level_jobs
from sheliak.match.catalog import Folder, on_map, open_catalog

from . import cluster
from .content import differences
from .journal import REPORT, TABLE, Journal
from .plan import Plan
from .pool import Pool
from .processes import local_workers, usable_cores
from .records import FORMAT, Header, Settings, Setup
from .report import report_of
from .statistics import WinRate, group_by_variant, win_rate
from .sweeps import checked_sweep, side_field, written
from .table import Row, csv_of, rows_of

MAX_WORKERS = 1024

Progress = Callable[[int, int, int], object]
_OPTIONS = {
    "experience": "EXPERIENCE",
    "overrides": "--set",
    "sides": "--side",
    "sweeps": "--sweep",
}


@dataclass(frozen=True)
class BatchResult:
    rows: list[Row]
    """Those of `matches.csv`, with numbers as numbers."""
    win_rates: dict[str, WinRate]
    """Side A's, by variant."""
    table: Path
    report: Path


def run_batch(
    experience: str,
    *,
    matches: int,
    out: str | PathLike[str],
    sweep: Mapping[str, Iterable[object]] | None = None,
    sides: Mapping[str, object] | None = None,
    map: str | None = None,
    seed: int = 0,
    bots: int | None = None,
    seconds: float | None = None,
    workers: int | None = None,
    ray: bool | str = False,
    timeout: float = 600.0,
    content: Folder | Iterable[Folder] = (),
    overrides: Iterable[str] = (),
    catalog: Catalog | None = None,
    progress: Progress | None = None,
    fork: bool = False,
) -> BatchResult:
    """Play `matches` bot matches of each variant, or those of them that `out` still lacks.

    `sweep` gives values by path, and `sides` one side's data, such as `{"a.damage": 2}`. `ray` is
    True for a Ray on this machine, or a cluster's address. `progress` is told how many matches are
    done, how many of those went wrong, and how many there are. With `fork`, workers start as
    copies of this process where that is safe, which spares them their imports.
    """
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise SheliakError(f"--workers must be from 1 to {MAX_WORKERS}, not {workers}")
    if not timeout > 0:
        raise SheliakError(f"--timeout must be above 0, not {timeout}")
    if ray:
        cluster.check_installed()
    catalog = catalog or open_catalog(content, overrides)
    experience = catalog.resolve(experience, "experiences")
    catalog = on_map(catalog, experience, map)
    settings = Settings(
        experience,
        matches,
        seed,
        bots,
        None if seconds is None else float(seconds),
        tuple(override.text for override in catalog.overrides),
        {side_field(name): written(value) for name, value in (sides or {}).items()},
        tuple(checked_sweep(path, values) for path, values in (sweep or {}).items()),
    )
    plan, folder = Plan(catalog, settings), Path(out).expanduser()
    header = Header(FORMAT, version("sheliak"), settings, plan.content)
    with Journal(folder) as journal:
        if journal.header is not None:
            _check_same(folder, journal.header, header)
        if len(journal.outcomes) < settings.total:
            _prepare(plan)
        journal.begin(header)
        try:
            address = cluster.LOCAL if ray is True else ray or ""
            _play(plan, journal, workers, address, timeout, progress, fork=fork)
        except KeyboardInterrupt:
            _sum_up(plan, journal, folder)
            raise
        return _sum_up(plan, journal, folder)


def _check_same(folder: Path, old: Header, new: Header) -> None:
    causes = [
        f"{_OPTIONS.get(name, f'--{name}')} was {_shown(getattr(old.settings, name))}"
        for name in Settings.__struct_fields__
        if getattr(old.settings, name) != getattr(new.settings, name)
    ]
    if not causes and (changed := differences(old.content, new.content)):
        causes.append(f"the content has changed since: {changed}")
    if old.version != new.version:
        causes.append(f"Sheliak was {old.version}")
    if causes:
        raise SheliakError(
            f"{folder} holds a batch made with other settings ({'; '.join(causes)}). "
            "Resume it as it was, or choose another --out"
        )


def _shown(value: object) -> str:
    if isinstance(value, dict):
        value = tuple((name, (one,)) for name, one in value.items())
    if isinstance(value, tuple):
        texts = (one if isinstance(one, str) else f"{one[0]}={','.join(one[1])}" for one in value)
        value = " ".join(texts) or None
    return "not given" if value is None else str(value)


def _prepare(plan: Plan) -> None:
    """Fill the caches once, so that the workers do not all compile and bake the same things."""
    levels: list[object] = []
    for experience in (variant.experience for variant in plan.variants):
        if (experience.map, experience.bots) not in levels:
            levels.append((experience.map, experience.bots))
            for label, job in level_jobs(experience, authority=True):
                if label != COLLISION:
                    job()
    for module in uncompiled_modules("motion") if plan.interactions else ():
        import_module(module)
    for interaction in plan.interactions.values():
        interaction.database()


def _play(
    plan: Plan,
    journal: Journal,
    workers: int | None,
    ray: str,
    timeout: float,
    progress: Progress | None,
    *,
    fork: bool,
) -> None:
    total, tell = plan.settings.total, progress or (lambda *_: None)
    jobs = [plan.job(number) for number in range(1, total + 1) if number not in journal.outcomes]
    wrong = sum(not outcome.sound for outcome in journal.outcomes.values())
    setup, cores = _setup(plan), min(workers or usable_cores(), len(jobs), MAX_WORKERS)
    with ExitStack() as stack:
        # Before any progress is told, since a bar is drawn by a thread.
        forks = cores if fork and not ray else 0
        hire = stack.enter_context(local_workers(setup, forks, journal.fileno()))
        tell(len(journal.outcomes), wrong, total)
        if not jobs:
            return
        if ray:
            hire, cores = stack.enter_context(cluster.ray_workers(ray, setup, cores))
        pool = Pool(hire, min(workers or cores, len(jobs), MAX_WORKERS), timeout)
        for outcome in stack.enter_context(closing(pool.play(jobs))):
            journal.add(outcome)
            wrong += not outcome.sound
            tell(len(journal.outcomes), wrong, total)


def _setup(plan: Plan) -> Setup:
    verbose = tuple(
        name
        for name in list(logging.root.manager.loggerDict)
        if name.startswith("sheliak.") and logging.getLogger(name).level == logging.DEBUG
    )
    experience, seconds = plan.settings.experience, plan.settings.seconds
    return Setup(
        experience, seconds, plan.folders, plan.features, plan.content, version("sheliak"), verbose
    )


def _sum_up(plan: Plan, journal: Journal, folder: Path) -> BatchResult:
    groups = group_by_variant(plan, journal.outcomes)
    rows = rows_of(plan, groups)
    _write(folder / TABLE, csv_of(plan, rows))
    _write(folder / REPORT, report_of(plan, groups, rows))
    rates = {group.variant.label: win_rate(group.played) for group in groups}
    return BatchResult(rows, rates, folder / TABLE, folder / REPORT)


def _write(path: Path, text: str) -> None:
    try:
        with atomic_write(path) as file:
            file.write(text.encode(errors="replace"))
    except OSError as error:
        raise SheliakError(f"{path}: cannot be written: {error.strerror}") from None
