"""Animation styles: how a body carries itself, over whatever clips it has."""

from pydantic import Field

from ..content import Definition


class AnimationStyle(Definition):
    """With nothing set, the clips play as they are. No style changes when the feet land."""

    asset_type = "animation_styles"

    stance: float = Field(default=0.0, ge=-0.05, le=0.2)
    """Metres that each foot stands further out."""
    toe_out: float = Field(default=0.0, ge=-15, le=30)
    lift: float = Field(default=1.0, ge=0.2, le=2)
    """Scales how high a running foot rises."""
    sink: float = Field(default=0.0, ge=0, le=0.2)
    """Metres that the hips ride lower."""
    stomp: float = Field(default=0.0, ge=0, le=0.1)
    """Metres that they drop on to each step."""
    sway: float = Field(default=0.0, ge=0, le=0.15)
    """Metres that they shift over the planted foot."""
    roll: float = Field(default=0.0, ge=0, le=20)
    """Degrees that the shoulders tip with them."""
    hunch: float = Field(default=0.0, ge=-15, le=30)
    arms_out: float = Field(default=0.0, ge=-5, le=45)
    """Degrees that free arms hang away from the body."""
