"""examples/wave_survival: a game made from the manual alone, as its author would run it."""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest

from sheliak.lab import Scenario
from sheliak.match import HudModel, Replica, check_content, open_catalog
from sheliak.net import Link
from tests.support.commands import sheliak

GAME = "wave_survival"
EXAMPLE = Path(__file__).parents[1] / "examples" / GAME


@cache
def catalog():
    return open_catalog(EXAMPLE, [f"experiences/{GAME}.rules.Waves.squads.0.count=0"])


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / GAME)


def test_it_has_no_error_or_warning():
    report = check_content(catalog(), [GAME])
    assert not report.errors and not report.warnings


def test_a_viewer_sees_the_shop_and_a_purchase():
    with Scenario(GAME, catalog=catalog()) as game, Replica(catalog(), GAME) as replica:
        ada = game.add_player("Ada")
        shopper = ada.actor.components["Shopper"]
        game.wait_until(lambda: shopper.open)
        shopper.coins = 45
        game.request(ada, "Buy", ware=f"{GAME}:wares/rifle")
        assert game.items(ada) == ["pistol", "rifle"]

        link, hud = Link(game, replica, ada), HudModel(replica)
        for _ in range(8):
            link.tick()
        assert hud.get("player.Shopper.open") and hud.get("player.Shopper.coins") == 5
        sold = [row["title"] for row in hud.get("player.Shopper.stock") if row["sold_out"]]
        assert sold == ["Rifle"]


def test_a_scenario_spawns_the_pawn_and_not_its_controller_of_the_same_name():
    with Scenario(GAME, catalog=catalog()) as game:
        assert game.spawn("brute", at=(0, 9, 0), team=2).is_a(f"{GAME}:pawns/brute")


@pytest.mark.parametrize(
    "text", ['{"kind": "sheliak.slot", "form', '{"kind": "sheliak.slot", "format": 99}']
)
def test_a_cut_or_newer_best_score_is_reported_and_left_as_it_is(tmp_path, caplog, text):
    slot = tmp_path / GAME / "best.json"
    slot.parent.mkdir()
    slot.write_text(text)
    with Scenario(GAME, catalog=catalog(), saves=tmp_path) as game:
        game.kill(game.spawn("brute", at=(0, 9, 0), team=2))
        game.run(0.1)
        assert game.find("Survival")[0].components["Survival"].best > 0
    assert slot.read_text() == text and str(slot) in caplog.text


@pytest.mark.slow
def test_its_own_scenarios_pass(copy):
    assert " passed" in sheliak("test", cwd=copy).out


@pytest.mark.slow
def test_bots_play_to_the_end_and_a_later_process_keeps_their_score(copy, tmp_path):
    saves, slot = ("--saves", tmp_path / "saves"), tmp_path / "saves" / GAME / "best.json"
    summary = json.loads(sheliak("sim", GAME, "--json", *saves, cwd=copy).out)
    assert summary["finished"] and summary["scores"]["1"] > 1000

    told = sheliak("sim", GAME, "--seconds", 20, "--log", "requests", *saves, cwd=copy)
    assert "-- Wave 1 --" in told.out and "eliminated an enemy (grunt)" in told.out
    assert "refused Buy" in told.err
    assert json.loads(slot.read_text())["data"] == summary["scores"]["1"]
