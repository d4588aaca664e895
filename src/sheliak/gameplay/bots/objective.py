"""Places that a mode wants its teams to hold."""

from sheliak.core import Actor, Component, Scene

from ..zones import Zone


class Objective(Component):
    """On an actor with a `Zone`. The actor's team is the holder."""

    authority_only = True

    def on_attach(self) -> None:
        self.zone = self.actor.get(Zone)
        self.urgency: dict[int, float] = {}
        """How much each team should care, 1 if left out. At 0 its bots stay away."""
        self.claims: list[Actor] = []
        """The pawns of the bots that are bound for it."""
        objectives = Objectives.of(self.scene).all
        objectives.append(self)
        self.handles.on_close(lambda: objectives.remove(self))
        self.handles.add(self.scene.removing.connect(self._release))

    def _release(self, actor: Actor) -> None:
        if actor in self.claims:
            self.claims.remove(actor)


class Objectives:
    """A scene's objectives, in the order that they were made."""

    def __init__(self) -> None:
        self.all: list[Objective] = []

    @classmethod
    def of(cls, scene: Scene) -> "Objectives":
        if (found := scene.find(cls)) is None:
            scene.provide(cls, found := cls())
        return found
