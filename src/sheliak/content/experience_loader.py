"""Takes an experience from its id to a running game, and back."""

import logging
from collections.abc import Callable
from enum import Enum, IntEnum
from typing import Any

from sheliak.core import Closable, Handle, HandleGroup, SheliakError, Signal

from .errors import ContentError
from .experiences import Experience
from .files import fold
from .ids import unknown_feature
from .library import Library
from .loader import DEFAULT_BUDGET, Priority, budget
from .references import Ref
from .staging import PlannedAction, Prepare, Staging

log = logging.getLogger("sheliak.experiences")


class ExperienceState(Enum):
    UNLOADED = "Unloaded"
    LOADING = "Loading"
    LOADING_FEATURES = "LoadingFeatures"
    EXECUTING_ACTIONS = "ExecutingActions"
    LOADED = "Loaded"
    DEACTIVATING = "Deactivating"


class FeatureState(IntEnum):
    INSTALLED = 0
    """Found by discovery."""
    REGISTERED = 1
    """Wanted by an experience, with its dependencies resolved."""
    LOADED = 2
    """Its code is imported and its actions are read."""
    ACTIVE = 3
    """Its actions have run."""


class ExperienceLoader:
    """Runs one experience at a time on `target`, which it passes to every action.

    Loading is spread over calls to `pump` and leaves the target alone. All that changes the target
    happens in the last step, in a fixed order, so timing cannot change a game's result.

    `prepare(experience)` gives labelled jobs for a worker thread; `prepared` has their results by
    label. `before_actions(experience)` runs first in the last step, and may return its undo.
    """

    def __init__(
        self,
        library: Library,
        target: Any,
        prepare: Prepare | None = None,
        before_actions: Callable[[Any], Closable | None] | None = None,
    ) -> None:
        self.library = library
        self.target = target
        self.prepare = prepare
        self.before_actions = before_actions
        self.state = ExperienceState.UNLOADED
        self.state_changed: Signal[ExperienceState] = Signal()
        self._coming: Staging | None = None
        self._current: Staging | None = None
        self._active: list[str] = []
        self._undo = HandleGroup()
        self._applied: list[tuple[PlannedAction, Handle]] = []
        self._switching = False
        self._waiting: dict[Priority, Signal[Any]] = {level: Signal() for level in Priority}

    @property
    def experience(self) -> Any:
        """The experience in force, or None. It is of the class that the catalog was handed."""
        return self._current.experience if self._current else None

    @property
    def prepared(self) -> dict[str, Any]:
        return self._current.prepared if self._current else {}

    @property
    def features(self) -> tuple[str, ...]:
        """The active features, dependencies first."""
        return tuple(self._active)

    @property
    def progress(self) -> float:
        """From 0 to 1. It never falls during a load."""
        if self._coming is not None:
            return self._coming.progress
        return 1.0 if self.state is ExperienceState.LOADED else 0.0

    @property
    def status(self) -> str:
        """What is happening, for a loading screen."""
        return self._coming.status if self._coming else self.state.value

    def feature_state(self, name: str) -> FeatureState:
        name = fold(name)
        if name not in self.library.catalog.features:
            raise SheliakError(unknown_feature(name, self.library.catalog.features))
        stagings = [staging for staging in (self._current, self._coming) if staging]
        if name in self._active:
            return FeatureState.ACTIVE
        if any(name in staging.features for staging in stagings):
            return FeatureState.LOADED
        registered = any(name in staging.registered for staging in stagings)
        return FeatureState.REGISTERED if registered else FeatureState.INSTALLED

    def when_loaded(
        self, call: Callable[[Any], object], priority: Priority = Priority.NORMAL
    ) -> Handle:
        """Call once with the experience when it has loaded, or at once if it has."""
        if self.state is ExperienceState.LOADED:
            call(self.experience)
            return Handle()

        def call_once(experience: Experience) -> None:
            handle.close()
            call(experience)

        handle = self._waiting[priority].connect(call_once)
        return handle

    def load(self, experience: Ref[Any] | str) -> None:
        """Start loading. An experience in force stays so until the new one is ready."""
        text = experience if isinstance(experience, str) else experience.id
        experience_id = self.library.catalog.resolve(text, Experience.asset_type)
        self.cancel()
        self._coming = Staging(self.library, experience_id, self.prepare)
        self._enter(ExperienceState.LOADING)

    def pump(self, seconds: float = DEFAULT_BUDGET, steps: int | None = None) -> bool:
        """Work for about `seconds`, or for `steps` steps. Returns whether the load is over.

        A failure is raised here, after everything is back as it was. If it is a loaded callback
        that fails, the experience is unloaded.
        """
        for _ in budget(seconds, steps):
            if self._coming is None or self._step(self._coming):
                break
        return self._coming is None

    def finish(self) -> Any:
        """Load to the end, and return the experience."""
        while (coming := self._coming) is not None:
            if self._step(coming):
                coming.wait()
        return self.experience

    def cancel(self) -> None:
        """Give up the load in progress, if there is one."""
        self._refuse_reentry()
        if (coming := self._coming) is not None:
            self._coming = None
            coming.close()
            if self._current is not None:
                # They were waiting for the experience that is not coming.
                self._drop_waiting()
            self._settle()

    def unload(self) -> None:
        """Undo every action in reverse and free the assets. Waiting callbacks are dropped."""
        self._refuse_reentry()
        self._drop_waiting()
        coming, self._coming = self._coming, None
        current = self._current
        self._switching = True
        try:
            self._deactivate()
        finally:
            self._switching = False
            for staging in filter(None, (coming, current)):
                staging.close()
            self._settle()

    def _swap_actions(self, plan: list[PlannedAction], stands: Callable[[Any, Any], bool]) -> None:
        """Keep each action in force that `stands` for one of a new plan; undo and do the rest."""
        left, self._applied, new = self._applied, [], []
        for planned in plan:
            twin = next((old for old in left if stands(old[0].action, planned.action)), None)
            if twin is None:
                new.append(planned)
            else:
                left = [old for old in left if old is not twin]
                self._applied.append((planned, twin[1]))
        for _, undo in reversed(left):
            undo.close()
        self._apply(new)

    def _step(self, coming: Staging) -> bool:
        """Returns whether there is nothing to do but wait for the worker."""
        self._refuse_reentry()
        try:
            waiting = next(coming.steps, None)
            if waiting is not None:
                return waiting
            self._switch_to(coming)
        except BaseException:
            self.cancel()
            raise
        self._coming = None
        try:
            self._settle()
        except BaseException:
            # With a callback unrun, the game is only half set up.
            self.unload()
            raise
        return False

    def _switch_to(self, coming: Staging) -> None:
        previous = self._current
        self._switching = True
        try:
            self._deactivate()
            self._activate(coming)
        except BaseException:
            self._deactivate()
            if previous is not None:
                self._restore(previous)
            raise
        finally:
            self._switching = False
        if previous is not None:
            previous.close()

    def _restore(self, previous: Staging) -> None:
        try:
            self._activate(previous)
        except Exception:
            log.exception("%s could not be restored", previous.experience.id)
            self._deactivate()
            previous.close()

    def _activate(self, staging: Staging) -> None:
        self._current = staging
        if self.before_actions and (undo := self.before_actions(staging.experience)) is not None:
            self._undo.add(undo)
        self._enter(ExperienceState.LOADING_FEATURES)
        for name, actions in staging.features.items():
            self._apply(actions)
            self._active.append(name)
            self._undo.on_close(self._active.pop)
        self._enter(ExperienceState.EXECUTING_ACTIONS)
        self._apply(staging.actions)

    def _apply(self, actions: list[PlannedAction]) -> None:
        for planned in actions:
            try:
                undo = planned.action.apply(self.target)
            except ContentError:
                raise
            except Exception as error:
                kind = "" if isinstance(error, SheliakError) else f"{type(error).__name__}: "
                cause = f"{type(planned.action).__name__} failed: {kind}{error}"
                log.debug("%s", cause, exc_info=True)
                raise ContentError([planned.problem(self.library, cause)]) from error
            self._applied.append(
                (planned, self._undo.add(Handle(None if undo is None else undo.close)))
            )

    def _deactivate(self) -> None:
        if self._current is None:
            return
        self._enter(ExperienceState.DEACTIVATING)
        try:
            self._undo.close()
        except Exception:
            log.exception("an action of %s failed as it was undone", self.experience.id)
        self._applied.clear()
        self._current = None

    def _settle(self) -> None:
        """Come to rest, and call whoever waits for an experience that is now in force."""
        current = self._current
        self._enter(ExperienceState.LOADED if current else ExperienceState.UNLOADED)
        for waiting in self._waiting.values():
            if current is not None and current is self._current:
                waiting.emit(current.experience)

    def _drop_waiting(self) -> None:
        for waiting in self._waiting.values():
            waiting.clear()

    def _enter(self, state: ExperienceState) -> None:
        if state is not self.state:
            self.state = state
            log.debug("%s", state.value)
            self.state_changed.emit(state)

    def _refuse_reentry(self) -> None:
        if self._switching:
            raise SheliakError("an experience cannot be loaded or unloaded from inside an action")
