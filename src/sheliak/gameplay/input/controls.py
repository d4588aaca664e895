"""A mapping context as a player sees it: named controls, each with its keys."""

import re
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from .keys import AXES_2D
from .mappings import Mapping, MappingContext

Device = Literal["keyboard", "gamepad"]
"""The mouse counts as part of the keyboard."""
DEVICES: tuple[Device, ...] = ("keyboard", "gamepad")

_LABELS = MappingProxyType(
    {
        "escape": "Esc",
        "left_shift": "Shift",
        "left_ctrl": "Ctrl",
        "left_alt": "Alt",
        "mouse_move": "Mouse",
        "mouse_left": "Left mouse",
        "mouse_right": "Right mouse",
        "mouse_middle": "Middle mouse",
        "pad_up": "D-pad up",
        "pad_down": "D-pad down",
        "pad_left": "D-pad left",
        "pad_right": "D-pad right",
        "pad_left_shoulder": "LB",
        "pad_right_shoulder": "RB",
        "pad_left_trigger": "LT",
        "pad_right_trigger": "RT",
        "pad_left_stick_button": "L3",
        "pad_right_stick_button": "R3",
    }
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|[\W_]+")


def device_of(key: str) -> Device:
    return "gamepad" if key.startswith("pad_") else "keyboard"


def key_label(key: str) -> str:
    return _LABELS.get(key) or key.removeprefix("pad_").replace("_", " ").capitalize()


@dataclass(frozen=True, eq=False)
class Control:
    """An action of one context, or one direction of an action that has several."""

    context: str
    action: str
    direction: str
    mappings: tuple[Mapping, ...]
    devices: tuple[Device, ...]
    """Those on which it can have keys."""

    @property
    def action_title(self) -> str:
        words = _WORD_BREAK.sub(" ", self.action).strip().capitalize()
        return words.removesuffix(" rate") or self.action

    @property
    def title(self) -> str:
        return f"{self.action_title} {self.direction}".strip()

    @property
    def name(self) -> str:
        """As a settings file spells it: `next_slot`, `move_forward`."""
        return _WORD_BREAK.sub("_", f"{self.action} {self.direction}".strip()).lower()

    @property
    def is_axis(self) -> bool:
        return self.mappings[0].key in AXES_2D

    def defaults(self, device: Device) -> list[Mapping]:
        return [mapping for mapping in self.mappings if device_of(mapping.key) == device]


def controls_of(context: MappingContext) -> list[Control]:
    actions: dict[str, list[Mapping]] = {}
    for mapping in context.mappings:
        actions.setdefault(mapping.action.lower(), []).append(mapping)
    controls = []
    for mappings in actions.values():
        ways: dict[str, list[Mapping]] = {}
        for mapping in mappings:
            ways.setdefault(_direction(mapping), []).append(mapping)
        if list(ways) == ["right"]:
            controls.append(Control(context.id, mappings[0].action, "", tuple(mappings), DEVICES))
            continue
        on_axes = [device_of(mapping.key) for mapping in ways.get("", ())]
        for direction, group in ways.items():
            own = [device_of(mapping.key) for mapping in group]
            devices = tuple(d for d in DEVICES if d in own or (direction and d not in on_axes))
            controls.append(Control(context.id, group[0].action, direction, tuple(group), devices))
    return controls


def _direction(mapping: Mapping) -> str:
    if mapping.key in AXES_2D:
        return ""
    x, y = mapping.modified((1.0, 0.0))
    if abs(x) >= abs(y):
        return "right" if x >= 0 else "left"
    up, down = ("forward", "back") if mapping.action.lower() == "move" else ("up", "down")
    return up if y > 0 else down
