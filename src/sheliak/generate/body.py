"""Bodies: the mannequin's parameters, or a character's file, as an asset."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from ..content import Definition, FeatureFile
from ..core import did_you_mean
from ..motion.anatomy import JOINTS, LIMB_JOINTS, tail_joints
from .fields import Colour
from .outfit import Animal, BodyPart, Marking, Tail
from .pieces import Paint
from .prop import MAX_PARTS, PropPaint, check_paints

if TYPE_CHECKING:
    from ..motion import Rig


class Body(Definition):
    """A character's shape and colours, from which its mesh is made."""

    asset_type = "bodies"

    frame: Literal["athlete", "brawler", "animal"] = "athlete"
    """Which mesh it has."""
    height: float = Field(default=1.8, ge=1.4, le=3.2)
    bulk: float = Field(default=1.0, ge=0.8, le=1.3)
    """Scales its width and depth."""
    suit: Colour = (0.13, 0.14, 0.17)
    shell: Colour = (0.88, 0.89, 0.9)
    metal: Colour = (0.34, 0.36, 0.41)
    visor: Colour = (0.04, 0.05, 0.07)
    panel: Colour = (1.0, 1.0, 1.0)
    """Multiplied by the team's colour."""
    light: Colour = (1.0, 1.0, 1.0)
    light_team: float = Field(default=0.75, ge=0, le=1)
    """How much of the team's colour the lights take."""
    fur: Colour = (0.8, 0.66, 0.46)

    animal: Animal = Animal()
    paints: dict[str, PropPaint] = Field(default={}, max_length=MAX_PARTS)
    """Each colour above is a paint too."""
    parts: dict[str, BodyPart] = Field(default={}, max_length=MAX_PARTS)
    """Named, so that a body that extends this one can change them."""
    markings: dict[str, Marking] = Field(default={}, max_length=MAX_PARTS)
    tail: Tail | None = None

    file: FeatureFile | None = None
    """A skinned humanoid, in place of the mannequin. Of the fields above, only `height` applies."""
    units: Literal["m", "dm", "cm", "mm", "inch"] | None = None
    """Given without a `height`, the body keeps the size that it has in the file."""
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None
    joints: dict[str, str] = Field(default={}, max_length=21)
    """The file's names for standard joints that are not recognised."""
    hide: tuple[str, ...] = Field(default=(), max_length=256)
    """Meshes to leave out."""
    carry: tuple[str, ...] = Field(default=(), max_length=256)
    """Of the meshes in its hands, those to draw while it holds no weapon."""
    team_tint: float | None = Field(default=None, ge=0, le=1)
    """How much of the team's colour the file's own colours take.

    By default a little, but with no texture its largest plain part takes all of it.
    """

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        if self.frame != "animal" and (self.markings or self.animal != Animal()):
            raise ValueError("`animal` and `markings` need frame = 'animal'")
        paints, build = self.palette(), self.animal
        check_paints((build.shirt, build.trousers, build.nails), paints, "animal: ")
        joints = [*JOINTS, *LIMB_JOINTS, *tail_joints(self.tail.path if self.tail else ())]
        for name, part in self.parts.items():
            check_paints((part.paint, *part.bands), paints, f"parts.{name}: ")
            if part.joint not in joints:
                hint = did_you_mean(part.joint, joints)
                raise ValueError(f"parts.{name}: there is no joint {part.joint!r}{hint}")
        for name, marking in self.markings.items():
            check_paints((marking.paint,), paints, f"markings.{name}: ")
        check_paints(self.tail.bands if self.tail else (), paints, "tail: ")
        return self

    def palette(self) -> dict[str, Paint]:
        """All its paints, by name."""
        return {
            "suit": Paint(self.suit, gloss=0.05 if self.frame == "animal" else 0.25),
            "shell": Paint(self.shell, gloss=0.6),
            "metal": Paint(self.metal, gloss=0.7),
            "panel": Paint(self.panel, gloss=0.65, team=1.0),
            "visor": Paint(self.visor, gloss=1.0),
            "light": Paint(self.light, team=self.light_team, glow=1.0),
            "fur": Paint(self.fur, gloss=0.05),
        } | {name: paint.mixed() for name, paint in self.paints.items()}

    def build(self) -> "Rig":
        """Generate or import its skeleton, mesh and clips."""
        # Imported here, since a match with no window reads bodies but never builds one.
        if self.file is not None:
            from .imported import import_body

            return import_body(self, self.file)

        from .assembly import assemble

        return assemble(self)
