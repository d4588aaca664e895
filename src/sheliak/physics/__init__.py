"""Collision, movement and traces.

A `CollisionMesh` is a level's triangles in a grid; scenes may share one. A scene's `Physics` steps
every `Movement` in one compiled call a tick, writes each actor's position, and answers traces.
A pawn is an upright capsule whose moves are swept, so no speed takes it through a triangle. Its
step is one function from state and input to state, which a replica can run ahead and run again.
Platforms are pure functions of time. Ragdolls, in `ragdoll`, are for show and touch none of this.

Units are metres, seconds and degrees. Only `CollisionMesh` and `Physics` load Numba.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .blockers import Blocker
    from .collision_mesh import CollisionMesh
    from .movement import MoveInput, Movement
    from .platforms import MovingPlatform, Platform, PlatformPath
    from .system import Physics

__all__ = [
    "Blocker",
    "CollisionMesh",
    "MoveInput",
    "Movement",
    "MovingPlatform",
    "Physics",
    "Platform",
    "PlatformPath",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Blocker": ".blockers",
        "CollisionMesh": ".collision_mesh",
        "MoveInput": ".movement",
        "Movement": ".movement",
        "MovingPlatform": ".platforms",
        "Physics": ".system",
        "Platform": ".platforms",
        "PlatformPath": ".platforms",
    },
)
