"""The settings, with their ranges and defaults."""

import re
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from sheliak.content.errors import quoted
from sheliak.core import Signal, did_you_mean
from sheliak.gameplay.input.keymap import Keymap

USUAL_FIELD_OF_VIEW = 80
"""Cameras are written for this setting. Another widens or narrows them in proportion."""
MAX_NAME = 20
_SIZE = re.compile(r"\s*([0-9]{3,4})\s*[xX×]\s*([0-9]{3,4})\s*")


@dataclass(frozen=True)
class Option:
    name: str
    tab: str
    title: str
    default: Any
    note: str

    def checked(self, value: object) -> Any:
        """The value in its own spelling. Raises ValueError."""
        raise NotImplementedError

    def stepped(self, value: Any, step: int) -> Any:
        return value

    def text(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Switch(Option):
    def checked(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise ValueError(f"must be true or false, not {quoted(value)}")
        return value

    def stepped(self, value: bool, step: int) -> bool:
        return not value

    def text(self, value: bool) -> str:
        return "On" if value else "Off"


@dataclass(frozen=True)
class Amount(Option):
    low: float
    high: float
    step: float
    form: str

    def checked(self, value: object) -> float:
        number = isinstance(value, int | float) and not isinstance(value, bool)
        if number and self.low <= value <= self.high:  # type: ignore[operator]
            return float(value)  # type: ignore[arg-type]
        raise ValueError(f"must be a number from {self.low} to {self.high}, not {quoted(value)}")

    def stepped(self, value: float, step: int) -> float:
        steps = round(value / self.step) + step
        return float(min(max(round(steps * self.step, 4), self.low), self.high))

    def at(self, share: float) -> float:
        return self.stepped(self.low + share * (self.high - self.low), 0)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def text(self, value: float) -> str:
        return self.form.format(value)


@dataclass(frozen=True)
class Choice(Option):
    choices: tuple[str, ...]

    def checked(self, value: object) -> str:
        if not isinstance(value, str) or (word := value.strip().lower()) not in self.choices:
            names, hint = ", ".join(self.choices), did_you_mean(str(value)[:80], self.choices)
            raise ValueError(f"must be one of {names}, not {quoted(value)}{hint}")
        return word

    def stepped(self, value: str, step: int) -> str:
        if value not in self.choices:
            return self.choices[0]
        return self.choices[(self.choices.index(value) + step) % len(self.choices)]

    def text(self, value: str) -> str:
        return value.capitalize()


@dataclass(frozen=True)
class WindowSize(Choice):
    def checked(self, value: object) -> str:
        found = _SIZE.fullmatch(value) if isinstance(value, str) else None
        if found is None or not all(180 <= int(side) <= 8192 for side in found.groups()):
            raise ValueError(f'must be like "1280x720", each from 180 to 8192, not {quoted(value)}')
        return f"{int(found[1])}x{int(found[2])}"

    def text(self, value: str) -> str:
        return value.replace("x", " × ")


@dataclass(frozen=True)
class Name(Option):
    def checked(self, value: object) -> str:
        name = " ".join(value.split()) if isinstance(value, str) else ""
        if not (0 < len(name) <= MAX_NAME and all(map(is_letter, name))):
            raise ValueError(f"must be text of 1 to {MAX_NAME} characters, not {quoted(value)}")
        return name


def is_letter(character: str) -> bool:
    """Whether a name may hold it."""
    return character.isprintable()


_SIZES = ("960x540", "1280x720", "1600x900", "1920x1080", "2560x1440", "3840x2160")
_QUALITIES = ("auto", "low", "high")
_TIMES = (0.1, 4, 0.05, "{:.2f} ×")
_ALL = (
    Name("name", "general", "Player name", "You", "As the scoreboard shows it"),
    Amount("volume", "general", "Volume", 1.0, "Of every sound", 0, 1, 0.05, "{:.0%}"),
    Amount(
        "field_of_view",
        "general",
        "Field of view",
        float(USUAL_FIELD_OF_VIEW),
        "Degrees across the window",
        *(60, 120, 1, "{:.0f}°"),
    ),
    WindowSize("window", "general", "Window size", "1280x720", "In pixels", _SIZES),
    Switch("fullscreen", "general", "Full screen", False, "At the desktop's size"),
    Choice("quality", "general", "Quality", "auto", "Applies from the next match", _QUALITIES),
    Amount("mouse_sensitivity", "aiming", "Mouse sensitivity", 1.0, "Less while zoomed", *_TIMES),
    Switch("invert_mouse", "aiming", "Invert mouse", False, "Push forward to look down"),
    Amount("stick_sensitivity", "aiming", "Stick sensitivity", 1.0, "Less while zoomed", *_TIMES),
    Switch("invert_stick", "aiming", "Invert stick", False, "Push forward to look down"),
    Switch("aim_assist", "aiming", "Aim assist", True, "Steadies a stick over an enemy"),
)
OPTIONS = MappingProxyType({option.name: option for option in _ALL})


class Settings:
    """`settings["volume"] = 0.5`. A value out of range raises ValueError."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {name: option.default for name, option in OPTIONS.items()}
        self.keymap = Keymap()
        self.changed: Signal[str] = Signal()
        """Emits an option's name, or `keys`."""

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if (value := OPTIONS[name].checked(value)) != self.values[name]:
            self.values[name] = value
            self.changed.emit(name)

    @property
    def window_size(self) -> tuple[int, int]:
        width, height = self.values["window"].split("x")
        return int(width), int(height)
