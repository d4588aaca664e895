"""The keys that one player has now, in words."""

from collections.abc import Iterable
from typing import Literal

from sheliak.gameplay.input import MappingContext
from sheliak.gameplay.input.controls import Control, Device, controls_of, key_label
from sheliak.gameplay.input.keymap import Keymap

from .stand_in import stand_in_label

Hands = Literal["keyboard", "gamepad", "stand_in"]
"""What a player plays with."""

_WAYS = ("forward", "up", "left", "back", "down", "right", "")


def key_hints(
    contexts: Iterable[MappingContext], keymap: Keymap, hands: Hands
) -> list[dict[str, str]]:
    """A row of `action`, `title` and `keys` for each action that has a key: its first one."""
    actions: dict[str, list[Control]] = {}
    for context in sorted(contexts, key=lambda context: context.priority):
        for control in controls_of(context):
            actions.setdefault(control.action.lower(), []).append(control)
    device: Device = "keyboard" if hands == "keyboard" else "gamepad"
    label = stand_in_label if hands == "stand_in" else key_label
    rows = []
    for action, controls in actions.items():
        firsts: dict[str, str] = {}
        for control in sorted(controls, key=lambda control: _WAYS.index(control.direction)):
            for key in keymap.keys(control, device)[:1]:
                firsts.setdefault(control.direction, label(key))
        if keys := firsts.get("") or " ".join(firsts.values()):
            rows.append({"action": action, "title": controls[0].action_title, "keys": keys})
    return rows
