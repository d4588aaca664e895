"""Maps: levels written as data.

A `Map` is brushes (simple solids with materials), starts, platforms and a sky. A match takes only
its collision mesh; a window builds what it draws from the same brushes. Units are metres, seconds
and degrees. A map never changes once loaded.
"""

from .brushes import Brush
from .map import Map, Symmetry
from .materials import CLIP, Band, Material, Planet, Sky
from .placements import PlacedActor, Platform, Start, View
from .points import MapPoint

__all__ = [
    "CLIP",
    "Band",
    "Brush",
    "Map",
    "MapPoint",
    "Material",
    "PlacedActor",
    "Planet",
    "Platform",
    "Sky",
    "Start",
    "Symmetry",
    "View",
]
