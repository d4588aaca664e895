"""What the settings screen shows, and what its buttons do."""

from contextlib import suppress
from math import ceil
from typing import Any

from sheliak.gameplay.input.controls import DEVICES, Control, Device, device_of, key_label
from sheliak.gameplay.input.keymap import FIXED_KEYS
from sheliak.gameplay.input.keys import AXES_2D, InputError

from .installed import InstalledControls
from .name_entry import NameEntry
from .options import OPTIONS, Amount, Name, Option, Settings

TABS = {"general": "General", "aiming": "Aiming", "keyboard": "Keyboard", "gamepad": "Gamepad"}
ACTIONS = ("settings", "close_settings", "settings_tab", "adjust", "rename", "rebind", "reset")
_SLOTS = 2
_WAIT = 8.0
"""Seconds that it waits for a key, so that a player without that device is not stuck."""


class SettingsPage:
    """It keeps the HUD's paths under `settings.` in `values`."""

    def __init__(
        self, settings: Settings, controls: InstalledControls, values: dict[str, Any]
    ) -> None:
        self.open = False
        self._settings, self._controls, self._values = settings, controls, values
        self._tab = "general"
        self._notice = ""
        self._awaited: tuple[Control, Device, int] | None = None
        self._wait = 0.0
        self._entry: NameEntry | None = None
        self._show()

    @property
    def asking(self) -> bool:
        """Whether it wants every press for itself."""
        return self._awaited is not None or self._entry is not None

    @property
    def spelling(self) -> bool:
        return self._entry is not None

    def act(self, action: str, value: str) -> None:
        """Do one of `ACTIONS`. A value that names nothing does nothing."""
        self._notice = ""
        name, _, how = value.partition(" ")
        if action in ("settings", "close_settings"):
            self.open, self._awaited, self._entry = action == "settings", None, None
            self._tab = "general"
        elif action == "settings_tab" and name in TABS:
            self._tab = name
        elif action == "adjust" and name in OPTIONS:
            self._adjust(OPTIONS[name], how)
        elif action == "rename":
            self._entry = NameEntry(self._settings["name"])
        elif action == "rebind" and self._tab in DEVICES:
            with suppress(ValueError, IndexError):
                self._await(self._controls.all[int(name)], self._tab, abs(int(how)))
        elif action == "reset":
            self._reset()
        self._show()

    def press(self, key: str) -> None:
        """Answer what it is `asking`. A stick counts as pressed when it is pushed far."""
        if self._entry is not None:
            self._spell(self._entry, key)
        elif self._awaited is not None:
            self._capture(*self._awaited, key)
        self._show()

    def type(self, character: str) -> None:
        if self._entry is not None:
            self._entry.type(character)
            self._show()

    def update(self, dt: float) -> None:
        if self._awaited is not None:
            self._wait -= dt
            self._values["settings.seconds"] = ceil(self._wait)
            if self._wait <= 0:
                self._awaited = None
                self._show()

    def _adjust(self, option: Option, how: str) -> None:
        settings, name = self._settings, option.name
        if how in ("+", "-"):
            settings[name] = option.stepped(settings[name], 1 if how == "+" else -1)
        elif isinstance(option, Amount):
            with suppress(ValueError, OverflowError):
                settings[name] = option.at(float(how))

    def _reset(self) -> None:
        if self._tab in DEVICES:
            self._settings.keymap.reset(self._tab)
            self._settings.changed.emit("keys")
        for option in OPTIONS.values():
            if option.tab == self._tab and not isinstance(option, Name):
                self._settings[option.name] = option.default
        self._notice = f"{TABS[self._tab]} settings are back to their defaults."

    def _await(self, control: Control, device: Device, slot: int) -> None:
        keys = self._settings.keymap.keys(control, device)
        if device == "keyboard" and control.is_axis:
            self._notice = f"{control.title} is always the mouse."
        elif slot < len(keys) and keys[slot] in FIXED_KEYS:
            self._notice = f"{key_label(keys[slot])} cannot be changed."
        else:
            self._awaited, self._wait = (control, device, slot), _WAIT

    def _capture(self, control: Control, device: Device, slot: int, key: str) -> None:
        keymap = self._settings.keymap
        if key in ("escape", "pad_start") or (key == "pad_b" and device == "keyboard"):
            self._awaited = None
            return
        try:
            if key == "delete":
                keymap.unbind(control, device, slot)
            elif device_of(key) == device and (key in AXES_2D) == control.is_axis:
                others = self._controls
                swaps = keymap.rebind(control, slot, key, others.all, others.together)
                self._notice = _swaps_text(key, swaps)
            else:
                return
        except InputError as error:
            self._notice = f"{error}."
        self._awaited = None
        self._settings.changed.emit("keys")

    def _spell(self, entry: NameEntry, key: str) -> None:
        entry.press(key)
        if key in ("enter", "pad_a") and entry.text.strip():
            self._settings["name"] = entry.text
        if key in ("enter", "pad_a", "escape", "pad_b", "pad_start"):
            self._entry = None

    def _show(self) -> None:
        tab, awaited = self._tab, self._awaited
        shown = {
            "open": self.open,
            "tabs": [{"id": one, "title": TABS[one], "selected": one == tab} for one in TABS],
            "options": [self._option_row(one) for one in OPTIONS.values() if one.tab == tab],
            "controls": self._control_rows(tab) if tab in DEVICES else [],
            "notice": self._notice,
            "prompt": "" if awaited is None else _prompt(*awaited[:2]),
            "awaited": "" if awaited is None else awaited[0].title,
            "seconds": ceil(self._wait),
            "typing": self._entry is not None,
            "typed": "" if self._entry is None else self._entry.text,
        }
        self._values.update({f"settings.{name}": value for name, value in shown.items()})

    def _option_row(self, option: Option) -> dict[str, Any]:
        value = self._settings[option.name]
        kind = "text" if isinstance(option, Name) else "stepper"
        return {
            "id": option.name,
            "title": option.title,
            "note": option.note,
            "text": option.text(value),
            "kind": "slider" if isinstance(option, Amount) else kind,
            "share": option.share(value) if isinstance(option, Amount) else None,
        }

    def _control_rows(self, device: Device) -> list[dict[str, Any]]:
        rows, last = [], ""
        for index, control in enumerate(self._controls.all):
            if device in control.devices:
                feature = control.context.partition(":")[0]
                keys = [
                    *map(key_label, self._settings.keymap.keys(control, device)),
                    *[""] * _SLOTS,
                ]
                slots = [{"id": f"{index} {slot}", "key": keys[slot]} for slot in range(_SLOTS)]
                group = "" if feature == last else feature.replace("_", " ")
                rows.append(
                    {"title": control.title, "group": group, "slots": slots, "bound": bool(keys[0])}
                )
                last = feature
        return rows


def _prompt(control: Control, device: Device) -> str:
    if device == "keyboard":
        return "Press a key or a mouse button"
    return "Push a stick" if control.is_axis else "Press a button"


def _swaps_text(key: str, swaps: list[tuple[Control, str | None]]) -> str:
    """A control that games share may take its key from one in each of them."""
    losers: dict[str | None, list[str]] = {}
    for loser, given in swaps:
        losers.setdefault(given, []).append(loser.title)
    return " ".join(_swap_text(key, titles, given) for given, titles in losers.items())


def _swap_text(key: str, titles: list[str], given: str | None) -> str:
    names, verb = " and ".join(titles), "is" if len(titles) == 1 else "are"
    if given is None:
        return f"{key_label(key)} was taken from {names}."
    return f"{key_label(key)} was swapped: {names} {verb} now {key_label(given)}."
