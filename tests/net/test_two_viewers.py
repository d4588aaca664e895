import pytest

from sheliak import Command
from sheliak.core import SheliakError
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.commands import sheliak
from tests.support.matches import FEATURES, catalog, face_off, open_match


@pytest.mark.parametrize("latency", [0.0, 0.1])
def test_one_link_carries_each_players_commands_and_frames(latency):
    with (
        open_match() as match,
        Replica(catalog(), "range", predict=latency > 0) as first,
        Replica(catalog(), "range", predict=latency > 0) as second,
    ):
        ada, bob = face_off(match)
        link = Link(match, first, ada, latency)
        link.add(second, bob)
        tick = match.tick
        for _ in range(20):
            link.tick(Command(move=(1, 0), yaw=0), Command(move=(-1, 0), yaw=0))
        assert match.tick == tick + 20
        assert first.pawn.position.x > 2 and second.pawn.position.x < -2
        with pytest.raises(SheliakError, match="its own replica"):
            link.add(second, None)


def test_two_players_in_a_game_for_one_is_an_error():
    solo = FEATURES.parent / "solo"
    assert (
        "AllowSplitScreen"
        in sheliak("play", "solo", "--players", 2, "--content", solo, status=2).err
    )
