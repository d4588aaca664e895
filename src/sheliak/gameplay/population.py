"""The actors that a map places, and the pawns that no player has."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from sheliak.content import ComponentSet
from sheliak.core import Actor, Triple

from .controllers import Controller
from .pawn_data import PawnData, PawnTemplate
from .pawn_extension import PawnExtension
from .spawn_settings import Settings

if TYPE_CHECKING:
    from .game import Game


class Population:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self._driven: dict[Actor, None] = {}
        """The pawns whose templates name a controller, which a new round takes away."""
        self.restorers: list[Callable[[], object]] = []
        self.placed: dict[int, Actor] = {}
        """The last actor made for each of the map's placements."""

    def place_map(self) -> None:
        self.placed.clear()
        self._place_all(range(len(self._game.experience.map.all_actors())))

    def place_again(self, indices: list[int]) -> list[Actor]:
        """Follow an edit of these placements. Returns the actors that went and that came."""
        gone = [self.placed.pop(index) for index in indices if index in self.placed]
        for actor in gone:
            if not actor.destroyed:
                self._game._retire(actor)
        self.restorers[:] = [
            restore
            for restore in self.restorers
            if getattr(restore, "func", None) != self._place or restore.args[0] not in indices  # type: ignore[attr-defined]
        ]
        kept = [index for index in indices if index < len(self._game.experience.map.all_actors())]
        self._place_all(kept)
        return [*gone, *(self.placed[index] for index in kept)]

    def _place_all(self, indices: Iterable[int]) -> None:
        placements = self._game.experience.map.all_actors()
        with self._game._starts:
            for index in indices:
                self._place(index)
                if getattr(placements[index].pawn, "controller", None) is not None:
                    self.restorers.append(partial(self._place, index))

    def add_pawn(
        self,
        template: PawnTemplate,
        position: Triple,
        yaw: float,
        team: int | None,
        components: Settings | ComponentSet | None,
    ) -> Actor:
        with self._game._starts:
            return self._add_pawn(template, position, yaw, team, components)

    def _add_pawn(
        self,
        template: PawnTemplate,
        position: Triple,
        yaw: float,
        team: int | None,
        components: Settings | ComponentSet | None,
    ) -> Actor:
        spawn = self._game.spawn
        pawn = spawn(template, position, yaw, kind="pawn", team=team, components=components)
        if pawn.destroyed or (extension := pawn.find(PawnExtension)) is None:
            return pawn
        try:
            controller = spawn(template.controller, kind="controller", team=team)
            extension.handles.on_close(controller.destroy)
            extension.set_data(PawnData(template=template))
            extension.set_controller(controller.get(Controller))
        except BaseException:
            pawn.destroy()
            raise
        if template.controller is not None:
            self._driven[pawn] = None
            extension.handles.on_close(lambda: self._driven.pop(pawn, None))
        return pawn

    def reset(self, retire: Callable[[Actor], None]) -> None:
        for pawn in tuple(self._driven):
            retire(pawn)
        for restore in tuple(self.restorers):
            restore()

    def _place(self, index: int) -> None:
        placed: Any = self._game.experience.map.all_actors()[index]
        place, components = (placed.position, placed.yaw), placed.components
        if placed.pawn is not None:
            actor = self.add_pawn(placed.pawn, *place, placed.team, components)
        else:
            actor = self._game.spawn(
                placed.template, *place, team=placed.team, components=components
            )
        self.placed[index] = actor
        if components is not None:
            actor.recipe = self._game.templates.of_placement(index)
