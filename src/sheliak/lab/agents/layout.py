"""Which number of an observation is which. It is fixed as an environment is made."""

from collections.abc import Sequence
from math import cos, radians

import numpy as np
from gymnasium import spaces

from sheliak.core import Component, SheliakError
from sheliak.gameplay.environment import Environment, Rays
from sheliak.gameplay.game import Game
from sheliak.gameplay.items.quick_bar import QuickBar
from sheliak.gameplay.players import Player
from sheliak.physics import Physics

from .controls import Inputs
from .kernels import BODY_FEATURES, THING_FEATURES

_SIDES = {"any": 0, "ally": 1, "enemy": -1}
_STATUS = ("grounded", "crouched", "hurt", "hurt.left", "hurt.ahead", "lead", "time_left")
_UNBOUNDED_METRES = 100.0


class Layout:
    def __init__(
        self, game: Game, players: Sequence[Player], settings: Environment, inputs: Inputs
    ) -> None:
        self.looks, self.buttons, self.tags = inputs.looks, inputs.buttons, settings.tags
        half_view = settings.field_of_view / 2 if inputs.looks else 180.0
        self.narrowest = cos(radians(half_view)) - 1e-9
        self.bounds = _bounds(game)
        """The level's middle, and half its size."""

        names = list(BODY_FEATURES)
        rays = [ray for fan in settings.rays.values() for ray in _rays_of(fan)]
        self.rays = np.array(rays, np.float64).reshape(-1, 4)
        names += [f"{name}.{n}" for name, fan in settings.rays.items() for n in range(fan.count)]

        sorts = []
        self.kinds: list[type[Component] | None] = []
        """For each sort of thing seen, its component; None for pawns."""
        for name, sort in settings.sees.items():
            sorts.append((sort.count, _SIDES[sort.side], sort.range, sort.marked, len(names)))
            is_pawn = sort.of.lower() == "pawn"
            try:
                self.kinds.append(None if is_pawn else game.library.component_class(sort.of))
            except SheliakError as error:
                raise SheliakError(f"{settings.id} sees.{name}.of: {error}".strip()) from None
            names += [f"{name}.{n}.{part}" for n in range(sort.count) for part in THING_FEATURES]
        self.sorts = np.array(sorts, np.float64).reshape(-1, 5)

        self.first_status = len(names)
        self.attributes = _attributes(players)
        bars = [player.pawn.find(QuickBar) for player in players if player.pawn is not None]
        self.slots = max((bar.size for bar in bars if bar is not None), default=0)
        names += [*_STATUS, *(name for name, _, _ in self.attributes), *self.tags]
        names += ["magazine", "spare"] if self.slots else []
        self.first_slot = len(names)
        names += [f"slot.{number}" for number in range(1, self.slots + 1)]
        self.held_columns = {tag: len(names) + n for n, tag in enumerate(self.buttons)}
        names += [f"held.{tag}" for tag in self.buttons]
        self.cooldown_columns = {tag.lower(): len(names) + n for n, tag in enumerate(self.buttons)}
        names += [f"cooldown.{tag}" for tag in self.buttons]

        self.names = tuple(names)
        self.space = spaces.Box(-1.0, 1.0, (len(names),), np.float32)


def _rays_of(fan: Rays) -> list[tuple[float, float, float, float]]:
    """A whole circle starts straight ahead, and part of one at its right. Both go leftward."""
    if fan.spread == 360 or fan.count < 2:
        yaws = np.linspace(0, 360, fan.count, endpoint=False)
    else:
        yaws = np.linspace(-fan.spread / 2, fan.spread / 2, fan.count)
    return [(yaw, radians(fan.pitch), fan.height, fan.range) for yaw in yaws.tolist()]


def _attributes(players: Sequence[Player]) -> list[tuple[str, str | None, float]]:
    """Each with the attribute that it is a share of, or else the value that reads as a half."""
    values: dict[str, float] = {}
    for player in players:
        values = player.abilities.attributes | values
    return [
        (name, f"Max{name}" if f"Max{name}" in values else None, abs(values[name]) or 1.0)
        for name in sorted(values)
    ]


def _bounds(game: Game) -> "np.typing.NDArray[np.float64]":
    physics = game.scene.find(Physics)
    if physics is None or (level := physics.collision_mesh) is None:
        return np.array([(0.0,) * 3, (_UNBOUNDED_METRES,) * 3])
    low, high = np.array(level.low), np.array(level.high)
    return np.array([(low + high) / 2, np.maximum((high - low) / 2, 5.0)])
