"""Takes one game, a match's or a replica's, from its assets to their new versions."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sheliak.abilities.reloading import reload_world
from sheliak.content import Action, Catalog, ContentError, Ref
from sheliak.content.grafting import leaves, same
from sheliak.content.revision import Revision
from sheliak.content.staging import Job
from sheliak.gameplay.actions import AddAmbience, AddComponents, _ForViewers
from sheliak.gameplay.game import Game

from .level import LevelSwap
from .notes import Notes
from .settings import LiveSettings

if TYPE_CHECKING:
    from ..replica import Replica

WHOLE = frozenset(
    (
        *("abilities", "phases", "trees", "blackboards", "queries", "maps", "hud", "input"),
        *("sounds", "visuals", "bodies", "props", "clips", "montages", "animation_styles"),
        "interactions",
    )
)
"""The asset types that something runs or is built from. They are replaced, never changed."""


class Switch:
    def __init__(
        self, game: Game, replica: "Replica | None", catalog: Catalog, files: Collection[Path]
    ) -> None:
        self._game, self._replica = game, replica
        self.notes = Notes()
        self.revision = Revision(game.library, catalog, game.experience.id, WHOLE, files)
        self.experience: Any = self.revision.new(game.experience.id)
        """The draft's."""
        self.looks_changed = False
        """After `apply`: whether an actor's looks or the ambience have changed."""
        staging = self.revision.staging
        self._plan = [
            *(a for listed in staging.features.values() for a in listed),
            *staging.actions,
        ]
        self._same_features = tuple(staging.features) == game.loader.features
        if not self._same_features:
            self.notes.restart.append(f"{game.experience.id}: the features that it uses")
        self.notes.compare(self.revision)
        self._hold_back()
        self.level = LevelSwap(game, self.experience, self.notes)

    def jobs(self) -> Iterator[Job]:
        yield from self.level.jobs()
        for key in self.revision.changed if self._replica is None else ():
            if (asset := self.revision.new(key)).asset_type == "interactions":
                yield f"Indexing {key}", asset.database

    def apply(self) -> None:
        game, revision = self._game, self.revision
        settings = LiveSettings(game, self._replica, self.notes)
        rules = game.experience.rules
        revision.commit()
        game.templates._inline.clear()
        for name in reload_world(game.world, game.library.get, revision.changed):
            self.notes.later.append(f"{name} is running; it changes when it next starts")
        settings.follow_templates(self.level.apply())
        settings.follow_requests("game_state", rules, game.experience.rules)
        if self._same_features:
            self._swap_actions(settings)
        if self._replica is not None:
            self._replica.input._rewire()
        self.looks_changed |= settings.looks_changed

    def _hold_back(self) -> None:
        """Keep, in the draft, the old values of what the running match is built on."""
        old, new = self._game.experience, self.experience
        held = {
            "teams": len(old.teams) != len(new.teams),
            "physics": old.physics != new.physics,
            "bots": _navigation_of(old) != _navigation_of(new),
            "pawn_data": (old.pawn_data is None) != (new.pawn_data is None),
        }
        for name in (name for name, differs in held.items() if differs):
            vars(new)[name] = getattr(old, name)
            self.notes.restart.append(f"{old.id}: {name}")

    def _swap_actions(self, settings: LiveSettings) -> None:
        loader, revision = self._game.loader, self.revision
        plan = [p._replace(action=revision.repointed(p.action)) for p in self._plan]
        before, after = [planned.action for planned, _ in loader._applied], [p.action for p in plan]
        # Those of a class are redone together, since their order is the order of drawing.
        redone = {
            kind
            for kind in map(type, (*before, *after))
            if issubclass(kind, _ForViewers) and self._differ(kind, before, after)
        }

        self.looks_changed = AddAmbience in redone

        def stands(old: Action, new: Action) -> bool:
            if isinstance(old, AddComponents) and isinstance(new, AddComponents):
                alike = old._kind == new._kind and _classes(old) == _classes(new)
                if alike:
                    settings.follow_requests(new._kind, old.components, new.components)
                return alike
            return type(old) not in redone and same(old, new)

        try:
            loader._swap_actions(plan, stands)
        except ContentError as error:
            self.notes.restart += map(str, error.problems)

    def _differ(self, kind: type, before: list[Action], after: list[Action]) -> bool:
        old, new = ([a for a in actions if type(a) is kind] for actions in (before, after))
        named = (leaf.id for leaf in leaves(new) if isinstance(leaf, Ref))
        return not same(old, new) or not self.revision.replaced.isdisjoint(named)


def _classes(action: AddComponents) -> list[type]:
    return [cls for cls, _ in action.components]


def _navigation_of(experience: Any) -> object:
    return experience.bots and (experience.bots.navmesh, experience.bots.agent)
