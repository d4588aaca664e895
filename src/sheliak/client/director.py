"""Chooses what the camera looks at, and through which mode."""

from math import sin

from sheliak.core import Handle, Tracer, Vec3
from sheliak.gameplay import Hero, PawnExtension
from sheliak.gameplay.camera import CameraMode, CameraStack, Subject, ThirdPerson, View
from sheliak.gameplay.health import is_alive
from sheliak.match import Replica
from sheliak.physics import Movement

_SWAY_DEGREES = 1.2
_SWAY_RATE = 0.25


class Director:
    """Follows the viewer's pawn, then its body. With neither, it shows one of the map's views."""

    def __init__(self, replica: Replica, view_name: str | None = None) -> None:
        self.aspect = 16 / 9
        """The picture's width over its height."""
        self._replica = replica
        self._stack = CameraStack(replica.scene.find(Tracer))
        self._view_name = view_name
        self._default: CameraMode | None = None
        self._override: CameraMode | None = None
        self._override_handle = Handle()
        self._subject: Subject | None = None
        self._pawn_id: int | None = None
        self._time = 0.0

    @property
    def too_close(self) -> bool:
        return self._subject is not None and self._stack.too_close

    @property
    def steering(self) -> bool:
        """Whether the viewer's own devices turn the pawn right now."""
        player = self._replica.player
        local = player is not None and player.controller is not None and player.controller.local
        return local and is_alive(self._replica.pawn)

    def update(self, dt: float, position: Vec3 | None) -> View:
        """`position` is where the viewer's pawn is drawn."""
        self._time += dt
        if self._view_name is None and position is not None:
            self._follow(position)
        if self._subject is None:
            return self._map_view()
        return self._stack.update(dt, self._subject)

    def _follow(self, position: Vec3) -> None:
        replica, pawn = self._replica, self._replica.pawn
        if pawn is None:
            return
        data, hero, movement = pawn.get(PawnExtension).data, pawn.find(Hero), pawn.find(Movement)
        if self.steering:
            yaw, pitch = replica.input.yaw, replica.input.pitch
        else:
            yaw, pitch = pawn.yaw, hero.pitch if hero else 0.0
        crouched = movement is not None and movement.crouched
        self._subject = Subject(position, yaw, pitch, crouched, self.aspect)
        usual = (data and data.camera) or self._default or ThirdPerson()
        default = usual if is_alive(pawn) else (data and data.death_camera) or usual
        if default is not self._default:
            self._default = default
            self._stack.set_default(default)
        override = hero.camera_override if hero else None
        if override is not self._override:
            self._override_handle.close()
            self._override = override
            self._override_handle = Handle() if override is None else self._stack.push(override)
        if pawn.id != self._pawn_id:
            self._pawn_id = pawn.id
            self._stack.cut()

    def _map_view(self) -> View:
        views = self._replica.game.experience.map.views
        view = views.get(self._view_name or "menu") or next(iter(views.values()), None)
        if view is None:
            return View(Vec3(0.0, -30.0, 25.0), 0.0, -40.0, 80.0)
        sway = _SWAY_DEGREES * sin(self._time * _SWAY_RATE)
        return View(Vec3(*view.position), view.yaw + sway, view.pitch, view.fov)
