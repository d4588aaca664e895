"""A player's own keys, laid over those of the mapping contexts."""

from collections.abc import Callable, Iterable

from .controls import DEVICES, Control, Device, controls_of, device_of, key_label
from .keys import AXES_2D, InputError, key_name
from .mappings import Mapping, MappingContext

FIXED_KEYS = ("escape", "pad_start", "mouse_move")
"""They keep their meaning, so that no choice of keys can lock a player out of the menu."""
MAX_KEYS = 8

Changes = dict[tuple[Device, str, str], tuple[str, ...]]
"""The keys of each changed control, by device, context id and control name."""


class Keymap:
    def __init__(self, changes: Changes | None = None) -> None:
        self.changes: Changes = changes or {}

    def keys(self, control: Control, device: Device) -> tuple[str, ...]:
        usual = tuple(dict.fromkeys(mapping.key for mapping in control.defaults(device)))
        chosen = self.changes.get((device, control.context, control.name))
        if chosen is None:
            return usual
        fitting = (key for key in chosen if (key in AXES_2D) == control.is_axis)
        return (*(key for key in usual if key in FIXED_KEYS), *fitting)

    def apply(self, context: MappingContext) -> MappingContext:
        """The context with these keys, each with the modifiers of the one that it replaces."""
        if not any(changed == context.id for _, changed, _ in self.changes):
            return context
        mappings = [
            mapping
            for control in controls_of(context)
            for device in DEVICES
            for mapping in self._mappings(control, device)
        ]
        return context.model_copy(update={"mappings": tuple(mappings)})

    def rebind(
        self,
        control: Control,
        slot: int,
        key: str,
        others: Iterable[Control] = (),
        together: Callable[[str, str], bool] = lambda *_: True,
    ) -> list[tuple[Control, str | None]]:
        """Put a key in one of a control's slots. Returns who had it, and what they got for it.

        It is taken only from those `others` whose contexts are used `together` with this one.
        """
        key = key_name(key)
        device = device_of(key)
        keys = list(self.keys(control, device))
        old = keys[slot] if slot < len(keys) else None
        _refuse_fixed(key, old)
        if (key in AXES_2D) != control.is_axis:
            raise InputError(
                f"{control.title} needs {'a stick' if control.is_axis else 'a button'}"
            )
        if key in keys:
            if old is not None:
                keys[keys.index(key)], keys[slot] = old, key
                self._set(control, device, keys)
            return []
        keys[slot : slot + 1] = [key]
        self._set(control, device, keys)
        losers = []
        for other in others:
            theirs = self.keys(other, device)
            if other is control or key not in theirs or _chords(other) != _chords(control):
                continue
            if other.context == control.context or together(control.context, other.context):
                self._set(other, device, [old if one == key else one for one in theirs])
                losers.append((other, old))
        return losers

    def unbind(self, control: Control, device: Device, slot: int) -> None:
        keys = list(self.keys(control, device))
        _refuse_fixed(*keys[slot : slot + 1])
        del keys[slot : slot + 1]
        self._set(control, device, keys)

    def reset(self, device: Device) -> None:
        self.changes = {place: keys for place, keys in self.changes.items() if place[0] != device}

    def _set(self, control: Control, device: Device, keys: Iterable[str | None]) -> None:
        place = (device, control.context, control.name)
        wanted = tuple(dict.fromkeys(key for key in keys if key is not None))
        self.changes.pop(place, None)
        if wanted != self.keys(control, device):
            self.changes[place] = tuple(key for key in wanted if key not in FIXED_KEYS)

    def _mappings(self, control: Control, device: Device) -> list[Mapping]:
        usual = control.defaults(device)
        if (device, control.context, control.name) not in self.changes:
            return usual
        models = usual or control.mappings
        return [
            models[min(slot, len(models) - 1)].model_copy(update={"key": key})
            for slot, key in enumerate(self.keys(control, device))
        ]


def _chords(control: Control) -> str | None:
    return control.mappings[0].chord


def _refuse_fixed(*keys: str | None) -> None:
    for key in keys:
        if key in FIXED_KEYS:
            raise InputError(f"{key_label(key)} cannot be changed")
