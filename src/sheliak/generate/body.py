"""Bodies: the mannequin's parameters, or a character's file, as an asset."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from ..content import Definition, FeatureFile
from .fields import Colour

if TYPE_CHECKING:
    from ..motion import Rig


class Body(Definition):
    asset_type = "bodies"

    frame: Literal["athlete", "brawler"] = "athlete"
    """Which mesh it has."""
    height: float = Field(default=1.8, ge=1.4, le=2.4)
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

    def build(self) -> "Rig":
        """Generate or import its skeleton, mesh and clips."""
        # Imported here, since a match with no window reads bodies but never builds one.
        if self.file is not None:
            from .imported import import_body

            return import_body(self, self.file)

        from ..motion import Rig
        from . import athlete, brawler
        from .actions import action_clips
        from .anatomy import HEIGHT, make_skeleton, make_sockets
        from .deaths import death_clips
        from .locomotion import locomotion_clips
        from .mannequin import Palette, make_mesh
        from .pieces import Paint

        size = self.height / HEIGHT
        scale = (size * self.bulk, size * self.bulk, size)
        palette = Palette(
            suit=Paint(self.suit, gloss=0.25),
            shell=Paint(self.shell, gloss=0.6),
            metal=Paint(self.metal, gloss=0.7),
            panel=Paint(self.panel, gloss=0.65, team=1.0),
            visor=Paint(self.visor, gloss=1.0),
            light=Paint(self.light, team=self.light_team, glow=1.0),
        )
        skeleton = make_skeleton(scale)
        frame = brawler if self.frame == "brawler" else athlete
        mesh = make_mesh(skeleton, frame.middle(palette), frame.right_side(palette), scale)
        return Rig(
            skeleton=skeleton,
            inverse_binds=skeleton.inverse_rest_matrices(),
            mesh=mesh,
            clips=locomotion_clips(skeleton) | action_clips(skeleton) | death_clips(skeleton, mesh),
            sockets=make_sockets(scale),
            girth=self.bulk * frame.GIRTH,
        )
