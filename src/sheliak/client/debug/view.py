"""The debug view over any game."""

from typing import Any

from sheliak.core import HandleGroup
from sheliak.match import Replica
from sheliak.match.debug_feed import AGENTS, REPORT

from ..render import Display
from ..ui import Screen
from ..world_view import WorldView
from .agents import Agents, agent_widgets
from .islands import Islands, island_widgets


class DebugView:
    """It exists only while it shows."""

    def __init__(
        self,
        display: Display,
        world: WorldView,
        replica: Replica,
        region: tuple[float, float, float, float],
    ) -> None:
        self._model: dict[str, Any] = {}
        parts = self._parts = HandleGroup()
        self._sketch = parts.add(world.stage.add_sketch())
        self._agents = Agents(world, replica, self._sketch)
        self._islands = Islands(world, replica, self._sketch)
        self.screen = parts.add(Screen(display.base, self._model, lambda *_: None, None, region))
        for widget in (*agent_widgets(), *island_widgets()):
            self.screen.add(widget)
        parts.add(replica.scene.messages.listen(REPORT, self._islands.take))
        parts.add(replica.scene.messages.listen(AGENTS, self._agents.take))

    def close(self) -> None:
        self._parts.close()

    def update(self, dt: float, blend: float, *, labelled: bool) -> None:
        self._model.update(self._agents.draw(blend), **self._islands.draw(blend), shown=labelled)
        self._sketch.show()
        self.screen.update(dt)
