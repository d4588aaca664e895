"""Gathers what `motion view` shows."""

from collections.abc import Sequence
from pathlib import Path

from sheliak.client import viewer
from sheliak.motion.matching import Database

from .motion_database import assemble
from .motion_files import Choices, chosen_clips, given_database, read_files


def open_viewer(paths: Sequence[Path], choices: Choices, *, steer: bool) -> None:
    if (database := given_database(paths, choices)) is not None:
        body = viewer.Model.of_skeleton(database.skeleton)
        reels = viewer.database_reels(database, body, paths[0].name)
        viewer.view(reels, lambda: (database, body), steer=steer)
        return

    files = read_files(paths, choices)
    models = {file: viewer.Model.of_file(file) for file in files}
    reels = [viewer.clip_reel(c.file, c.clip, models[c.file]) for c in chosen_clips(files, choices)]
    reels += [viewer.rest_reel(file, models[file]) for file in files if not file.clips]

    def build() -> tuple[Database, viewer.Model]:
        database, target, _ = assemble(files, choices)
        return database, models.get(target) or viewer.Model.of_file(target)

    viewer.view(reels, build, steer=steer)
