"""Runs the `sheliak` command, with a window that answers questions as `window.py` does."""

from sheliak.cli.app import main
from sheliak.client import app
from tests.support import window


class Watched(window.Watched):
    def __init__(self, display, *arguments, **options):
        window.display, window.progress, window.events = display, [], []
        super().__init__(display, *arguments, **options)

    def describe(self):
        state = super().describe()
        if self.loading is None and self.session is not None:
            state["imported"] = [
                [figure.actor is self.session.replica.pawn, rig.imported.own_file.path.name]
                for figure in self.session.world._figures.values()
                if (rig := figure.animator.rig).imported
            ]
        return state


if __name__ == "__main__":
    app.App = Watched
    main()
