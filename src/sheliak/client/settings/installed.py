"""The controls of every installed game, and which of them are ever used together."""

from functools import cached_property

from sheliak.content import Action, Catalog, Experience, Library, Role
from sheliak.core import SheliakError, did_you_mean
from sheliak.gameplay.actions import AddMappingContexts
from sheliak.gameplay.input import MappingContext
from sheliak.gameplay.input.controls import Control, controls_of
from sheliak.gameplay.input.keymap import Keymap


def actions_of(library: Library, experience_id: str) -> list[Action]:
    """Those that an experience and its action sets list."""
    experience = library.get(experience_id, Experience)
    shared = [action for part in experience.action_sets for action in part.actions]
    return [*shared, *experience.actions]


class InstalledControls:
    """Loads on first use. A broken game is left out here, and reported when it is played."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    @cached_property
    def all(self) -> list[Control]:
        """By feature, those that others depend on first."""
        library, contexts = Library(self._catalog, Role.CLIENT), []
        for context_id in library.ids(MappingContext.asset_type):
            try:
                contexts.append(library.get(context_id, MappingContext))
            except SheliakError:
                continue
        library.clear()

        def order(context: MappingContext) -> tuple[int, str, int]:
            feature = context.id.partition(":")[0]
            return (len(self._catalog.with_dependencies([feature])), feature, context.priority)

        return [control for one in sorted(contexts, key=order) for control in controls_of(one)]

    def together(self, one: str, other: str) -> bool:
        """Whether a game uses both contexts. One that no experience lists may be used anywhere."""
        listed = all(any(name in game for game in self._games) for name in (one, other))
        return not listed or any(one in game and other in game for game in self._games)

    def strangers(self, keymap: Keymap) -> list[str]:
        """What is wrong with changes to controls that an installed feature does not have."""
        found = []
        for _, context, name in keymap.changes:
            if ":" in context and context.partition(":")[0] not in self._catalog.features:
                continue
            names = [control.name for control in self.all if control.context == context]
            if not names:
                hint = did_you_mean(context, [control.context for control in self.all])
                found.append(f"there are no controls {context!r}{hint}")
            elif name not in names:
                found.append(f"{context} has no control {name!r}{did_you_mean(name, names)}")
        return found

    @cached_property
    def _games(self) -> list[list[str]]:
        library, games = Library(self._catalog, Role.SERVER), []
        for experience_id in library.ids(Experience.asset_type):
            try:
                actions = actions_of(library, experience_id)
            except SheliakError:
                continue
            adding = [action for action in actions if isinstance(action, AddMappingContexts)]
            games.append([context.id for action in adding for context in action.contexts])
        library.clear()
        return games
