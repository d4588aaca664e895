"""Reads the gamepads, and shares them out between the players."""

from collections.abc import Callable, Iterable
from math import hypot
from typing import Any

from panda3d.core import GamepadButton, InputDevice

from sheliak.core import Signal

PadValue = float | tuple[float, float]
Feed = Callable[[str, Any], object]

_Axis = InputDevice.Axis
_GAMEPAD = InputDevice.DeviceClass.gamepad
_BUTTONS = {
    "pad_a": GamepadButton.face_a(),
    "pad_b": GamepadButton.face_b(),
    "pad_x": GamepadButton.face_x(),
    "pad_y": GamepadButton.face_y(),
    "pad_start": GamepadButton.start(),
    "pad_back": GamepadButton.back(),
    "pad_up": GamepadButton.dpad_up(),
    "pad_down": GamepadButton.dpad_down(),
    "pad_left": GamepadButton.dpad_left(),
    "pad_right": GamepadButton.dpad_right(),
    "pad_left_shoulder": GamepadButton.lshoulder(),
    "pad_right_shoulder": GamepadButton.rshoulder(),
    "pad_left_stick_button": GamepadButton.lstick(),
    "pad_right_stick_button": GamepadButton.rstick(),
}
# Some pads' triggers are only buttons.
_TRIGGERS = {
    "pad_left_trigger": (_Axis.left_trigger, GamepadButton.ltrigger()),
    "pad_right_trigger": (_Axis.right_trigger, GamepadButton.rtrigger()),
}
_STICKS = {
    "pad_left_stick": (_Axis.left_x, _Axis.left_y),
    "pad_right_stick": (_Axis.right_x, _Axis.right_y),
}


class Gamepads:
    """All pads act as one, for player one, except the one that player two holds.

    Player two takes the first pad, keeps it until it is unplugged, and then waits for a new one.
    """

    def __init__(self, manager: Any, feed: Feed) -> None:
        self.unplugged: Signal[None] = Signal()
        self.connected: list[Any] = []
        """In the order that they were plugged in."""
        self.second: Any = None
        """Player two's."""
        self._manager = manager
        self._feeds = [feed]
        self._values: list[dict[str, PadValue]] = [{}, {}]

    def share(self, second: Feed | None) -> None:
        """Send player two's pad to `second`. With None there is no player two."""
        self.release_all()
        self._feeds[1:] = [second] if second else []
        self.second = self.connected[0] if second and self.connected else None

    def poll(self, *, heard: bool = True) -> None:
        present = list(self._manager.get_devices(_GAMEPAD))
        if not (present or self.connected):
            return
        kept = [pad for pad in self.connected if pad in present]
        new = [pad for pad in present if pad not in kept]
        lost, self.connected = len(kept) < len(self.connected), kept + new
        if self.second is None or self.second not in kept:
            self.second = new[0] if new and len(self._feeds) > 1 else None
        second = [] if self.second is None else [self.second]
        hands = ([pad for pad in self.connected if pad not in second], second)
        for player in range(len(self._feeds)):
            # Read even when not heard, so that old presses do not wait in a pad's queue.
            values = read_gamepads(hands[player])
            self._set(player, values if heard else {})
        if lost:
            self.unplugged.emit(None)

    def release_all(self) -> None:
        for player in range(len(self._feeds)):
            self._set(player, {})

    def _set(self, player: int, values: dict[str, PadValue]) -> None:
        before, self._values[player], feed = self._values[player], values, self._feeds[player]
        for key, value in before.items():
            if key not in values:
                feed(key, (0.0, 0.0) if isinstance(value, tuple) else 0.0)
        for key, value in values.items():
            if before.get(key) != value:
                feed(key, value)


def read_gamepads(pads: Iterable[Any]) -> dict[str, PadValue]:
    """The controls that are not at rest. Where pads differ, the one pushed furthest wins."""
    values: dict[str, PadValue] = {}
    strongest: dict[str, float] = {}

    def offer(key: str, value: PadValue, strength: float) -> None:
        if strength > strongest.get(key, 0.0):
            values[key], strongest[key] = value, strength

    for pad in pads:
        pad.poll()
        # Taking the events empties their queue, and shows taps too short to last until a poll.
        events = pad.get_button_events().events if pad.has_button_event() else ()
        touched = [event.button for event in events if event.type == event.T_down]
        for key, button in _BUTTONS.items():
            offer(key, 1.0, pad.find_button(button).pressed or button in touched)
        for key, (axis, button) in _TRIGGERS.items():
            state = pad.find_axis(axis)
            pull = state.value if state.known else float(pad.find_button(button).pressed)
            offer(key, pull, pull)
        for key, (across, along) in _STICKS.items():
            tilt = (pad.find_axis(across).value, pad.find_axis(along).value)
            offer(key, tilt, hypot(*tilt))
    return values
