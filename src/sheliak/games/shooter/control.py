"""How Control is scored."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Actor, SheliakError, Tag, TickStage
from sheliak.gameplay import Scoring

from .control_points import ControlPoint


class ControlScoring(Scoring):
    """Runs the map's points. At every interval, a team scores for each one that it holds."""

    tick_stage = TickStage.INTERACTIONS

    interval: Annotated[float, Field(ge=0.1, le=3600)] = 2.0
    per_point: Annotated[int, Field(ge=1, le=1000)] = 1
    during: Tag | None = None
    """The phase outside which nothing counts. With none, only the result stops play."""

    def on_attach(self) -> None:
        self.points: list[ControlPoint] = []
        self._played = 0.0
        self.handles.add(self.scene.spawned.connect(self._adopt))
        self.handles.add(self.scene.removing.connect(self._forget))
        for actor in self.scene.actors.values():
            self._adopt(actor)
        super().on_attach()
        self.handles.add(self.game.when_loaded(self._require_points))

    def on_reset(self) -> None:
        super().on_reset()
        self._played = 0.0
        for point in self.points:
            point.restore()

    def tick(self, dt: float) -> None:
        state = self.game.state
        if state.decided or (self.during is not None and self.during not in state.phases):
            return
        for point in tuple(self.points):
            point.advance(dt)
        self._played += dt
        while self._played >= self.interval - 1e-9:
            self._played -= self.interval
            holders = [point.holder for point in self.points]
            for team in tuple(state.scores):
                if team in holders:
                    self.add_score(team, self.per_point * holders.count(team))

    def _adopt(self, actor: Actor) -> None:
        if point := actor.find(ControlPoint):
            self.points.append(point)

    def _forget(self, actor: Actor) -> None:
        self.points = [point for point in self.points if point.actor is not actor]

    def _require_points(self) -> None:
        if not self.points:
            raise SheliakError(
                f"{self.game.experience.map.id} has no control points: "
                "place actors such as shooter:actors/point_a in it"
            )
