"""Reads every connected gamepad as if they were one."""

from collections.abc import Iterable
from math import hypot
from typing import Any

from panda3d.core import GamepadButton, InputDevice

PadValue = float | tuple[float, float]

_Axis = InputDevice.Axis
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
