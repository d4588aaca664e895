"""Turns actions into commands, by what a pawn's input configs let a human do."""

from collections.abc import Iterable, Sequence
from itertools import compress
from math import isfinite
from typing import Any, NoReturn

import numpy as np
from gymnasium import spaces
from msgspec.structs import replace

from sheliak.core import Command, SheliakError, did_you_mean
from sheliak.gameplay.actions import AddInputBindings
from sheliak.gameplay.environment import Environment
from sheliak.gameplay.game import Game
from sheliak.gameplay.players import Player

_MOVE, _LOOKS = "input.move", ("input.look", "input.lookrate")
_STICK = (0.0, 1.0, -1.0)


class ActionError(SheliakError, ValueError):
    """An action is not in its space. Nothing has been stepped."""


class Inputs:
    """What the agents' pawns can be told, whichever scheme tells them."""

    def __init__(self, game: Game, players: Iterable[Player], settings: Environment) -> None:
        configs = [player.pawn_data and player.pawn_data.input_config for player in players]
        for planned, _ in game.loader._applied:
            if isinstance(planned.action, AddInputBindings):
                configs += planned.action.configs
        tags = {tag.lower(): tag for one in configs if one for tag in one.actions.values()}
        self.moves = _MOVE in tags
        self.looks = any(look in tags for look in _LOOKS)
        known = {
            key: tag
            for key, tag in tags.items()
            if key != _MOVE and key not in _LOOKS and not key.startswith("ui.")
        }
        for tag in settings.buttons or ():
            if tag.lower() not in known:
                hint = did_you_mean(tag, known.values())
                raise SheliakError(f"no input config of the pawn has the button {tag!r}{hint}")
        wanted = known if settings.buttons is None else [t.lower() for t in settings.buttons]
        ignored = [tag.lower() for tag in settings.ignored_buttons]
        self.buttons = tuple(known[key] for key in dict.fromkeys(wanted) if key not in ignored)
        self.turns = settings.turns if self.looks else ()
        self.tilts = settings.tilts if self.looks else ()
        self.requests = tuple(request.as_request() for request in settings.requests)
        if not (self.moves or self.turns or self.tilts or self.buttons or self.requests):
            raise SheliakError(f"the pawn of {game.experience.id} has no input for an agent to use")


class _Scheme:
    """An action is its axes, then its buttons, then any choice of request. All zeros is idle."""

    space: spaces.Space[Any]

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        axes: dict[str, Sequence[float]] = {
            "right": _STICK * inputs.moves,
            "forward": _STICK * inputs.moves,
            "turn": _either_way(inputs.turns),
            "tilt": _either_way(inputs.tilts),
        }
        self._axes = {name: steps for name, steps in axes.items() if steps}
        self._slots = [list(axes).index(name) for name in self._axes]
        self.names = (*self._axes, *inputs.buttons, *["request"] * bool(inputs.requests))

    def _numbers(self, action: Any) -> list[Any]:
        try:
            array = action if type(action) is np.ndarray else np.asarray(action)
        except (ValueError, TypeError):
            array = np.asarray(None)
        if array.dtype.kind not in "iufb":
            raise ActionError(f"an action holds {len(self.names)} numbers, not {action!r:.80}")
        if array.shape != (len(self.names),):
            raise ActionError(
                f"an action has the shape ({len(self.names)},), for {', '.join(self.names)}; "
                f"this has {array.shape}"
            )
        return array.tolist()  # type: ignore[no-any-return]

    def _command(
        self, player: Player, axes: list[float], buttons: Iterable[Any], request: int
    ) -> Command:
        inputs, controller = self._inputs, player.controller
        right, forward, turn, tilt = axes
        yaw = pitch = 0.0
        if inputs.looks and controller is not None:
            yaw, pitch = controller.yaw + turn, controller.pitch + tilt
        held = tuple(compress(inputs.buttons, buttons))
        requests = (inputs.requests[request - 1],) if request else ()
        return Command((right, forward), yaw, pitch, held=held, requests=requests)

    def _refuse(self, index: int, value: float, wanted: str) -> NoReturn:
        shown = "NaN" if value != value else value
        raise ActionError(f"action[{index}], {self.names[index]}, is {shown}: it must be {wanted}")


class DiscreteActions(_Scheme):
    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs)
        choices: list[Sequence[float]] = [*self._axes.values(), *[(0, 1)] * len(inputs.buttons)]
        if inputs.requests:
            choices.append(range(len(inputs.requests) + 1))
        # Looking a choice up both checks it and gives its meaning.
        self._meanings = [dict(enumerate(meanings)) for meanings in choices]
        self.space = spaces.MultiDiscrete([len(meanings) for meanings in choices])

    def command(self, player: Player, action: Any) -> Command:
        numbers = self._numbers(action)
        meant: list[Any] = list(map(dict.get, self._meanings, numbers))
        if None in meant:
            index = meant.index(None)
            last = len(self._meanings[index]) - 1
            self._refuse(index, numbers[index], f"a whole number from 0 to {last}")
        axes = [0.0, 0.0, 0.0, 0.0]
        for slot, amount in zip(self._slots, meant, strict=False):
            axes[slot] = amount
        request = meant[-1] if self._inputs.requests else 0
        return self._command(player, axes, meant[len(self._slots) :], request)


class ContinuousActions(_Scheme):
    """Each number is from -1 to 1, and is clipped to that. A button is down above 0."""

    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs)
        self.space = spaces.Box(-1.0, 1.0, (len(self.names),), np.float32)

    def command(self, player: Player, action: Any) -> Command:
        numbers = self._numbers(action)
        for index, number in enumerate(numbers):
            if not isfinite(number):
                self._refuse(index, number, "a finite number")
        numbers = [min(max(number, -1.0), 1.0) for number in numbers]
        axes = [0.0, 0.0, 0.0, 0.0]
        for slot, steps, amount in zip(self._slots, self._axes.values(), numbers, strict=False):
            axes[slot] = amount * max(steps)
        request = round(max(numbers[-1], 0.0) * len(self._inputs.requests))
        return self._command(player, axes, [n > 0 for n in numbers[len(self._slots) :]], request)


def continued(command: Command) -> Command:
    """For a step's later ticks. What happens once is left out, and a new life keeps its view."""
    if command.camera is None:
        return Command(command.move, held=command.held)
    return replace(command, yaw=None, pitch=None, pressed=(), released=(), requests=())


def _either_way(steps: Sequence[float]) -> tuple[float, ...]:
    return (0.0, *(side * step for step in steps for side in (1, -1))) if steps else ()
