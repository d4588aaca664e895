"""Reloads the window's match as its files are saved, and says what came of it."""

import logging
import os
from pathlib import Path

from sheliak.content import Catalog
from sheliak.content.staging import Job, Metered, _Worker
from sheliak.core import SheliakError, Signal
from sheliak.match.reloading import Reload, Reloaded

from .assets import Assets
from .reload_notices import Notices
from .render import Display
from .session import Session
from .watcher import Watcher

_SHOWN_SECONDS = 3.0
_SECONDS_A_NOTE = 3.0
_MOST_NAMES = 3
_SLOW_SECONDS = 0.25
_QUICK_JOBS_SECONDS = 0.02

log = logging.getLogger("sheliak.reload")


class _Pending:
    """A reload that has been read, while its slow jobs run."""

    def __init__(self, session: Session, files: set[Path]) -> None:
        self.session, self.files, self.age = session, files, 0.0
        self.reload = Reload(session.match, [seat.replica for seat in session.seats], files)
        viewer = self.reload.switches[1]
        self.assets: Assets | None = session.assets.revised(
            viewer.revision.draft, viewer.revision.changed, relit=viewer.level.redrawn
        )
        self._jobs: list[Job] = list(self.reload.jobs())
        if self.assets is not None:
            self._jobs += self.assets.jobs(viewer.experience)
        self.worker = _Worker(self._jobs)
        self.worker.thread.join(_QUICK_JOBS_SECONDS)

    @property
    def status(self) -> str:
        label, job = self._jobs[min(len(self.worker.results), len(self._jobs) - 1)]
        return f"{label}: {job.share:.0%}" if isinstance(job, Metered) and job.share else label


class HotReload:
    """Call `update` between frames. Saves that come while a slow job runs wait for it."""

    def __init__(self, display: Display, catalog: Catalog) -> None:
        self.reloaded: Signal[Catalog] = Signal()
        """Emits the files that the match now runs on."""
        self.notices = Notices(display)
        self.restart_needed = False
        self._folders = [feature.folder for feature in catalog.features.values()]
        self.watcher = Watcher(self._folders)
        self._session: Session | None = None
        self._pending: _Pending | None = None
        self._unapplied: set[Path] = set()
        self._due = False
        self._restart: dict[str, None] = {}
        self._python: dict[str, None] = {}
        self._shown_for = 0.0

    def close(self) -> None:
        self._cancel()
        self.watcher.close()
        self.notices.close()

    def update(self, dt: float, session: Session) -> None:
        if session is not self._session:
            self._meet(session)
        self._hear(self.watcher.take())
        if self.watcher.failure:
            self.notices.say("error", f"files cannot be watched: {self.watcher.failure}")
        try:
            if self._pending is None and self._due:
                self._due = False
                self._pending = _Pending(session, set(self._unapplied))
            if self._pending is not None:
                self._advance(self._pending, dt)
        except Exception as error:
            self._cancel()
            self.refuse(error)
        if self._shown_for > 0:
            self._shown_for -= dt
            if self._shown_for <= 0:
                self.notices.say("done")
        self.notices.update(dt)

    def refuse(self, error: Exception) -> None:
        if isinstance(error, SheliakError):
            log.warning("%s", error)
            lines = str(error).split("\n")
        else:
            log.error("reloading failed", exc_info=error)
            lines = [f"{type(error).__name__}: {error}"]
            self.restart_needed = True
        self.notices.say("error", *map(self._shortened, lines))
        self.notices.say("done")

    def _meet(self, session: Session) -> None:
        self._cancel()
        self._session, self._due = session, bool(self._unapplied)
        self._restart.clear()
        self.restart_needed = False
        self.notices.say("restart")
        self.notices.close()

    def _hear(self, files: set[Path]) -> None:
        code = {file for file in files if file.suffix.lower() == ".py"}
        if code:
            self._python |= dict.fromkeys(self._shortened(str(file)) for file in sorted(code))
            self.notices.say("python", *self._python)
        self._unapplied |= files - code
        self._due |= bool(files - code)

    def _advance(self, pending: _Pending, dt: float) -> None:
        if pending.worker.thread.is_alive():
            pending.age += dt
            if pending.age > _SLOW_SECONDS:
                self.notices.say("busy", pending.status)
            return
        self._cancel()
        if (error := pending.worker.error) is not None:
            raise pending.reload.problem(error) if isinstance(error, SheliakError) else error
        result = pending.reload.apply()
        if pending.assets is not None or pending.reload.switches[1].looks_changed:
            pending.session.redraw(pending.assets)
        self._unapplied -= set() if self._due else pending.files
        self.reloaded.emit(pending.reload.catalog)
        self._report(result, pending.files)

    def _report(self, result: Reloaded, files: set[Path]) -> None:
        self.notices.say("error")
        saved = [file for file in sorted(files) if file.suffix.lower() == ".toml" or result.changed]
        if saved:
            names = [self._shortened(str(file)) for file in saved if not file.is_dir()]
            if len(names) > _MOST_NAMES:
                names = [f"{names[0]} and {len(names) - 1} more files"]
            unused = [] if result.changed else ["No asset in use has changed."]
            self.notices.say("done", *names, *unused, *result.later)
            self._shown_for = _SHOWN_SECONDS + _SECONDS_A_NOTE * min(len(result.later), 3)
        self._restart |= dict.fromkeys(map(self._shortened, result.restart))
        self.restart_needed = bool(self._restart)
        self.notices.say("restart", *self._restart)
        log.info("reloaded %s", ", ".join(result.changed) or "nothing in use")

    def _cancel(self) -> None:
        pending, self._pending = self._pending, None
        if pending is not None:
            pending.worker.cancelled = True
        self.notices.say("busy")

    def _shortened(self, text: str) -> str:
        """With each path written from its feature's folder."""
        for folder in self._folders:
            text = text.replace(f"{folder}{os.sep}", f"{folder.name}{os.sep}")
        return text
