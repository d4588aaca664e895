"""Puts an edited map under a running game: its collision, its navmesh and what it places."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from sheliak.content.grafting import parts, same
from sheliak.content.staging import Job
from sheliak.gameplay.game import Game
from sheliak.gameplay.level import COLLISION, NAVMESH, LevelPlatforms, level_jobs, path_of
from sheliak.gameplay.maps import Map

from .notes import Notes

_UNSEEN = ("id", "title", "starts", "actors", "routes", "views", "kill_height", "_imported")
_PLACE = ("position", "yaw", "team")


class LevelSwap:
    def __init__(self, game: Game, drafted: Any, notes: Notes) -> None:
        self._game, self._drafted, self._notes = game, drafted, notes
        self._prepared: dict[str, Any] = {}
        old, new = game.experience.map, drafted.map
        before, after = parts(old) or {}, parts(new) or {}
        fields = {name for name in before if not same(before[name], after.get(name), ())}
        exported = bool(new.mesh) and _stamps(old) != _stamps(new)
        self.redrawn = exported or bool(fields.difference(_UNSEEN))
        """Whether it looks different."""
        self._rebuilt = exported or bool(fields.difference(_UNSEEN, ["sky"]))
        self._rebuilt |= "kill_height" in fields
        self._placements = [_outline(placed) for placed in old.all_actors()]

    def jobs(self) -> Iterator[Job]:
        if self._rebuilt:
            for label, job in level_jobs(self._drafted, authority=self._game.scene.authority):
                yield label, partial(self._keep, label, job)

    def apply(self) -> list[str]:
        """Returns the recipes of the placements that are no longer what they were."""
        game, level = self._game, self._game.experience.map
        if COLLISION in self._prepared:
            self._swap_collision(level)
        if NAVMESH in self._prepared:
            from sheliak.ai.navigation import Navigation

            game.scene.get(Navigation).use_navmesh(self._prepared[NAVMESH])
        before = dict(enumerate(self._placements))
        after = dict(enumerate(map(_outline, level.all_actors())))
        moved = [index for index in {**before, **after} if before.get(index) != after.get(index)]
        if moved and game.scene.authority:
            for actor in game._population.place_again(moved):
                if any(_is_a_games_own(type(part)) for part in actor.components.values()):
                    cause = "rules that looked for it at the start"
                    self._notes.restart.append(f"{level.id}: {actor.template}, for {cause}")
        return [game.templates.of_placement(index) for index in moved]

    def _keep(self, label: str, job: Callable[[], Any]) -> None:
        self._prepared[label] = job()

    def _swap_collision(self, level: Map) -> None:
        from sheliak.physics import Physics

        scene, physics = self._game.scene, self._game.scene.get(Physics)
        physics.set_level(self._prepared[COLLISION], level.kill_height)
        platforms = scene.get(LevelPlatforms)
        platforms.close()
        for platform in level.all_platforms():
            platforms.add(physics.add_platform(platform.collision_mesh(), path_of(platform)))
        for movement in tuple(physics._colliders.movements) if scene.authority else ():
            # Which frees it from a wall that now stands where it is.
            movement.teleport(movement.actor.position)


def _stamps(level: Map) -> object:
    return level._imported and level._imported.stamps


def _outline(placed: Any) -> tuple[Any, ...]:
    """What cannot change about a placed actor without making it afresh."""
    template = placed.pawn or placed.template
    return (template.id, placed.components is None, *(getattr(placed, name) for name in _PLACE))


def _is_a_games_own(cls: type) -> bool:
    return not cls.__module__.startswith("sheliak.") or cls.__module__.startswith("sheliak.games.")
