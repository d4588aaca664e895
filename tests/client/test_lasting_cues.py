"""What a window shows for as long as a cue lasts."""

from pathlib import Path
from unittest.mock import Mock

import pytest

from sheliak.client.assets import Assets
from sheliak.client.audio import Audio
from sheliak.client.world_view import WorldView
from sheliak.core import HandleGroup
from sheliak.lab import Scenario
from sheliak.match import HudModel, Replica
from sheliak.net import Link
from tests.support.offscreen import offscreen_checks

GAME = Path(__file__).parents[2] / "examples" / "mage_duel"

offscreen, worker = offscreen_checks(__file__, (160, 90))


@pytest.mark.slow
@offscreen
def test_a_prop_and_a_visual_last_as_long_as_their_effects(display):
    with HandleGroup() as parts:
        game = parts.add(Scenario("mage_duel", content=GAME, players=["Ada", "Bob"]))
        replica, (ada, bob) = parts.add(Replica(game.catalog, "mage_duel")), game.players
        audio = parts.add(Audio(display.base, enabled=False))
        link, assets = Link(game, replica, ada), Assets(audio)
        assets.library = replica.game.library
        # One begins before there is a view, as for a viewer who comes late.
        game.apply(bob, "stunned")
        link.tick()
        world = parts.add(WorldView(display, audio, replica, assets, parts.add(HudModel(replica))))
        stage, props, flames = world.stage, [], []
        add = stage.add_ornament
        stage.add_ornament = lambda mesh: props.append(Mock(wraps=add(mesh))) or props[-1]
        stage.play = lambda visual, *_: visual.id.endswith("flames") and flames.append(visual)

        def run(ticks):
            for _ in range(ticks):
                link.tick()
                world.update(1 / 30, 1.0)

        run(3)
        game.apply(bob, "burning")
        game.place(bob, (1, 2, 0))
        run(30)
        (stars,) = props
        assert stars.place.call_args.args[0] == pytest.approx(bob.pawn.position, abs=0.05)
        assert not stars.close.called and 14 <= len(flames) <= 18

        bob.abilities.remove_effects("Status.Hex")
        run(2)
        flames.clear()
        run(10)
        assert stars.close.call_count == 1 and not flames
