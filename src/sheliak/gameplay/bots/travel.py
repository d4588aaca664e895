"""Tree tasks that take a bot somewhere."""

from functools import cached_property
from math import dist
from typing import Annotated, Any

from pydantic import Field, field_validator

from sheliak.ai import Agent, KeyOf, TreeTask, navigation
from sheliak.ai.queries import Distance, Hidden, NavMeshPoints, Query, Situation
from sheliak.core import Actor, Tag, Triple, Vec3, first_of

from .objective import Objective
from .pilot import Pilot

Metres = Annotated[float, Field(gt=0, le=10_000)]
_Samples = Annotated[int, Field(ge=1, le=64)]


def place_of(pilot: Pilot, value: Any) -> Vec3 | None:
    """The point in a key, or where the actor in it was last sensed. Objectives are known."""
    if isinstance(value, Actor):
        if value.find(Objective):
            return value.position
        known = pilot.senses.target(value)
        return None if known is None else known.position
    return value if value is None or type(value) is Vec3 else Vec3(*value)


async def walk(pilot: Pilot, goal: Triple, accept: float) -> bool:
    navigator = pilot.navigator
    if not navigator.go_to(goal, accept):
        return False
    try:
        return bool(await navigator.finished.wait())
    finally:
        navigator.stop()


class MoveTo(TreeTask):
    """Walks to a key's place, and follows it as it changes."""

    goal: Annotated[str, KeyOf("actor", "vector")]
    accept: Metres = 1.5
    watch_within: float = 0.0
    """Looks at the goal, not along the path, when this near it or just hurt."""
    forget: bool = False
    """On arriving, forgets what was sensed there."""

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(Pilot)
        navigator, heading_for = pilot.navigator, None
        try:
            while (goal := place_of(pilot, agent.blackboard[self.goal])) and pilot.pawn:
                if heading_for is None or dist(goal, heading_for) > self.accept:
                    heading_for = goal
                    if not navigator.go_to(goal, self.accept):
                        return self._end(pilot, goal, arrived=False)
                self._watch(pilot, goal, dist(pilot.pawn.position, goal))
                which, arrived = await first_of(navigator.finished.wait(), agent.wait(0.3))
                if which == 0:
                    return self._end(pilot, goal, arrived=arrived)
            return False
        finally:
            navigator.stop()
            pilot.look_at = None

    def _watch(self, pilot: Pilot, goal: Vec3, distance: float) -> None:
        within, targets = self.watch_within, pilot.senses.targets
        watching = within and (distance < within or any("damage" in t.stimuli for t in targets))
        pilot.look_at = (goal.x, goal.y, goal.z + pilot.eye_height) if watching else None

    def _end(self, pilot: Pilot, goal: Vec3, *, arrived: bool) -> bool:
        if self.forget:
            for known in pilot.senses.targets:
                if not known.visible and dist(known.position, goal) <= 2 * self.accept:
                    pilot.senses.forget(known.actor)
        return arrived


class Roam(TreeTask):
    """Walks to the farthest of a few random places, which carries it across the level."""

    samples: _Samples = 2

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(Pilot)
        if pilot.pawn is None:
            return False
        here, navmesh = pilot.pawn.position, pilot.scene.get(navigation.Navigation).navmesh
        drawn = (navmesh.random_point(agent.random, here) for _ in range(self.samples))
        places = [place for place in drawn if place is not None]
        if not places:
            return await _wander_back(agent, pilot)
        return await walk(pilot, max(places, key=lambda place: dist(place, here)), 2.0)


class TakeCover(TreeTask):
    """Runs to the place that a query picks, given the place `threat`."""

    threat: Annotated[str, KeyOf("actor", "vector")]
    query: Query | None = None
    """By default: of `samples` places within `radius`, a near one, hidden and not toward it."""
    radius: Metres = 14.0
    samples: _Samples = 8
    escape_input: Tag | None = None
    """Tapped as it sets off, such as a dash."""

    @field_validator("query")
    @classmethod
    def _names_only_the_threat(cls, query: Query | None) -> Query | None:
        if query is not None and (others := [name for name in query.places if name != "threat"]):
            raise ValueError(f"this query may name only the place 'threat', not {others[0]!r}")
        return query

    @cached_property
    def _query(self) -> Query:
        return self.query or Query(
            generator=NavMeshPoints(count=self.samples, radius=self.radius),
            tests=(
                Hidden(to="threat", weight=3.0),
                Distance(to="threat", weight=2.0),
                Distance(min=2.0, weight=-1.0),
            ),
        )

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(Pilot)
        threat = place_of(pilot, agent.blackboard[self.threat])
        if pilot.pawn is None or threat is None:
            return False
        situation = Situation.of(pilot.scene, pilot.pawn.position, {"threat": threat})
        situation.actor = agent.actor
        if (place := self._query.run(situation).point) is None:
            return False
        if (escape := self.escape_input) is None:
            return await walk(pilot, place, 1.0)
        with agent.clock.call_later(0.2, lambda: pilot.tap(escape)):
            return await walk(pilot, place, 1.0)


async def _wander_back(agent: Agent, pilot: Pilot) -> bool:
    """Off the navmesh, as on top of a crate, any direction leads back to it."""
    pilot.navigator.drift(agent.random.uniform(-1, 1), agent.random.uniform(-1, 1))
    try:
        await agent.wait(0.5)
    finally:
        pilot.navigator.stop()
    return False
