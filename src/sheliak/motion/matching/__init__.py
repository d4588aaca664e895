"""Motion matching: a character moves by playing whichever frame best fits where it is going.

`build_database` turns clips that travel into a `Database`, with a row of features for each frame.
Someone else moves a capsule. A `Matcher` follows it, once a frame: it predicts the trajectory,
searches now and then, blends each jump away and keeps planted feet still.

Units are metres, seconds and degrees. Z is up and yaw 0 faces +Y. Root space has its origin on the
ground under the hips, with +Y the facing and +X to the right. Pairs are left, then right.
"""

from typing import TYPE_CHECKING

from ...core.lazy import lazy_exports

if TYPE_CHECKING:
    from .build import build_database
    from .database import ClipRange, Database
    from .files import cached_database, load_database
    from .index import SearchIndex
    from .matcher import Matcher, Matchers
    from .measures import foot_slide
    from .settings import MatchSettings, Tuning
    from .steering import Steering, predict_trajectory

__getattr__ = lazy_exports(
    __name__,
    {
        "ClipRange": ".database",
        "Database": ".database",
        "MatchSettings": ".settings",
        "Matcher": ".matcher",
        "Matchers": ".matcher",
        "SearchIndex": ".index",
        "Steering": ".steering",
        "Tuning": ".settings",
        "build_database": ".build",
        "cached_database": ".files",
        "foot_slide": ".measures",
        "load_database": ".files",
        "predict_trajectory": ".steering",
    },
)

__all__ = [
    "ClipRange",
    "Database",
    "MatchSettings",
    "Matcher",
    "Matchers",
    "SearchIndex",
    "Steering",
    "Tuning",
    "build_database",
    "cached_database",
    "foot_slide",
    "load_database",
    "predict_trajectory",
]
