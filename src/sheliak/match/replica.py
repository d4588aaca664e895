"""One viewer's copy of a match, fed by frames."""

import logging
from copy import deepcopy
from typing import Any, Self

from sheliak.content import Catalog, Library, Role
from sheliak.core import Actor, Command, Component, Scene, SheliakError, Vec3, wrap_angle
from sheliak.gameplay.attachments import Attached
from sheliak.gameplay.controllers import Controller
from sheliak.gameplay.game import Game, Jobs
from sheliak.gameplay.gates import Gate
from sheliak.gameplay.input import InputSource
from sheliak.gameplay.match_state import MatchState
from sheliak.gameplay.pawn_extension import PawnExtension
from sheliak.gameplay.players import Player
from sheliak.gameplay.presentation import Presentation
from sheliak.gameplay.rewind import Rewind
from sheliak.physics import Movement, MovingPlatform

from .frames import ActorState, Frame
from .prediction import Prediction
from .timeline import Timeline

log = logging.getLogger("sheliak.replica")

_Change = tuple[Component, tuple[str, ...]]
_NOTHING: dict[str, Any] = {}


class Replica:
    """It loads the same experience as its match, with the client's assets, and decides nothing.

    With `predict`, give it each command through `predict` before sending that on: the viewer's own
    movement and abilities then show at once, and other actors are played back smoothly however
    the frames come. `jobs` adds slow work to the load.
    """

    def __init__(
        self,
        catalog: Catalog,
        experience: str,
        *,
        tick_rate: int = 30,
        predict: bool = False,
        jobs: Jobs | None = None,
        wait: bool = True,
    ) -> None:
        self.scene = Scene(tick_rate=tick_rate, authority=False)
        self.presentation = Presentation()
        self.scene.provide(Presentation, self.presentation)
        self.game = Game(self.scene, Library(catalog, Role.CLIENT), jobs)
        self.prediction = Prediction(self.scene) if predict else None
        self.timeline = Timeline(tick_rate)
        """With `predict`, it places the actors that are not predicted."""
        self.blend = 1.0
        """That which was last drawn, so that a command can say what its player saw."""
        self.frame: Frame | None = None
        """The last one applied."""
        self._states: dict[int, ActorState] = {}
        self._before: dict[int, tuple[Vec3, float]] = {}
        self._unknown: set[str] = set()
        self.game.loader.load(catalog.resolve(experience, "experiences"))
        if wait:
            self.game.loader.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def input(self) -> InputSource:
        return self.presentation.input

    @property
    def player(self) -> Player | None:
        """The viewer."""
        viewer = None if self.frame is None else self.frame.viewer
        return None if viewer is None else self.game.players.get(viewer)

    @property
    def pawn(self) -> Actor | None:
        player = self.player
        return None if player is None else player.pawn

    @property
    def lead(self) -> float:
        """Seconds by which the clock, and so the viewer's own pawn, is ahead of the others."""
        clock = self.scene.clock
        return (clock.tick - self.timeline.tick_at(1.0)) * clock.dt if self.prediction else 0.0

    def owns(self, actor_id: int | None) -> bool:
        """Whether an actor is the viewer's."""
        actor, player = self.scene.actors.get(actor_id or 0), self.player
        return actor is not None and player is not None and actor.owner == player.id

    def pose(self, actor: Actor, blend: float) -> tuple[Vec3, float]:
        """An actor's position and yaw, from the tick before (0) to the last one (1)."""
        if (attached := actor.find(Attached)) and (carrier := attached.carrier):
            # So that it keeps up with a predicted carrier.
            position, yaw = self.pose(carrier, blend)
            return attached.place_on(position, yaw), yaw
        if self.prediction is not None and actor is not self.pawn:
            # What the viewer may stand on keeps the viewer's time.
            if track := actor.find(MovingPlatform) or actor.find(Gate):
                clock = self.scene.clock
                return track.position_at(clock.now + (blend - 1.0) * clock.dt), actor.yaw
            return self.timeline.pose(actor.id, blend) or (actor.position, actor.yaw)
        position, yaw = self._before.get(actor.id) or (actor.position, actor.yaw)
        shown = actor.position if self.prediction is None else self._shown(actor)
        if shown == position and yaw == actor.yaw:
            return shown, yaw
        return position.lerp(shown, blend), yaw + wrap_angle(actor.yaw - yaw) * blend

    def predict(self, command: Command) -> Command:
        """Run a command ahead of the match. Returns it numbered, to be sent."""
        if self.prediction is None:
            raise SheliakError("this replica was not made with predict=True")
        command = self.prediction.number(command, self.timeline.tick_at(self.blend))
        player = self.player
        self.timeline.advance()
        if (pawn := self.pawn) is not None:
            self._before[pawn.id] = (self._shown(pawn), pawn.yaw)
        self.game.commands = {} if player is None else {player: command}
        self.scene.step()
        return command

    def apply(self, frame: Frame) -> None:
        """Become what a frame says, then play its cues and events. An older frame is ignored."""
        if self.frame is not None and frame.tick < self.frame.tick:
            return
        self.frame, scene, prediction = frame, self.scene, self.prediction
        if prediction is None:
            scene.clock.set_tick(frame.tick)
            scene.clock.fire_timers()
        else:
            prediction.acknowledged = frame.acknowledged
            scene.clock.set_tick(frame.tick + prediction.ahead)
            prediction.lift_changes()

        states = {state.id: state for state in frame.actors}
        for actor_id in [known for known in self._states if known not in states]:
            self._remove(scene.actors[actor_id])
        changes: list[_Change] = []
        for state in frame.actors:
            self._update(state, changes)
        fresh = [scene.actors[actor_id] for actor_id in states if actor_id not in self._states]
        self._states = states
        for actor in fresh:
            self._link(actor)
        # Newest first: a player's grants name items that its pawn must already hold.
        for component, fields in reversed(changes):
            component.on_replicated(fields)

        player = self.player
        if prediction is not None and player is not None:
            prediction.player = player
            if prediction.settle(frame.accepted):
                self._restore_own_fields()
            prediction.remake_changes()
            prediction.correct()
        if prediction is not None:
            if player is None:
                prediction.player = None
            poses = {state.id: (Vec3(*state.position), state.yaw) for state in frame.actors}
            self.timeline.add(frame.tick, poses)
            if (rewind := Rewind.keep(scene)) is not None:
                rewind.record(frame.tick)
        for event in frame.events:
            scene.messages.send(event.name, **event.fields)
        for cue in frame.cues:
            if player is None or not player.abilities.already_played(cue):
                scene.cues.send(cue)
        if prediction is None:
            self._tick_components()

    def close(self) -> None:
        self._states, self.frame = {}, None
        self.game.close()

    def _tick_components(self) -> None:
        # The frame has already set the clock to the tick that this runs.
        self.scene.clock.set_tick(self.scene.clock.tick - 1)
        self.scene.step()

    def _restore_own_fields(self) -> None:
        """Undo whatever a rejected ability wrote straight into the viewer's replicated fields."""
        for state in self._states.values():
            for name, values in state.components.items() if self.owns(state.id) else ():
                component = self.scene.actors[state.id].components.get(name)
                if component is None:
                    continue
                for field, value in values.items():
                    if field in vars(component) and field in component.replicated_fields:
                        setattr(component, field, _as_declared(component, field, value))

    def _shown(self, actor: Actor) -> Vec3:
        if self.prediction is not None and actor is self.pawn:
            return actor.position + self.prediction.offset
        return actor.position

    def _update(self, state: ActorState, changes: list[_Change]) -> None:
        last = self._states.get(state.id)
        actor = self._spawn(state) if last is None else self.scene.actors[state.id]
        actor.team, actor.owner = state.team, state.owner
        movement = actor.find(Movement)
        predicted = movement is not None and movement.predicted
        if last is None or last.components is not state.components:
            self._set_fields(actor, {} if last is None else last.components, state, changes)
        if not predicted:
            self._before[actor.id] = (actor.position, actor.yaw)
            if actor.position != state.position:
                actor.position = Vec3(*state.position)
            actor.yaw = state.yaw
            if movement is not None:
                movement.follow()

    def _set_fields(
        self,
        actor: Actor,
        last: dict[str, dict[str, Any]],
        state: ActorState,
        changes: list[_Change],
    ) -> None:
        for name, values in state.components.items():
            if values == (known := last.get(name, _NOTHING)):
                continue
            if (component := self._component(actor, name)) is None:
                continue
            changed = []
            for field in component.replicated_fields:
                if field in values and (field not in known or known[field] != values[field]):
                    setattr(component, field, _as_declared(component, field, values[field]))
                    changed.append(field)
            changes.append((component, tuple(changed)))
        if last.keys() != state.components.keys():
            for name in last:
                if name not in state.components and name in actor.components:
                    actor.remove(actor.components[name])

    def _spawn(self, state: ActorState) -> Actor:
        game = self.game
        actor = game.spawn(
            game.templates.find(state.template) if state.template else None,
            state.position,
            state.yaw,
            kind=state.kind,
            team=state.team,
            owner=state.owner,
            actor_id=state.id,
        )
        if state.kind == "game_state":
            game.state = actor.get(MatchState)
        elif state.kind == "player_state":
            game.players[actor.id] = actor.get(Player)
        return actor

    def _link(self, actor: Actor) -> None:
        player = None if actor.owner is None else self.game.players.get(actor.owner)
        if player is None:
            return
        if actor.kind == "controller":
            player.controller = actor.get(Controller)
            player.controller.local = not player.bot
            player.controller.set_input(self.input)
        elif extension := actor.find(PawnExtension):
            extension.set_player(player)
            if player is self.player and player.controller is not None:
                extension.claim()
                extension.set_controller(player.controller)

    def _remove(self, actor: Actor) -> None:
        self._before.pop(actor.id, None)
        self.game.players.pop(actor.id, None)
        actor.destroy()

    def _component(self, actor: Actor, name: str) -> Component | None:
        """The component of that name, made if the match added it as it ran."""
        if name in actor.components or name in self._unknown:
            return actor.components.get(name)
        try:
            kind = self.game.library.component_class(name)
        except SheliakError as error:
            log.warning("a frame holds a component that no feature defines: %s", error)
            self._unknown.add(name)
            return None
        return actor.add(kind()) if kind.in_replicas else None


def _as_declared(component: Component, field: str, value: Any) -> Any:
    """Serialising turns tuples and sets into lists: turn them back, unless the field is a list."""
    if not isinstance(value, (list, dict)):
        return value
    default = getattr(type(component), field)
    if isinstance(default, (list, dict)):
        # Frames share their values, and a prediction may change this one in place.
        return deepcopy(value)
    if not isinstance(value, list):
        return value
    return (
        type(default)(_frozen(value)) if isinstance(default, (set, frozenset)) else _frozen(value)
    )


def _frozen(values: list[Any]) -> tuple[Any, ...]:
    return tuple([_frozen(value) if isinstance(value, list) else value for value in values])
