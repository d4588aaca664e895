"""The tasks that take a guard somewhere. Each keeps where it is bound in `TargetLocation`."""

from math import dist
from typing import Annotated, Literal

from pydantic import Field

from sheliak.ai import Agent, KeyOf, TreeTask
from sheliak.ai.navigation import Navigation
from sheliak.core import Triple, Vec3, direction_of
from sheliak.gameplay import Driver

from .guard import Guard

GLANCE = 0.1
"""How often a task looks at its keys: as often as the senses change them."""
_STRAYED = 0.5
"""A goal that has moved this far gets a new path."""
_FACING = 5.0

_Metres = Annotated[float, Field(gt=0, le=1000)]


def guard_of(agent: Agent) -> Guard:
    guard: Guard = agent.blackboard["SelfActor"].get(Guard)
    return guard


def head_for(agent: Agent, goal: Triple, accept: float) -> None:
    """Set out for a place, or as near as it can get to one that is, say, on a roof."""
    agent.blackboard["TargetLocation"] = goal
    driver: Driver = agent.actor.get(Driver)
    if not driver.navigator.go_to(goal, accept):
        navmesh = driver.scene.get(Navigation).navmesh
        if path := navmesh.find_path(guard_of(agent).actor.position, goal, partial=True):
            driver.navigator.go_to(path[-1], accept)


class SetSpeed(TreeTask):
    pace: Literal["walk", "run"]

    def run(self, agent: Agent) -> None:
        guard = guard_of(agent)
        agent.actor.get(Driver).speed = guard.run_speed if self.pace == "run" else guard.walk_speed


class Patrol(TreeTask):
    """Walks to the guard's next waypoint, or back to its post, and pauses there."""

    accept: _Metres = 0.4

    async def run(self, agent: Agent) -> None:
        driver, guard = agent.actor.get(Driver), guard_of(agent)
        try:
            head_for(agent, guard.destination, self.accept)
            if driver.navigator.moving:
                await driver.navigator.finished.wait()
            if guard.waypoints:
                guard.next_waypoint = (guard.next_waypoint + 1) % len(guard.waypoints)
            else:
                driver.look_at = guard.actor.position + direction_of(guard.post_yaw) * 1000.0
                while driver.off_aim > _FACING / 10:
                    await agent.wait(GLANCE)
                driver.stop()
            await agent.wait(guard.pause)
        finally:
            driver.stop()


class GoTo(TreeTask):
    """Walks to a key's place, following it as it changes, and ends up facing it."""

    place: Annotated[str, KeyOf("vector")]
    accept: _Metres = 0.8
    watch_within: _Metres = 3.0
    """This near, it looks at the place and not along its path."""

    async def run(self, agent: Agent) -> None:
        driver, board, goal = agent.actor.get(Driver), agent.blackboard, None
        try:
            while board[self.place] is not None:
                if goal is None or dist(goal, board[self.place]) > _STRAYED:
                    head_for(agent, goal := board[self.place], self.accept)
                driver.look_at = self._mark(driver, board["SelfActor"].position, goal)
                if not driver.navigator.moving and driver.off_aim < _FACING:
                    return
                await agent.wait(GLANCE)
        finally:
            driver.stop()

    def _mark(self, driver: Driver, here: Vec3, goal: Vec3) -> Vec3 | None:
        away = dist(here[:2], goal[:2])
        far = driver.navigator.moving and away > self.watch_within
        return None if far or away < _STRAYED else goal


class FindPlayer(TreeTask):
    """Goes toward the player that it sees, with its eyes on them, until it is interrupted."""

    accept: _Metres = 1.2

    async def run(self, agent: Agent) -> None:
        driver = agent.actor.get(Driver)
        try:
            while True:
                self._follow(agent, driver)
                await agent.wait(GLANCE)
        finally:
            driver.stop()

    def _follow(self, agent: Agent, driver: Driver) -> None:
        board = agent.blackboard
        goal, there = driver.navigator.goal and board["TargetLocation"], board["LastKnownPos"]
        driver.look_at = board["TargetActor"]
        if there is None or dist(board["SelfActor"].position, there) <= self.accept:
            driver.navigator.stop()
        elif goal is None or dist(goal, there) > _STRAYED:
            head_for(agent, there, self.accept)


class SizeUpPlayer(FindPlayer):
    """Goes toward the player, and succeeds after `seconds`. Viewers see the count."""

    seconds: Annotated[float, Field(ge=0, le=3600)]

    async def run(self, agent: Agent) -> None:
        driver, guard = agent.actor.get(Driver), guard_of(agent)
        guard.spotted_tick = agent.clock.tick
        guard.alert_tick = end = agent.clock.tick_at(agent.clock.now + self.seconds)
        try:
            while agent.clock.tick < end:
                self._follow(agent, driver)
                await agent.wait(min(GLANCE, (end - agent.clock.tick) * agent.clock.dt))
        finally:
            guard.spotted_tick = guard.alert_tick = None
            driver.stop()
