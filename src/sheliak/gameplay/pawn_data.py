"""What actors are made from."""

from typing import ClassVar

from sheliak.abilities import AbilitySet, Relationships
from sheliak.content import Definition, Template

from .camera import CameraMode
from .input import InputConfig


class ActorTemplate(Template):
    """The components of anything but a pawn: a bot's controller, a prop in a map."""

    asset_type: ClassVar[str] = "actors"


class PawnTemplate(Template):
    """The components of a body that a controller can drive."""

    asset_type: ClassVar[str] = "pawns"

    controller: ActorTemplate | None = None
    """What drives it when it is spawned with no player."""


class PawnData(Definition):
    """All that makes one kind of playable pawn."""

    asset_type: ClassVar[str] = "pawn_data"

    template: PawnTemplate
    """The components of its body."""
    camera: CameraMode | None = None
    death_camera: CameraMode | None = None
    """In place of `camera`, once it has died."""
    input_config: InputConfig | None = None
    """Which input tag each of the player's actions means."""
    ability_sets: tuple[AbilitySet, ...] = ()
    """Granted to the player who has this pawn."""
    relationships: Relationships | None = None
    """Which of its abilities block or cancel which."""
