"""A window's key and mouse button events, as plain calls."""

from collections.abc import Callable
from typing import Any

from direct.showbase.DirectObject import DirectObject
from panda3d.core import ButtonThrower

from sheliak.core import Handle


def listen_to_buttons(base: Any, **calls: Callable[[str], object]) -> Handle:
    """Call with the button's name on `down`, `up`, `repeat`, `raw_down` or `raw_up`.

    `typed` is called with each character.

    A thrower of our own knows no modifiers, so Shift and Ctrl rename nothing. Offscreen there
    are no buttons, and nothing is called.
    """
    watcher = getattr(base, "mouseWatcher", None)
    if watcher is None:
        return Handle()
    thrower = ButtonThrower("buttons")
    thrower.set_specific_flag(False)
    setters = {
        "down": thrower.set_button_down_event,
        "up": thrower.set_button_up_event,
        "repeat": thrower.set_button_repeat_event,
        "raw_down": thrower.set_raw_button_down_event,
        "typed": thrower.set_keystroke_event,
        "raw_up": thrower.set_raw_button_up_event,
    }
    listener = DirectObject()
    for kind, call in calls.items():
        event = f"sheliak-button-{kind}-{id(listener)}"
        setters[kind](event)
        listener.accept(event, call)
    node = watcher.get_parent().attach_new_node(thrower)

    def stop() -> None:
        listener.ignore_all()
        node.remove_node()

    return Handle(stop)
