"""Plays one humanoid's motion on another.

`map_humanoid` finds the standard humanoid's 21 joints in a skeleton. A `Stance` relates them to
the standard pose, which faces +Y with its limbs hanging, so any two skeletons meet there whatever
their rest poses. `retarget` carries a clip across. Units are metres and seconds, with Z up.
"""

from typing import TYPE_CHECKING

from ...core.lazy import lazy_exports

if TYPE_CHECKING:
    from .mapping import map_humanoid
    from .stance import Stance
    from .transfer import retarget

__getattr__ = lazy_exports(
    __name__, {"Stance": ".stance", "map_humanoid": ".mapping", "retarget": ".transfer"}
)

__all__ = ["Stance", "map_humanoid", "retarget"]
