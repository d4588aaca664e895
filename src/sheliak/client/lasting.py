"""What shows on an actor for as long as a cue lasts: a prop, or a visual again and again."""

from collections.abc import Callable
from dataclasses import dataclass

from sheliak.core import Cue, Triple
from sheliak.gameplay.presentation import CueHandler
from sheliak.match import Replica

from .assets import Assets
from .render import Stage
from .render.ornament import Ornament


@dataclass
class _Shown:
    handler: CueHandler
    cue: Cue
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
        self._shown: list[_Shown] = []
        self._listening = replica.presentation.played.connect(self._begin)

    def close(self) -> None:
        self._listening.close()
        for shown in tuple(self._shown):
            self._end(shown)

    def update(self, dt: float, blend: float) -> None:
        replica = self._replica
        for shown in tuple(self._shown):
            handler, actor = shown.handler, replica.scene.actors.get(shown.cue.actor or 0)
            if actor is None or shown.cue not in replica.scene.cues.lasting:
                self._end(shown)
                continue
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

    def _begin(self, played: tuple[CueHandler, Cue]) -> None:
        handler, cue = played
        if handler.only_mine and not self._replica.owns(cue.actor):
            return
        if handler.prop is not None:
            prop = self._stage.add_ornament(self._assets.prop(handler.prop.id).mesh)
            self._shown.append(_Shown(handler, cue, prop))
        elif handler.every is not None:
            self._shown.append(_Shown(handler, cue, None))

    def _end(self, shown: _Shown) -> None:
        self._shown = [other for other in self._shown if other is not shown]
        if shown.prop is not None:
            shown.prop.close()
