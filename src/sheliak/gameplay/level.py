"""Readies a map for play: the slow jobs that run while loading, and the systems that use them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from sheliak import physics
from sheliak.ai import Perception, navigation
from sheliak.core import HandleGroup, Scene

from .experience import Experience
from .maps import Platform

COLLISION = "Building the level's collision"
NAVMESH = "Baking the navmesh"


def level_jobs(
    experience: Experience, *, authority: bool
) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The first use of physics or navigation on a machine also compiles their kernels."""
    if not experience.physics:
        return
    mesh = cache(experience.map.collision_mesh)
    yield COLLISION, lambda: physics.CollisionMesh(mesh())
    if authority and (bots := experience.bots) is not None and bots.navmesh:
        yield NAVMESH, lambda: navigation.bake_navmesh(mesh(), bots.agent)


def open_level(scene: Scene, experience: Experience, prepared: Mapping[str, Any]) -> HandleGroup:
    """Start the systems that serve a map."""
    with HandleGroup() as systems:
        if COLLISION in prepared:
            level = experience.map
            world = systems.add(physics.Physics(scene, prepared[COLLISION], level.kill_height))
            for platform in level.all_platforms():
                systems.add(world.add_platform(platform.collision_mesh(), path_of(platform)))
        if NAVMESH in prepared:
            systems.add(navigation.Navigation(scene, prepared[NAVMESH]))
        if scene.authority:
            Perception.of(scene)
        return systems.move()


def path_of(platform: Platform) -> physics.PlatformPath:
    return physics.PlatformPath(
        waypoints=platform.waypoints, speed=platform.speed, pause=platform.pause
    )
