"""Readies a map for play: the slow jobs that run while loading, and the systems that use them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from importlib import import_module
from typing import Any

from sheliak import physics
from sheliak.ai import Perception, navigation
from sheliak.content.staging import Metered
from sheliak.core import HandleGroup, Scene
from sheliak.core.compiling import uncompiled_modules

from .experience import Experience
from .maps import Platform

COLLISION = "Building the level's collision"
NAVMESH = "Baking the navmesh"


class LevelPlatforms(HandleGroup):
    """The map's own moving platforms, as the scene's physics holds them."""


def level_jobs(
    experience: Experience, *, authority: bool
) -> Iterator[tuple[str, Callable[[], Any]]]:
    if not experience.physics:
        return
    bots = experience.bots if authority and experience.bots and experience.bots.navmesh else None
    modules = uncompiled_modules("physics") + (uncompiled_modules("ai.navigation") if bots else [])
    for number, module in enumerate(modules, 1):
        label = f"Compiling for this machine, which happens once ({number} of {len(modules)})"
        yield label, partial(import_module, module)
    mesh = cache(experience.map.collision_mesh)
    yield COLLISION, lambda: physics.CollisionMesh(mesh())
    if authority and experience.pawn_data and experience.map.chooses_starts:
        yield "Choosing starts", Metered(experience.map.all_starts)
    if bots is not None:
        yield NAVMESH, Metered(lambda report: navigation.bake_navmesh(mesh(), bots.agent, report))


def open_level(scene: Scene, experience: Experience, prepared: Mapping[str, Any]) -> HandleGroup:
    """Start the systems that serve a map."""
    with HandleGroup() as systems:
        if COLLISION in prepared:
            level = experience.map
            world = systems.add(physics.Physics(scene, prepared[COLLISION], level.kill_height))
            platforms = systems.add(LevelPlatforms())
            systems.add(scene.provide(LevelPlatforms, platforms))
            for platform in level.all_platforms():
                platforms.add(world.add_platform(platform.collision_mesh(), path_of(platform)))
        if NAVMESH in prepared:
            systems.add(navigation.Navigation(scene, prepared[NAVMESH]))
        if scene.authority:
            Perception.of(scene)
        return systems.move()


def path_of(platform: Platform) -> physics.PlatformPath:
    return physics.PlatformPath(
        waypoints=platform.waypoints, speed=platform.speed, pause=platform.pause
    )
