"""Real matches, kept short: first to 5 kills, with no warm-up."""

import json
import re

import pytest

from sheliak.lab import run_batch
from tests.support.batches import SHORT_ELIMINATION, replay_arguments
from tests.support.commands import sheliak

pytestmark = pytest.mark.slow


def test_equal_teams_win_half_and_double_damage_wins_clearly_more(tmp_path):
    def play(name, **options):
        result = run_batch(
            "elimination", out=tmp_path / name, overrides=SHORT_ELIMINATION, **options
        )
        assert {row["status"] for row in result.rows} == {"finished"}
        return result.rows, result.win_rates["All matches"].interval(0.99)

    rows, (low, high) = play("equal", matches=400)
    assert len({row["hash"] for row in rows}) == 400
    assert [row["a_team"] for row in rows] == [1, 2] * 200
    assert low < 0.5 < high
    _, (doubled_low, _) = play("doubled", matches=100, sides={"a.damage": 2})
    assert doubled_low > high


def test_a_rows_command_gives_its_hash_and_a_replay_that_verifies(tmp_path):
    result = run_batch(
        "elimination",
        matches=4,
        out=tmp_path,
        sweep={"map": ["observatory", "quarry"]},
        sides={"a.damage": 1.5, "b.skill": "hard"},
        overrides=SHORT_ELIMINATION,
        workers=1,
    )
    # The last was played on assets that earlier matches had used.
    row, replay = result.rows[-1], tmp_path / "match.replay"
    again = json.loads(sheliak(*replay_arguments(row), "--json", "--record", replay).out)
    assert (again["hash"], again["winner"]) == (row["hash"], row["winner"])
    sheliak("replay", replay, "--verify")
    report = result.report.read_text()
    assert len(re.findall('<img src="data:image/png', report)) == 6
    assert "<b>rifle</b>" in report
    assert f"Everyone: {sum(row['deaths'] for row in result.rows[:4])}<" in report


@pytest.mark.parametrize(
    ("experience", "teams"), [("arena", [1, 2, 3, 4]), ("ninja", [1] * 4), ("plaza", [1, 2, 3, 4])]
)
def test_side_a_takes_every_team_that_has_players(tmp_path, experience, teams):
    result = run_batch(
        experience, matches=4, out=tmp_path, seconds=3, sides={"a.damage": 2}, workers=1
    )
    assert [row["a_team"] for row in result.rows] == teams
    assert {row["status"] for row in result.rows} == {"stopped"}
    again = json.loads(sheliak(*replay_arguments(result.rows[3]), "--json").out)
    assert again["hash"] == result.rows[3]["hash"]
