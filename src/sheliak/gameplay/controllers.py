"""Controllers: where the commands of a human, a bot or an agent arrive."""

from collections.abc import Callable

from sheliak.ai import Brain
from sheliak.core import Actor, Command, Component, Handle, Request, Signal, Triple, Vec3

from .input import InputSource
from .players import Player
from .requests import Requests
from .rewind import Rewind

IDLE = Command()
GOAL_KEY = "HasGoal"

_Tags = tuple[str, ...]
Receiver = Callable[[Command, _Tags, _Tags], object]
"""Takes a command with the input tags that it pressed and released."""
_Steer = Callable[[tuple[float, float], bool], object]


class Controller(Component):
    """Keeps the view and the held inputs, and hands each command to the pawn that it drives."""

    def on_attach(self) -> None:
        self.pawn: Actor | None = None
        self.yaw = 0.0
        self.pitch = 0.0
        self.camera: Triple | None = None
        self.held: tuple[str, ...] = ()
        self.sequence = 0
        """That of the last numbered command."""
        self.view_tick = 0.0
        """The tick that its player was looking at, or 0 for the present."""
        self.local = False
        """A human at this machine drives it, so its pawn waits for an input source."""
        self.input: InputSource | None = None
        self.pilot: Callable[[float], Command] | None = None
        """Makes this tick's command, for a bot."""
        self.possessed: Signal[Actor | None] = Signal()
        self.receivers: tuple[Receiver, ...] = ()
        self.parts: tuple[Component, ...] = ()
        """The components that its template gave, which a hand-over replaces."""
        self._goal: Actor | Vec3 | None = None
        self._quick_pilot: object = None
        self._drive: Callable[[float], None] | None = None
        """Does what giving the command of `_quick_pilot` would, but faster."""
        self._steerers: dict[Receiver, _Steer] = {}
        """What a receiver does with a command's move, and whether it pressed jump."""
        self._steady: _Steer | None = None
        """While set, a command that changes only the move and the view comes down to this."""

    @property
    def goal(self) -> Actor | Vec3 | None:
        """Where the mode wants it. A tree sees the key `HasGoal`, and goes with `FollowGoal`."""
        return self._goal

    @goal.setter
    def goal(self, goal: Actor | Triple | None) -> None:
        self._goal = goal if goal is None or isinstance(goal, Actor) else Vec3(*goal)
        self.note_goal()

    def note_goal(self) -> None:
        """Call after restarting the brain, which resets its keys."""
        if (brain := self.actor.find(Brain)) and GOAL_KEY in brain.blackboard:
            brain.blackboard[GOAL_KEY] = True if self._goal is not None else None

    def set_input(self, source: InputSource) -> None:
        self.input = source
        if self.pawn is not None:
            self.pawn.init.retry()

    def bind(self, receiver: Receiver) -> Handle:
        """Send commands to a receiver. What is held now comes to it as a new press."""
        self.receivers += (receiver,)
        self.held, self._steady = (), None

        def unbind() -> None:
            self._steady = None
            self._steerers.pop(receiver, None)
            self.receivers = tuple(kept for kept in self.receivers if kept is not receiver)

        return Handle(unbind)

    def give(self, command: Command) -> None:
        """Take this tick's command."""
        self._steady = None
        if command.yaw is not None:
            self.yaw = command.yaw
        if command.pitch is not None:
            self.pitch = command.pitch
        self.camera = command.camera
        if command.sequence:
            self.sequence = command.sequence
        self.view_tick = 0.0
        if command.view_tick and command.view_tick < self.scene.clock.tick - 1:
            self.view_tick = command.view_tick
            Rewind.keep(self.scene)
        pressed, released, held, before = command.pressed, command.released, command.held, self.held
        if pressed or released or held != before:
            pressed, released = _edges(before, held, pressed, released)
            self.held = held
        for receiver in self.receivers:
            receiver(command, pressed, released)
        if command.requests and self.scene.authority:
            self._ask(command.requests)

    def _use_pilot(
        self, pilot: Callable[[float], Command] | None, drive: Callable[[float], None] | None
    ) -> None:
        self.pilot = self._quick_pilot = pilot
        self._drive = drive

    def _give_plain(self, command: Command) -> None:
        """Give one that has no camera, number, view tick or request."""
        self.give(command)
        if len(self.receivers) == 1:
            self._steady = self._steerers.get(self.receivers[0])

    def _ask(self, requests: tuple[Request, ...]) -> None:
        for request in requests:
            state = self.scene.actors.get(self.actor.owner or 0)
            if state is not None and not state.destroyed:
                self.scene.get(Requests).receive(state.get(Player), request)

    def possess(self, pawn: Actor | None) -> None:
        self.pawn = pawn
        if pawn is not None:
            # As a command would spell it, so that sending the same view changes nothing.
            self.yaw, self.pitch = Command(yaw=pawn.yaw).yaw or 0.0, 0.0
        self.possessed.emit(pawn)


def _edges(before: _Tags, held: _Tags, pressed: _Tags, released: _Tags) -> tuple[_Tags, _Tags]:
    """All that went down and came up, once each: what a command says, then what it implies."""
    down, up = [], []
    for tag in pressed:
        if tag not in down:
            down.append(tag)
    for tag in held:
        if tag not in before and tag not in down:
            down.append(tag)
    for tag in released:
        if tag not in up:
            up.append(tag)
    for tag in (*before, *down):
        if tag not in held and tag not in up:
            up.append(tag)
    return tuple(down), tuple(up)
