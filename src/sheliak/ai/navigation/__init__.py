"""Where pawns can walk, and how they get there.

`bake_navmesh` turns a level's triangles into a `NavMesh`: convex polygons that cover every place
where an agent's centre may be. A mesh never changes, so scenes share it. Each scene has one
`Navigation`, which at the end of a tick reads its actors' positions and gives every `Navigator` a
direction to walk in, clear of walls and of each `NavObstacle`. It moves nothing: a controller
turns that direction into the next command. Units are metres, seconds and degrees.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

from .agent_size import AgentSize
from .components import Navigator, NavObstacle

if TYPE_CHECKING:
    from .bake import bake_navmesh
    from .navmesh import NavMesh
    from .system import Navigation

__all__ = ["AgentSize", "NavMesh", "NavObstacle", "Navigation", "Navigator", "bake_navmesh"]

__getattr__ = lazy_exports(
    __name__, {"bake_navmesh": ".bake", "NavMesh": ".navmesh", "Navigation": ".system"}
)
