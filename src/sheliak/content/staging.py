"""Gets an experience ready, without touching the game: code, assets, then slow jobs."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from .errors import Problem
from .experiences import Action, Experience
from .ids import split_id
from .inheritance import Documents
from .library import Library
from .run import Run
from .scopes import dependency_order

Job = tuple[str, Callable[[], Any]]
Prepare = Callable[[Any], Iterable[Job]]

_CODE_SHARE = 0.1
_ASSETS_SHARE_BEFORE_JOBS = 0.4
_STAGED_SHARE = 0.95


class Metered:
    """A job that says how far it is: its work is given a function to call with shares of 1."""

    def __init__(self, work: Callable[[Callable[[float], object]], Any]) -> None:
        self.share = 0.0
        self._work = work

    def __call__(self) -> Any:
        return self._work(self._report)

    def _report(self, share: float) -> None:
        self.share = share


class PlannedAction(NamedTuple):
    action: Action
    owner: str
    """The feature or the asset whose list it is in."""
    position: int

    def problem(self, library: Library, cause: str) -> Problem:
        catalog = library.catalog
        if self.owner in catalog.features:
            return catalog.features[self.owner].problem(cause, "actions", self.position)
        document = Documents(catalog, []).get(self.owner)
        if document is None:
            return Problem(self.owner, 0, cause)
        path = ("actions", self.position) if self.position >= 0 else ("action_sets",)
        return document.root.at(path).problem(cause)


class _Worker:
    """Runs jobs in order on a thread. A job that has begun cannot be stopped, only ignored."""

    def __init__(self, jobs: list[Job]) -> None:
        self.results: list[Any] = []
        self.error: BaseException | None = None
        self.cancelled = False
        self.thread = threading.Thread(
            target=self._work, args=(jobs,), name="sheliak-prepare", daemon=True
        )
        self.thread.start()

    def _work(self, jobs: list[Job]) -> None:
        try:
            for _, job in jobs:
                if not self.cancelled:
                    self.results.append(job())
        except BaseException as error:
            self.error = error


class Staging:
    """`steps` does the work. It yields True while it is only waiting for the worker."""

    def __init__(self, library: Library, experience_id: str, prepare: Prepare | None) -> None:
        self.experience: Experience
        self.features: dict[str, list[PlannedAction]] = {}
        """The features to activate, dependencies first, with their actions."""
        self.registered: list[str] = []
        self.actions: list[PlannedAction] = []
        self.prepared: dict[str, Any] = {}
        self.progress = 0.0
        self.status = "Loading"
        self._library = library
        run = Run(library)
        self._lease = run.lease
        self._keeping = library._keep_with(run.lease)
        self._worker: _Worker | None = None
        self.steps = self._stage(run, experience_id, prepare)

    def wait(self) -> None:
        """Sleep briefly, or until the worker is done."""
        if self._worker is not None:
            self._worker.thread.join(0.05)

    def close(self) -> None:
        if self._worker is not None:
            self._worker.cancelled = True
        self.steps = iter(())
        self._keeping.close()
        self._lease.close()

    def _stage(self, run: Run, experience_id: str, prepare: Prepare | None) -> Iterator[bool]:
        own_feature = split_id(experience_id)[0]
        yield from self._load_features(run, [own_feature])
        self._advance(_CODE_SHARE, f"Loading {experience_id}")
        experience = run.load(experience_id)
        if isinstance(experience, Experience):
            self.experience = experience
            shared = [name for actions in experience.action_sets for name in actions.features]
            yield from self._load_features(run, [*shared, *experience.features])
            self._plan_actions(experience)
        end = _ASSETS_SHARE_BEFORE_JOBS if prepare else _STAGED_SHARE
        while run.pending:
            share = _CODE_SHARE + (end - _CODE_SHARE) * run.progress
            self._advance(share, f"Loading {run.pending[0]}")
            yield False
            run.step()
        run.raise_problems()
        if prepare is not None:
            yield from self._run_jobs(list(prepare(self.experience)))
        self._advance(_STAGED_SHARE, "Starting")
        yield False

    def _load_features(self, run: Run, names: list[str]) -> Iterator[bool]:
        order = dependency_order(names, self._library.catalog.features, run.problems)
        new = [feature.name for feature in order if feature.name not in self.features]
        self.registered += new
        for index, name in enumerate(new):
            self._advance(_CODE_SHARE * index / len(new), f"Loading the feature {name}")
            yield False
            actions = enumerate(run.feature_actions(name))
            self.features[name] = [PlannedAction(action, name, at) for at, action in actions]

    def _plan_actions(self, experience: Experience) -> None:
        # A set that is named twice, as by an experience and its parent, runs once.
        named: set[str] = set()
        for shared in experience.action_sets:
            if shared.id not in self._library._entries:
                self.actions += [PlannedAction(a, experience.id, -1) for a in shared.actions]
            elif shared.id not in named:
                named.add(shared.id)
                self.actions += [
                    PlannedAction(a, shared.id, i) for i, a in enumerate(shared.actions)
                ]
        self.actions += [
            PlannedAction(a, experience.id, i) for i, a in enumerate(experience.actions)
        ]

    def _run_jobs(self, jobs: list[Job]) -> Iterator[bool]:
        if not jobs:
            return
        worker = self._worker = _Worker(jobs)
        span = _STAGED_SHARE - _ASSETS_SHARE_BEFORE_JOBS
        while worker.thread.is_alive():
            done = min(len(worker.results), len(jobs) - 1)
            label, job = jobs[done]
            share = job.share if isinstance(job, Metered) else 0.0
            label += f": {share:.0%}" * (share > 0)
            self._advance(_ASSETS_SHARE_BEFORE_JOBS + span * (done + share) / len(jobs), label)
            yield True
        if worker.error is not None:
            raise worker.error
        labels = (label for label, _ in jobs)
        self.prepared = dict(zip(labels, worker.results, strict=True))

    def _advance(self, progress: float, status: str) -> None:
        self.progress = max(self.progress, progress)
        self.status = status
