from math import nan

import pytest

from sheliak import Match
from sheliak.core import Command
from sheliak.gameplay import Pilot


def play(listen):
    """With `listen`, every bot's commands pass through a wrapper, as for imitation learning."""
    commands = []

    def wrapped(pilot):
        return lambda dt: commands.append(pilot(dt)) or commands[-1]

    with Match("elimination", seed=3, bots=4) as match:
        for player in match.players if listen else ():
            player.controller.pilot = wrapped(player.controller.pilot)
        match.run(12)
        match.step({match.players[0]: Command(move=(1, 0), yaw=10, camera=(0, 0, 9))})
        match.run(8)
        return match.hash(), commands


def test_a_bot_plays_exactly_as_its_commands_would():
    (plain, _), (through_commands, commands) = play(False), play(True)
    assert plain == through_commands
    assert any(command.held for command in commands)


@pytest.mark.logs_errors
def test_a_look_at_nowhere_is_logged_and_spoils_no_view(caplog):
    with Match("elimination", seed=3, bots=1) as match:
        controller = match.players[0].controller
        yaw, controller.actor.get(Pilot).stance = controller.yaw, (nan, 0.0)
        match.step()
        assert controller.yaw == yaw
    assert "not finite" in caplog.text
