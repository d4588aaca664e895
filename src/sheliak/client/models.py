"""One actor with a `Model`, as the window shows it."""

from math import dist, sin, tau

from sheliak.core import Triple, Vec3, angles_of
from sheliak.gameplay import Model

from .assets import Assets
from .render import Stage
from .render.ornament import Ornament

_BOB_RATE = 0.45 * tau
_PULSE_RATE = 2 * tau
_GROW_SECONDS = 0.15


class ModelView:
    """One that stands still touches the stage only when something about it changes."""

    def __init__(self, model: Model, stage: Stage, assets: Assets) -> None:
        self._model, self._stage, self._assets = model, stage, assets
        self._prop: Ornament | None = None
        self._base: Ornament | None = None
        if model.base is not None:
            self._base = stage.add_ornament(assets.prop(model.base.id).mesh)
        self.moving = True
        """Whether it needs `follow` again before the next tick."""
        self.lively = True
        """Whether it needs `animate`."""
        self._prop_id = ""
        self._last: object = None
        self._position = model.actor.position
        self._yaw = self._travelled = 0.0
        self._pitch = 0.0
        self._age = 0.0
        self._grown = 1.0

    def close(self) -> None:
        for part in (self._prop, self._base):
            if part is not None:
                part.close()

    def follow(self, position: Vec3, yaw: float, team_colour: Triple) -> None:
        model = self._model
        prop_id = model.shown_prop or (model.prop.id if model.prop else "")
        colour = model.tint or model.colour or team_colour
        state = (prop_id if model.visible else "", position, yaw, colour)
        if state == self._last:
            self.moving = position != model.actor.position or yaw != model.actor.yaw
            return
        self._show(state[0])
        self._last, self.moving, self.lively = state, True, True
        self._travelled += (step := dist(position, self._position))
        if model.points and step > 1e-4:
            self._pitch = angles_of(position - self._position)[1]
        self._position, self._yaw = position, yaw
        if self._base is not None:
            self._base.place(position, yaw)
        for part in (self._prop, self._base):
            if part is not None:
                part.set_team_colour(colour)

    def animate(self, dt: float) -> None:
        model = self._model
        age = self._age = self._age + dt
        if self._grown < 1.0:
            self._grown = min(1.0, self._grown + dt / _GROW_SECONDS)
        elif not (model.spin or model.bob or model.pulse):
            self.lively = False
        if self._prop is not None:
            (x, y, z), (right, ahead, up) = self._position, model.offset
            swell = 1.0 + model.pulse * sin(age * _PULSE_RATE)
            self._prop.place(
                (x + right, y + ahead, z + up + model.bob * sin(age * _BOB_RATE)),
                self._yaw + model.spin * age,
                self._pitch - model.tumble * self._travelled,
                max(model.scale * swell * self._grown, 1e-3),
            )

    def _show(self, prop_id: str) -> None:
        if prop_id == self._prop_id:
            return
        if self._prop is not None:
            self._prop.close()
        mesh = self._assets.prop(prop_id).mesh if prop_id else None
        self._prop = None if mesh is None else self._stage.add_ornament(mesh)
        # What comes back grows into place; what was there from the first frame does not.
        self._prop_id, self._grown = prop_id, 1.0 if self._last is None else 0.0
