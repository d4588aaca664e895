import subprocess
import sys
from math import dist

import pytest

from sheliak import Command
from sheliak.gameplay.interactions import Interactor
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.characters import mannequin
from tests.support.greetings import approach, catalog, interactor, open_square, until


def drawn(replica, player):
    shown = replica.scene.actors[player.pawn.id].get(Interactor)
    return shown.pose_at(replica.scene.clock.now, mannequin())


def test_a_replica_and_a_late_joiner_draw_it_in_step_and_blend_it_in_and_out():
    with open_square() as match, Replica(catalog(), "square") as early:
        (ada, bob), commands = approach(match, "takedown")
        viewer, weights = match.watch(), []
        until(match, commands, lambda: interactor(bob).busy)
        for _ in range(20):
            early.apply(viewer.frame())
            overlay = drawn(early, bob)
            weights.append(overlay.weight if overlay else 0)
            match.step(commands)
        assert weights == sorted(weights)
        assert (weights[0], weights[4], weights[8]) == (0, pytest.approx(0.55, abs=0.01), 1)

        early.apply(viewer.frame())
        with Replica(catalog(), "square") as late:
            late.apply(match.watch().frame())
            for player in (ada, bob):
                assert drawn(late, player) == drawn(early, player)._replace(
                    clip=drawn(late, player).clip
                )
                assert drawn(late, player).time == pytest.approx(interactor(player).result.time)
            assert late.scene.actors[bob.pawn.id].get(Interactor).role == "victim"

        match.leave(ada)
        weights = []
        for _ in range(10):
            early.apply(viewer.frame())
            overlay = drawn(early, bob)
            weights.append(overlay.weight if overlay else 0)
            match.step()
        assert weights == sorted(weights, reverse=True)
        assert (weights[0], weights[4], weights[8]) == (1, pytest.approx(0.45, abs=0.01), 0)


def test_an_owner_who_predicts_is_led_like_the_rest():
    with open_square() as match, Replica(catalog(), "square", predict=True) as replica:
        (ada, _), _ = approach(match, "takedown", skew=12)
        link = Link(match, replica, ada, latency=0.1)
        for _ in range(150):
            link.tick(Command(move=(0, 1), yaw=12))
            if interactor(ada).busy and interactor(ada).result.time > 1.55:
                break
        assert interactor(ada).busy
        assert dist(replica.pawn.position, ada.pawn.position) < 0.1
        assert replica.pawn.yaw == pytest.approx(ada.pawn.yaw, abs=1)


@pytest.mark.slow
def test_elimination_loads_neither_the_search_nor_the_generator():
    code = (
        "import sys; from sheliak import Match; Match('elimination').run(1); "
        "print(*(m for m in sys.modules if 'motion.interactions' in m or m.endswith('.reel')))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code], text=True).strip()
