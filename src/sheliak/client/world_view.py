"""Draws and sounds one replica: its level, its figures and its cues."""

from functools import cache
from typing import Any

from sheliak.core import Cue, HandleGroup, Vec3
from sheliak.gameplay import Appearance, Hero, Model
from sheliak.gameplay.camera import View
from sheliak.gameplay.level import path_of
from sheliak.gameplay.presentation import CueHandler
from sheliak.match import HudModel, Replica

from .anchors import Anchors
from .assets import Assets
from .audio import Audio
from .detail import FEW_FIGURES, Detail
from .director import Director
from .figure import Figure
from .lasting import LastingCues
from .markers import Markers
from .models import ModelView
from .render import Display, Stage

_MOST_WAITING_CUES = 256
_FADE_SECONDS = 0.15
_WIDEST_VIEW = 150.0


class WorldView:
    """`region` is the left, right, bottom and top of its share of the display.

    Of views that share a window, one is the `listener`. The others play only their own player's
    sounds, so that nothing is heard twice.
    """

    def __init__(
        self,
        display: Display,
        audio: Audio,
        replica: Replica,
        assets: Assets,
        hud: HudModel,
        view_name: str | None = None,
        *,
        region: tuple[float, float, float, float] = (0.0, 1.0, 0.0, 1.0),
        listener: bool = True,
    ) -> None:
        self.field_of_view_scale = 1.0
        self._listener = listener
        self.free_view: View | None = None
        """If set, the camera stands here and follows nobody."""
        self.view: View | None = None
        """The camera as it was last drawn."""
        self._audio, self._replica, self._assets, self._hud = audio, replica, assets, hud
        self._handles = HandleGroup()
        self._stage = self._handles.add(Stage(display, region))
        level = replica.game.experience.map
        self._stage.show_map(level, assets.art)
        self._platforms = [path_of(platform) for platform in level.all_platforms()]
        self._director = Director(replica, view_name)
        self._figures: dict[int, Figure] = {}
        self._cues: list[tuple[CueHandler, Cue]] = []
        self._models: dict[Model, ModelView] = {}
        self._surveyed: object = None
        self._markers = self._handles.add(Markers(replica, hud, self._stage))
        self._lasting = self._handles.add(LastingCues(replica, self._stage, assets, hud.colour_of))
        self._ragdolls = cache(self._open_ragdolls)
        self._handles.add(replica.presentation.played.connect(self._cues.append))
        for sound in replica.presentation.ambience.members if listener else ():
            self._handles.add(audio.loop(replica.game.library.get(sound)))

    def close(self) -> None:
        while self._figures:
            self._figures.popitem()[1].close()
        while self._models:
            self._models.popitem()[1].close()
        self._handles.close()

    def update(self, dt: float, blend: float) -> None:
        """Draw the replica `blend` of the way from its last tick but one to its last."""
        replica, clock = self._replica, self._replica.scene.clock
        now = clock.now + (blend - 1.0) * clock.dt
        for index, path in enumerate(self._platforms):
            self._stage.move_platform(index, path.position_at(max(now, 0.0)))
        if self._ragdolls.cache_info().currsize:
            self._ragdolls().step(dt)
        # Actors come and go with a frame or a tick, or by an edit while the match is paused.
        moment = (replica.frame and replica.frame.tick, clock.tick, len(replica.scene.actors))
        if renewed := moment != self._surveyed or not dt:
            self._surveyed = moment
            self._survey()
        self._update_figures(dt, now, blend)
        self._update_models(dt, blend, renewed)
        self._lasting.update(dt, blend)

        own = place = None
        if (pawn := replica.pawn) is not None:
            own = self._figures.get(pawn.id)
            place = replica.pose(pawn, blend)[0] if own is None else own.centre
        self._director.aspect = self._stage.aspect
        view = self.free_view or self._director.update(dt, place)
        widened = min(view.field_of_view * self.field_of_view_scale, _WIDEST_VIEW)
        view = self.view = View(view.position, view.yaw, view.pitch, widened)
        if own is not None:
            change = dt / _FADE_SECONDS if self._director.too_close else -dt / _FADE_SECONDS
            own.fade = min(1.0, max(0.0, own.fade + change))
        self._stage.set_view(*view)
        if self._listener:
            self._audio.set_listener(view.position, view.yaw, view.pitch)
        # Played now that the figures are posed, so that a flash starts at the muzzle.
        for handler, cue in self._cues[-_MOST_WAITING_CUES:]:
            self._play(handler, cue)
        self._cues.clear()
        self._stage.update(dt)

    @property
    def stage(self) -> Stage:
        return self._stage

    @property
    def figures(self) -> dict[int, Figure]:
        """By actor id."""
        return self._figures

    def markers(self) -> list[dict[str, Any]]:
        bodies = ((figure.actor, figure.position) for figure in self._figures.values())
        return [] if self.view is None else self._markers.name_plates(bodies, self.view)

    def anchors(self) -> Anchors | None:
        view = self.view
        return None if view is None else Anchors(self._replica, self._hud, self._stage, view)

    def waypoints(self) -> list[dict[str, Any]]:
        return [] if self.view is None else self._markers.waypoints(self.view)

    def _survey(self) -> None:
        """Give a view to each actor that needs one, and close those of actors that are gone."""
        actors, figures, models = self._replica.scene.actors, self._figures, self._models
        for actor_id in [gone for gone in figures if gone not in actors]:
            figures.pop(actor_id).close()
        for model in [gone for gone in models if not gone.attached]:
            models.pop(model).close()
        for actor in actors.values():
            if (found := actor.find(Model)) is not None and found not in models:
                models[found] = ModelView(found, self._stage, self._assets)
            if actor.id not in figures and (look := actor.find(Appearance)) and look.body:
                figures[actor.id] = Figure(
                    actor, look.body.id, self._stage, self._assets, self._ragdolls
                )
        for figure in figures.values():
            figure.character.set_team_colour(self._hud.colour_of(figure.actor.team))

    def _update_models(self, dt: float, blend: float, renewed: bool) -> None:
        pose, colour_of = self._replica.pose, self._hud.colour_of
        for model, view in self._models.items():
            if renewed or view.moving:
                position, yaw = pose(model.actor, blend)
                view.follow(position, yaw, colour_of(model.actor.team))
            if view.lively:
                view.animate(dt)

    def _update_figures(self, dt: float, now: float, blend: float) -> None:
        replica, figures = self._replica, self._figures
        pawn = replica.pawn
        steered = pawn if self._director.steering else None
        # Others' montages began on the match's clock, which a predicting replica runs ahead of.
        lead, detail = replica.lead, None
        if self.view and len(figures) > FEW_FIGURES:
            detail = Detail(self.view, self._stage.aspect, len(figures))
        for figure in figures.values():
            actor = figure.actor
            position, yaw = replica.pose(actor, blend)
            figure.interval = detail.interval(position) if detail and actor is not steered else 0.0
            if actor is steered and (hero := actor.find(Hero)) and hero.facing == "view":
                figure.update(dt, now, position, replica.input.yaw, replica.input.pitch)
            else:
                figure.update(dt, now if actor is pawn else now - lead, position, yaw, None)

    def _play(self, handler: CueHandler, cue: Cue) -> None:
        replica, library = self._replica, self._replica.game.library
        mine, figure = replica.owns(cue.actor), self._figures.get(cue.actor or 0)
        if handler.only_mine and not mine:
            return
        place, muzzle, colour = cue.position, None, None
        if figure is not None:
            muzzle, colour = figure.character.muzzle, self._hud.colour_of(figure.actor.team)
            place = muzzle if handler.at == "muzzle" else place or figure.position
            if handler.reaction == "recoil":
                figure.animator.kick()
            elif handler.reaction == "flinch":
                source = replica.scene.actors.get(cue.instigator or 0)
                away = (
                    -figure.actor.forward if source is None else figure.position - source.position
                )
                figure.flinch(Vec3(*away).unit())
        elif (actor := replica.scene.actors.get(cue.actor or 0)) is not None:
            colour = None if actor.team is None else self._hud.colour_of(actor.team)
            place = place or (actor.position if actor.kind in ("pawn", "actor") else None)
        if handler.visual is not None and place is not None:
            self._stage.play(library.get(handler.visual), place, cue.normal, muzzle, colour)
        if handler.sound is not None and (self._listener or mine):
            # The viewer's own body is at the centre of what they hear, wherever the camera is.
            in_head = handler.only_mine or (mine and (cue.position is None or not self._listener))
            self._audio.play(library.get(handler.sound), None if in_head else place)

    def _open_ragdolls(self) -> Any:
        from sheliak.physics.ragdoll import RagdollWorld

        return self._handles.add(RagdollWorld(self._replica.game.experience.map.collision_mesh()))
