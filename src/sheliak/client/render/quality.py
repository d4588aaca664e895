"""What is spent on a picture."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Quality:
    name: str
    still_shadow_size: int
    moving_shadow_size: int
    moving_shadow_metres: float
    """How wide a patch of ground, ahead of the camera, has shadows of moving things."""
    flashes: int
    """How many effects can light their surroundings at once."""
    most_pixels: int | None
    """A larger view is drawn at this size, then stretched."""
    detail_metres: float | None = None
    """Bodies farther than this are drawn roughly."""
    samples: int = 0
    anisotropy: int = 1
    centroid: bool = False
    """Keeps anti-aliased edges from reading a neighbouring face's light."""


QUALITIES = {
    "high": Quality("high", 4096, 2048, 44.0, 4, None, samples=4, anisotropy=8, centroid=True),
    "low": Quality("low", 2048, 512, 20.0, 1, 960 * 540, detail_metres=11.0),
}


def quality_for(name: str, software: bool) -> Quality:
    # Mesa's software renderer can spend minutes filtering one frame anisotropically, and
    # its centroids outline every triangle.
    return replace(QUALITIES[name], anisotropy=1, centroid=False) if software else QUALITIES[name]
