"""One local player's input: devices go in, commands come out."""

import logging
from collections.abc import Callable
from math import isfinite
from typing import NamedTuple

from sheliak.core import Command, Handle, Request, Signal, Triple, tag_matches, wrap_angle
from sheliak.core.command import MAX_INPUTS, MAX_PITCH

from .actions import ActionMapper, Layer, strongest
from .config import InputConfig
from .keys import MOMENTARY, REST, InputError, Pair, key_name, key_value
from .mappings import MappingContext

log = logging.getLogger("sheliak.input")

_MOVE, _LOOK, _LOOK_RATE = "input.move", "input.look", "input.lookrate"


class Assistance(NamedTuple):
    """What aim assist does to a look stick's turning."""

    slowdown: float
    yaw_rate: float
    pitch_rate: float


NO_ASSISTANCE = Assistance(0.0, 0.0, 0.0)


class InputSource:
    """Tags under `UI` stay on this machine: they reach `on` and `held`, never a command."""

    def __init__(self) -> None:
        self.bindings: tuple[InputConfig, ...] = ()
        """The configs that are bound, each as many times as it is."""
        self.rewirings = 0
        """Counts the changes to its contexts and bindings."""
        self.look_scale = 1.0
        """Multiplies all turning, as for zooming in."""
        self.mouse_scale: Pair = (1.0, 1.0)
        """Multiplies `Input.Look`, across and up. A negative part inverts that axis."""
        self.stick_scale: Pair = (1.0, 1.0)
        """The same for `Input.LookRate`."""
        self.assistance = NO_ASSISTANCE
        self.stick_turning = False
        """Whether a gamepad's stick is turning the view."""
        self._remap: Callable[[MappingContext], MappingContext] = lambda context: context
        self._yaw = self._pitch = 0.0
        self._time: float | None = None
        self._mapper = ActionMapper()
        self._tags_of: dict[str, list[str]] = {}
        self._spelling: dict[str, str] = {}
        self._listeners: dict[tuple[str, bool], Signal[None]] = {}
        self._move = self._tapped_move = self._look_rate = REST
        # Dicts serve as sets that keep their order.
        self._held: dict[str, None] = {}
        self._pressed: dict[str, None] = {}
        self._released: dict[str, None] = {}

    @property
    def yaw(self) -> float:
        """Where the player looks now, ahead of any tick; from -180 up to 180."""
        return self._yaw

    @yaw.setter
    def yaw(self, yaw: float) -> None:
        self._yaw = wrap_angle(_finite("a yaw", yaw))

    @property
    def pitch(self) -> float:
        return self._pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        self._pitch = max(-MAX_PITCH, min(_finite("a pitch", pitch), MAX_PITCH))

    @property
    def contexts(self) -> tuple[MappingContext, ...]:
        return tuple(layer.context for layer in self._mapper.layers)

    def add_context(self, context: MappingContext, priority: int | None = None) -> Handle:
        """Use its mappings until the handle closes."""
        layer = Layer(context, context.priority if priority is None else priority)
        layer.use(self._remap(context))

        def remove() -> None:
            self._mapper.layers.remove(layer)
            self._rewire()

        self._mapper.layers.append(layer)
        self._rewire()
        return Handle(remove)

    def remap(self, change: Callable[[MappingContext], MappingContext]) -> None:
        """Pass each context, present and future, through `change`: a player's own keys."""
        self._remap = change
        for layer in self._mapper.layers:
            layer.use(change(layer.context))
        self._rewire()

    def bind(self, config: InputConfig) -> Handle:
        """Give its actions their tags until the handle closes."""

        def unbind() -> None:
            at = self.bindings.index(config)
            self.bindings = self.bindings[:at] + self.bindings[at + 1 :]
            self._rewire()

        self.bindings += (config,)
        self._rewire()
        return Handle(unbind)

    def on(self, tag: str, call: Callable[[], object], *, released: bool = False) -> Handle:
        """Call at once on each press of this button, or on each release."""
        signal = self._listeners.setdefault((tag.lower(), released), Signal())
        return signal.connect(lambda _: call())

    def held(self, tag: str) -> bool:
        return tag.lower() in self._held

    def feed(self, key: str, value: float | Pair, time: float) -> None:
        """Take a key's new value: a number, or a pair for a stick or the mouse's movement."""
        key = key_name(key)
        pair = key_value(key, value)
        # A hold that came of age before this event must fire before it.
        self.update(time)
        self._mapper.set_key(key, pair)
        self._evaluate(moved=key)
        if key in MOMENTARY:
            self._mapper.set_key(key, REST)
            self._evaluate()

    def update(self, time: float) -> None:
        """Let time pass, so that sticks turn the view and holds fire. It never runs backward."""
        last = self._time
        if last is None:
            self._time = _finite("a time", time)
        elif _finite("a time", time) > last:
            self._time = time
            self._turn_steadily(time - last)
            if self._mapper.timed:
                self._evaluate()

    def release_all(self) -> None:
        """Let go of every key, and drop presses not yet sent. No tap or release trigger fires."""
        self._mapper.release_all()
        self._pressed.clear()
        self._tapped_move = REST
        self._evaluate()

    def command(
        self,
        camera: Triple | None = None,
        view_tick: int = 0,
        *,
        sequence: int = 0,
        requests: tuple[Request, ...] = (),
    ) -> Command:
        """All that has happened since the last call. Call it once a tick."""
        command = Command(
            move=self._tapped_move if self._move == REST else self._move,
            yaw=self._yaw,
            pitch=self._pitch,
            camera=camera,
            held=self._for_match(self._held),
            pressed=self._for_match(self._pressed),
            released=self._for_match(self._released),
            view_tick=view_tick,
            sequence=sequence,
            requests=requests,
        )
        self._pressed.clear()
        self._released.clear()
        self._tapped_move = REST
        return command

    def _for_match(self, tags: dict[str, None]) -> tuple[str, ...]:
        return tuple(self._spelling[tag] for tag in tags if not tag_matches(tag, "ui"))[:MAX_INPUTS]

    def _turn(self, look: Pair, scale: Pair, factor: float = 1.0) -> None:
        if look != REST:
            self.yaw -= look[0] * scale[0] * factor * self.look_scale
            self.pitch += look[1] * scale[1] * factor * self.look_scale

    def _turn_steadily(self, seconds: float) -> None:
        slowdown, yaw_rate, pitch_rate = self.assistance if self.stick_turning else NO_ASSISTANCE
        self._turn(self._look_rate, self.stick_scale, seconds * (1.0 - slowdown))
        if yaw_rate or pitch_rate:
            self.yaw += yaw_rate * seconds
            self.pitch += pitch_rate * seconds

    def _rewire(self) -> None:
        self.rewirings += 1
        self._mapper.rebuild()
        self._tags_of = {}
        for config in self.bindings:
            for action, tag in config.actions.items():
                self._spelling[tag.lower()] = tag
                self._tags_of.setdefault(action.lower(), []).append(tag.lower())
        bound = {tag for tags in self._tags_of.values() for tag in tags}
        self._pressed = {tag: None for tag in self._pressed if tag in bound}
        # Or the key that opened a menu, still down, would close it again.
        self._evaluate(announce_presses=False)

    def _evaluate(self, moved: str = "", *, announce_presses: bool = True) -> None:
        time = self._time or 0.0
        firings = self._mapper.step(time)
        if self._mapper.has_chords:
            # Let chords see what has just changed.
            firings = [firing for firing in firings if firing.instant] + self._mapper.step(time)
        axes: dict[str, list[Pair]] = {_MOVE: [], _LOOK: [], _LOOK_RATE: []}
        held: dict[str, None] = {}
        instants: dict[str, None] = {}
        self.stick_turning = False
        for live, value, pressing, instant in firings:
            for tag in self._tags_of.get(live.action, ()):
                if tag not in axes:
                    if pressing:
                        (instants if instant else held)[tag] = None
                elif tag == _LOOK:
                    if live.key == moved:
                        axes[tag].append(value)
                elif not instant:
                    axes[tag].append(value)
                    self.stick_turning |= tag == _LOOK_RATE and live.key.startswith("pad_")
                elif tag == _MOVE:
                    self._tapped_move = value
        self._turn(strongest(axes[_LOOK]), self.mouse_scale)
        self._look_rate = strongest(axes[_LOOK_RATE])
        move = strongest(axes[_MOVE])
        if self._move == REST and move != REST:
            self._tapped_move = move
        self._move = move
        if instants or held.keys() != self._held.keys():
            self._set_buttons(held, instants, announce_presses)

    def _set_buttons(
        self, held: dict[str, None], instants: dict[str, None], announce_presses: bool
    ) -> None:
        before, self._held = self._held, held
        presses = [tag for tag in held | instants if tag not in before]
        releases = [tag for tag in before | instants if tag not in held]
        self._pressed.update(dict.fromkeys(presses))
        self._released.update(dict.fromkeys(releases))
        # Listeners come last, since they may change contexts or release everything.
        for tags, released in ((presses if announce_presses else [], False), (releases, True)):
            for tag in tags:
                log.debug("%s %s", self._spelling[tag], "released" if released else "pressed")
                if (signal := self._listeners.get((tag, released))) is not None:
                    signal.emit(None)


def _finite(what: str, value: float) -> float:
    if not isfinite(value):
        raise InputError(f"{what} must be finite, not {value}")
    return value
