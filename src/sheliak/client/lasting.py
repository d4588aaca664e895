"""What shows on an actor for as long as a cue lasts: a prop, or a visual again and again."""

from collections.abc import Callable
from dataclasses import dataclass

from sheliak.core import Triple
from sheliak.match import Replica

from .assets import Assets
from .render import Stage
from .render.ornament import Ornament


@dataclass
class _Shown:
    prop: Ornament | None
    age: float = 0.0
    since_visual: float = 0.0


class LastingCues:
    def __init__(
        self,
        replica: Replica,
        stage: Stage,
        assets: Assets,
        colour_of: Callable[[int | None], Triple],
    ) -> None:
        self._replica, self._stage, self._assets = replica, stage, assets
        self._colour_of = colour_of
        self._shown: dict[tuple[int, int], _Shown] = {}
        """By the identity of the handler, and the actor's id."""

    def close(self) -> None:
        self._keep({})

    def update(self, dt: float, blend: float) -> None:
        replica, kept = self._replica, {}
        for handler, cue in replica.presentation.lasting:
            actor = replica.scene.actors.get(cue.actor or 0)
            if actor is None or (handler.only_mine and not replica.owns(actor.id)):
                continue
            if (key := (id(handler), actor.id)) in kept:
                continue
            if (shown := self._shown.get(key)) is None:
                mesh = None if handler.prop is None else self._assets.prop(handler.prop.id).mesh
                shown = _Shown(None if mesh is None else self._stage.add_ornament(mesh))
            kept[key] = shown
            (position, yaw), colour = replica.pose(actor, blend), self._colour_of(actor.team)
            shown.age += dt
            shown.since_visual += dt
            if shown.prop is not None:
                shown.prop.place(position, yaw + handler.spin * shown.age, 0.0, 1.0)
                shown.prop.set_team_colour(colour)
            if handler.visual and handler.every and shown.since_visual >= handler.every:
                shown.since_visual %= handler.every
                visual = replica.game.library.get(handler.visual)
                self._stage.play(visual, position, None, None, colour)
        self._keep(kept)

    def _keep(self, kept: dict[tuple[int, int], _Shown]) -> None:
        for key, shown in self._shown.items():
            if key not in kept and shown.prop is not None:
                shown.prop.close()
        self._shown = kept
