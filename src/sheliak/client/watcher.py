"""Hears of files that change in features' folders."""

import logging
import threading
from collections.abc import Iterable
from pathlib import Path
from queue import SimpleQueue

from watchfiles import Change, watch

_QUIET_MS = 60
"""Saves with less than this between them count as one, as do the steps of a save by renaming."""
_LONGEST_BURST_MS = 500
_LEAVINGS = (".bak", ".orig", ".swp", ".swx", ".tmp", ".pyc", ".blend1", "~", "___")
_NOT_CONTENT = ("tests", "docs", "venv", "node_modules", "build", "dist")

logging.getLogger("watchfiles").setLevel(logging.WARNING)


class Watcher:
    """Listens on a thread of its own. `take` never waits."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.failure = ""
        """Why it has stopped listening, if it has."""
        self.ready = threading.Event()
        self._folders = [folder for folder in folders if folder.is_dir()]
        self._heard: SimpleQueue[set[Path]] = SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="sheliak-watch", daemon=True)
        self._thread.start()

    def take(self) -> set[Path]:
        """The files that were saved, added or deleted since the last call."""
        files: set[Path] = set()
        while not self._heard.empty():
            files |= self._heard.get()
        return files

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _listen(self) -> None:
        try:
            for changes in watch(
                *self._folders,
                watch_filter=self._matters,
                debounce=_LONGEST_BURST_MS,
                step=_QUIET_MS,
                stop_event=self._stop,
                rust_timeout=200,
                yield_on_timeout=True,
                raise_interrupt=False,
                ignore_permission_denied=True,
            ):
                self.ready.set()
                if changes:
                    self._heard.put({Path(path) for _, path in changes})
        except (OSError, RuntimeError) as error:
            self.failure = str(error)
        finally:
            self.ready.set()

    def _matters(self, _change: Change, text: str) -> bool:
        path = Path(text)
        folder = next((folder for folder in self._folders if folder in path.parents), None)
        if folder is None:
            return False
        names = [name.lower() for name in path.relative_to(folder).parts]
        hidden = any(name.startswith((".", "~", "#", "__pycache__")) for name in names)
        return not (hidden or names[0] in _NOT_CONTENT or names[-1].endswith(_LEAVINGS))
