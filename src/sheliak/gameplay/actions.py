"""The actions that experiences and features list. Each returns what undoes it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from sheliak.abilities import AbilitySet
from sheliak.content import Action, Bundle, ComponentSet, Of, Ref
from sheliak.core import Actor, Closable, Cue, Handle, HandleGroup

from .ability_host import AbilityHosts
from .game import Game
from .hud import Widget
from .input import InputConfig, MappingContext
from .pawn_data import PawnTemplate
from .presentation import CueHandler, Presentation, Roster


class _ForActors(Action):
    to: Literal["pawn", "controller", "player_state", "game_state", "actor"] = "pawn"
    template: Ref[PawnTemplate] | None = None
    """Narrows it to the pawns of this template and its children."""

    @property
    def _kind(self) -> str:
        return self.template.id if self.template else self.to


class AddComponents(_ForActors):
    """Adds components to present and future actors."""

    components: ComponentSet

    def apply(self, target: Game) -> Closable:
        with HandleGroup() as requests:
            for component, settings in self.components:
                requests.add(target.scene.injector.request(self._kind, component, settings))
            return requests.move()


class AddAbilities(_ForActors):
    """Grants ability sets to present and future actors."""

    ability_sets: tuple[AbilitySet, ...]

    def apply(self, target: Game) -> Closable | None:
        if not target.scene.authority:
            return None
        hosts = target.scene.get(AbilityHosts)
        granted: dict[Actor, HandleGroup] = {}

        def grant(actor: Actor) -> None:
            if actor.is_a(self._kind):
                granted[actor] = HandleGroup()
                for ability_set in self.ability_sets:
                    granted[actor].add(hosts.systems[actor].grant_set(ability_set))

        def revoke(actor: Actor) -> None:
            if actor in granted:
                granted.pop(actor).close()

        def revoke_all() -> None:
            for actor in reversed(tuple(granted)):
                revoke(actor)

        with HandleGroup() as undo:
            undo.on_close(revoke_all)
            undo.add(hosts.added.connect(grant))
            undo.add(hosts.removed.connect(revoke))
            for actor in tuple(hosts.systems):
                grant(actor)
            return undo.move()


class _ForViewers(Action):
    """Does nothing in a match, which shows nothing."""

    def apply(self, target: Game) -> Closable | None:
        presentation = target.scene.find(Presentation)
        if presentation is None:
            return None
        with HandleGroup() as undo:
            self._present(target, presentation, undo)
            return undo.move()

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        raise NotImplementedError


class AddInputBindings(_ForViewers):
    """Binds more input actions to tags, beside those of the pawn's data."""

    configs: tuple[InputConfig, ...]

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        for config in self.configs:
            undo.add(presentation.input.bind(config))


class AddMappingContexts(_ForViewers):
    contexts: tuple[Annotated[Ref[MappingContext], Bundle.CLIENT], ...]

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        for context in self.contexts:
            undo.add(presentation.input.add_context(game.library.get(context)))


class _WidgetChoice:
    """Shows the widgets that are added and not removed, in whichever order the actions come."""

    def __init__(self, presentation: Presentation) -> None:
        self._presentation = presentation
        self._shown = HandleGroup()
        self.added: Roster[tuple[str, Widget]] = Roster()
        self.removed: Roster[str] = Roster()
        self.added.changed.connect(self._show)
        self.removed.changed.connect(self._show)

    @classmethod
    def of(cls, game: Game, presentation: Presentation) -> "_WidgetChoice":
        if game.scene.find(cls) is None:
            game.scene.provide(cls, cls(presentation))
        return game.scene.get(cls)

    def _show(self, _: None) -> None:
        self._shown.close()
        self._shown = HandleGroup()
        for widget_id, widget in self.added.members:
            if widget_id not in self.removed.members:
                self._shown.add(self._presentation.widgets.add(widget))


class AddWidgets(_ForViewers):
    widgets: tuple[Annotated[Ref[Widget], Bundle.CLIENT], ...]

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        choice = _WidgetChoice.of(game, presentation)
        for widget in self.widgets:
            undo.add(choice.added.add((widget.id, game.library.get(widget))))


class RemoveWidgets(_ForViewers):
    """Leaves out widgets that other actions add, such as the team score of base's `hero`."""

    widgets: tuple[Ref[Widget], ...]

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        choice = _WidgetChoice.of(game, presentation)
        for widget in self.widgets:
            undo.add(choice.removed.add(widget.id))


class AddAmbience(_ForViewers):
    """Loops a sound."""

    sound: Annotated[Ref[Any], Of("sounds"), Bundle.CLIENT]

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        undo.add(presentation.ambience.add(self.sound))


class AddCueHandlers(_ForViewers):
    handlers: tuple[CueHandler, ...]

    def _present(self, game: Game, presentation: Presentation, undo: HandleGroup) -> None:
        for handler in self.handlers:

            def play(cue: Cue, handler: CueHandler = handler) -> None:
                if handler.prop is not None or handler.every is not None:
                    presentation.note_lasting(handler, cue)
                if cue.event == handler.on:
                    presentation.played.emit((handler, cue))

            undo.add(game.scene.cues.handle(handler.tag, play))


class AllowSplitScreen(Action):
    """Sets how many players may share one window."""

    players: Annotated[int, Field(ge=1, le=2)] = 2
    shared_view: bool = False
    """Both look through player one's camera, as suits a board that is all in view."""

    def apply(self, target: Game) -> Closable:
        before, target.local_players = target.local_players, self.players
        with HandleGroup() as undo:
            undo.add(Handle(lambda: setattr(target, "local_players", before)))
            undo.add(target.scene.provide(AllowSplitScreen, self))
            return undo.move()
