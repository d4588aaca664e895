"""Puts a policy in a player's slot."""

from collections.abc import Callable
from typing import Any

from sheliak.core import Command
from sheliak.gameplay.game import Game
from sheliak.gameplay.players import Player

from .blueprint import Blueprint
from .controls import continued
from .options import Options
from .senses import Senses

Policy = Callable[[Any], Any]


def policy_controller(
    policy: Policy, experience: str, **options: Any
) -> Callable[[Player], Command]:
    """A controller for a `Slot` or `hand_over`, from a function of one observation to an action.

    Give the options that it was trained with. One controller may drive many players and matches.
    """
    blueprint = Blueprint(Options.of(experience, options))
    seats: dict[Player, _Seat] = {}

    def control(player: Player) -> Command:
        if player not in seats:
            seat = seats[player] = _Seat(blueprint, policy, player)
            player.handles.add(seat.senses)
            player.handles.on_close(lambda: seats.pop(player))
        return seats[player].command()

    return control


class _Seat:
    def __init__(self, blueprint: Blueprint, policy: Policy, player: Player) -> None:
        self._blueprint, self._policy, self._player = blueprint, policy, player
        self.senses = Senses(blueprint.layout, player.scene.get(Game), [player])
        self._next_tick = 0
        self._held = Command()

    def command(self) -> Command:
        blueprint, player, clock = self._blueprint, self._player, self._player.scene.clock
        if clock.tick < self._next_tick:
            return self._held
        # A step lasts as long as in training, whatever this match's tick rate.
        seconds = blueprint.settings.frame_skip / blueprint.tick_rate
        self._next_tick = clock.tick + round(seconds * clock.tick_rate)
        observation = blueprint.observation(player, self.senses.sense()[0])
        command = blueprint.command(player, self._policy(observation))
        self._held = continued(command)
        return command
