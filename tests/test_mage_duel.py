"""examples/mage_duel: a game of data alone, as its author would run it."""

import json
import shutil
from pathlib import Path

import pytest

from sheliak.match import check_content, open_catalog
from tests.support.commands import sheliak

GAME = "mage_duel"
EXAMPLE = Path(__file__).parents[1] / "examples" / GAME


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / GAME)


def test_it_has_no_error_or_warning():
    report = check_content(open_catalog(EXAMPLE), [GAME])
    assert not report.errors and not report.warnings


@pytest.mark.slow
def test_its_own_scenarios_pass(copy):
    assert " passed" in sheliak("test", cwd=copy).out


@pytest.mark.slow
@pytest.mark.parametrize("bots", [2, 4])
def test_bots_play_until_a_team_has_three_rounds(copy, bots):
    summary = json.loads(sheliak("sim", GAME, "--bots", bots, "--json", cwd=copy).out)
    assert summary["finished"] and summary["scores"][str(summary["winner"])] == 3
