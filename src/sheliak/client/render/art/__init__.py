"""What a window draws of a map, as arrays. It needs no window, so any thread may build it.

Brushes become flat patches; each face gets a piece of a light map; rays fill that with sky light,
bounced sun and glow. The sun itself is left to shadow maps. Bakes are cached by their inputs.
"""

from .map_art import VERTEX_COLUMNS, Batch, MapArt, build_map_art

__all__ = ["VERTEX_COLUMNS", "Batch", "MapArt", "build_map_art"]
