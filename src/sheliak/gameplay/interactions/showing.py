"""What a viewer needs to draw one member's part, on the match's clock."""

from typing import NamedTuple

from sheliak.motion.scalar import smoothstep


class Showing(NamedTuple):
    interaction: str
    take: str
    role: str
    origin: float
    """When the take's first frame would have shown."""
    entered: float
    ended: float | None = None
    released: float | None = None
    """When it began to blend out: as it ended, unless its role stays."""
    cut: bool = False
    """It ended early, so the take runs on through the blend-out."""

    def time(self, now: float) -> float:
        return (now if self.ended is None or self.cut else min(now, self.ended)) - self.origin

    def weight(self, now: float, blend_in: float, blend_out: float) -> float:
        released = now if self.released is None else min(now, self.released)
        rise = smoothstep((released - self.entered) / max(blend_in, 1e-6))
        return rise * (1.0 - smoothstep((now - released) / max(blend_out, 1e-6)))
