"""Ways of looking at a subject."""

from math import atan, cos, degrees, radians, sin
from typing import Annotated

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Curve, Vec3, angles_of, direction_of

from .views import Subject, View

Metres = Annotated[float, Field(ge=-1e6, le=1e6)]
Length = Annotated[float, Field(ge=0, le=1e6)]
Point = tuple[Metres, Metres, Metres]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Yaw = Annotated[float, Field(ge=-3600, le=3600)]
Pitch = Annotated[float, Field(ge=-90, le=90)]


class CameraMode(Definition):
    """By itself, the view from the pawn's eyes. A subclass overrides `view`."""

    asset_type = "cameras"

    field_of_view: Annotated[float, Field(ge=1, le=170)] = 80.0
    blend_time: Seconds = 0.5
    """How long it takes to come in."""
    blend_exponent: Annotated[float, Field(gt=0, le=100)] = 4.0
    pivot_height: Metres = 1.65
    crouched_pivot_height: Metres = 1.05
    crouch_time: Seconds = 0.2
    """How long the pivot takes to sink or rise."""
    step_time: Seconds = 0.0
    """How far the pivot lags behind changes of height, which smooths stairs."""
    collides: bool = True
    """Whether the level pushes it toward the anchor."""
    anchor_height: Metres = 1.45
    """The centre of the top of the pawn's capsule: a point that no wall comes near."""
    crouched_anchor_height: Metres = 0.85
    recover_time: Seconds = 0.2
    """How slowly it eases back out, once a wall is gone."""

    def weight(self, time: float) -> float:
        """Its share of the view, `time` after it came to the top."""
        if time >= self.blend_time:
            return 1.0
        return 1.0 - float((1.0 - time / self.blend_time) ** self.blend_exponent)

    def pivot(self, subject: Subject) -> Vec3:
        """The point that the view turns about."""
        return _above(subject, self.pivot_height, self.crouched_pivot_height)

    def anchor(self, subject: Subject) -> Vec3:
        """The point that the camera keeps a clear line to."""
        return _above(subject, self.anchor_height, self.crouched_anchor_height)

    def view(self, subject: Subject, time: float) -> View:
        """The view that it wants, `time` after it came to the top, walls aside."""
        return View(self.pivot(subject), subject.yaw, subject.pitch, self.field_of_view)


def _above(subject: Subject, standing: float, crouched: float) -> Vec3:
    x, y, z = subject.position
    return Vec3(x, y, z + standing + (crouched - standing) * subject.crouched)


class ThirdPerson(CameraMode):
    """Over the shoulder, looking where the player does."""

    pivot_height: Metres = 1.55
    step_time: Seconds = 0.07
    offset: tuple[Curve, Curve, Curve] = (Curve(0.6), Curve(-3.0), Curve(0.2))
    """Right, forward and up from the pivot, turning with the view: numbers, or curves by pitch."""

    def view(self, subject: Subject, time: float) -> View:
        yaw, pitch = subject.yaw, subject.pitch
        right, forward, up = self.offset
        aside, ahead, above, (x, y, z) = (
            right(pitch),
            forward(pitch),
            up(pitch),
            self.pivot(subject),
        )
        c, s = cos(radians(pitch)), sin(radians(pitch))
        level, z = ahead * c - above * s, z + ahead * s + above * c
        c, s = cos(radians(yaw)), sin(radians(yaw))
        position = Vec3(x + aside * c - level * s, y + aside * s + level * c, z)
        return View(position, yaw, pitch, self.field_of_view)


class Fixed(CameraMode):
    """Stays in one place."""

    collides: bool = False
    position: Point
    yaw: Yaw = 0.0
    pitch: Pitch = 0.0
    look_at: Point | None = None
    """A point to face, in place of `yaw` and `pitch`."""
    keep_in_view: Annotated[tuple[Point, ...], Field(max_length=32)] = ()
    """The field of view widens until these points show, whatever the picture's shape."""

    def view(self, subject: Subject, time: float) -> View:
        position, yaw, pitch = Vec3(*self.position), self.yaw, self.pitch
        if self.look_at is not None:
            yaw, pitch = angles_of(Vec3(*self.look_at) - position)
        field_of_view = self.field_of_view
        ahead, right = direction_of(yaw, pitch), direction_of(yaw - 90.0)
        up = direction_of(yaw, pitch + 90.0)
        for point in self.keep_in_view:
            line = Vec3(*point) - position
            across = max(abs(line.dot(right)), abs(line.dot(up)) * subject.aspect)
            needed = 2.0 * degrees(atan(across / max(line.dot(ahead), 1e-6)))
            field_of_view = max(field_of_view, min(needed, 170.0))
        return View(position, yaw, pitch, field_of_view)


class Orbit(CameraMode):
    """Circles the subject, or a fixed centre."""

    distance: Length = 4.0
    pitch: Pitch = -20.0
    yaw: Yaw | None = None
    """Where it starts; if left out, where the player looks."""
    degrees_per_second: Yaw = 15.0
    centre: Point | None = None

    def pivot(self, subject: Subject) -> Vec3:
        return super().pivot(subject) if self.centre is None else Vec3(*self.centre)

    def anchor(self, subject: Subject) -> Vec3:
        return super().anchor(subject) if self.centre is None else Vec3(*self.centre)

    def view(self, subject: Subject, time: float) -> View:
        yaw = (subject.yaw if self.yaw is None else self.yaw) + self.degrees_per_second * time
        position = self.pivot(subject) - direction_of(yaw, self.pitch) * self.distance
        return View(position, yaw, self.pitch, self.field_of_view)


class TopDown(CameraMode):
    """Follows from above, at a fixed angle."""

    collides: bool = False
    pivot_height: Metres = 1.0
    crouched_pivot_height: Metres = 1.0
    step_time: Seconds = 0.15
    distance: Length = 15.0
    pitch: Pitch = -60.0
    yaw: Yaw = 0.0

    def view(self, subject: Subject, time: float) -> View:
        position = self.pivot(subject) - direction_of(self.yaw, self.pitch) * self.distance
        return View(position, self.yaw, self.pitch, self.field_of_view)
