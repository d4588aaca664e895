"""Says how good a motion database is, as one HTML page that needs no network and runs no script.

`coverage` finds what movement the frames have and lack. `route` steers a character over them and
measures the result. `plots` draws, and `page` puts it together. Speeds are in metres a second and
turns in degrees a second, positive to the left.
"""

from typing import TYPE_CHECKING

from ...core.lazy import lazy_exports

if TYPE_CHECKING:
    from .coverage import find_gaps
    from .page import write_report

__getattr__ = lazy_exports(__name__, {"find_gaps": ".coverage", "write_report": ".page"})

__all__ = ["find_gaps", "write_report"]
