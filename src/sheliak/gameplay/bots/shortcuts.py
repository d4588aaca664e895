"""Launch pads as short cuts. The navmesh knows nothing of them."""

from math import dist, inf
from typing import Annotated

from pydantic import Field

from sheliak.ai import Agent, KeyOf, TreeTask, navigation
from sheliak.core import Triple, first_of

from ..combat import LaunchPad
from .pilot import Pilot
from .travel import place_of

_GLANCE = 0.1
_RUN_UP = 2.2
"""From this near it runs straight on, since a pad may be a `NavObstacle` to those who pass."""
_RUN_UP_GLANCES = 8
_LEEWAY = 2.0


class TakeLaunchPad(TreeTask):
    """Rides a launch pad, if a near one shortens the way to a key's place. Otherwise it fails."""

    goal: Annotated[str, KeyOf("actor", "vector")]
    within: Annotated[float, Field(gt=0, le=10_000)] = 20.0

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(Pilot)
        goal = place_of(pilot, agent.blackboard[self.goal])
        pad = self._best_pad(pilot, pilot.pawn.position, goal) if goal and pilot.pawn else None
        navigator, pawn = pilot.navigator, pilot.pawn
        if pad is None or pawn is None or not navigator.go_to(pad.actor.position, _RUN_UP):
            return False
        try:
            while navigator.moving and not pilot.flying:
                await first_of(navigator.finished.wait(), agent.wait(2 * _GLANCE))
            navigator.stop()
            for _ in range(_RUN_UP_GLANCES):
                line = pad.actor.position - pawn.position
                if pilot.flying or line.length > 2 * _RUN_UP:
                    break
                pilot.charge = line.unit()[:2]
                await agent.wait(_GLANCE)
        finally:
            pilot.charge = None
            navigator.stop()
        if not pilot.flying:
            return False
        while pilot.flying:
            await agent.wait(_GLANCE)
        return True

    def _best_pad(self, pilot: Pilot, here: Triple, goal: Triple) -> LaunchPad | None:
        navmesh = pilot.scene.get(navigation.Navigation).navmesh

        def walked(start: Triple, end: Triple) -> float:
            path = navmesh.find_path(start, end)
            return inf if path is None else sum(map(dist, path, path[1:]))

        pads = [
            pad
            for actor in pilot.scene.actors.values()
            if (pad := actor.find(LaunchPad)) and dist(actor.position, here) <= self.within
        ]
        best, shortest = None, walked(here, goal) if pads else 0.0
        for pad in pads:
            # No walk is shorter than a straight line, less what its ends move to reach the mesh.
            if dist(here, pad.actor.position) + dist(pad.landing, goal) - _LEEWAY >= shortest:
                continue
            if (trip := walked(here, pad.actor.position) + walked(pad.landing, goal)) < shortest:
                best, shortest = pad, trip
        return best
