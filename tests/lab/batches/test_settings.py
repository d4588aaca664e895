import pytest

from sheliak import Match
from sheliak.core import SheliakError
from sheliak.lab import run_batch
from sheliak.lab.batches.plan import Plan
from sheliak.lab.batches.records import Settings
from sheliak.match import open_catalog
from tests.support.batches import RULE
from tests.support.matches import FEATURES, ROOT, face_off, heard, hurt, open_match


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sweep": {f"{RULE}.rols": [1]}}, "--sweep .*rols.*did you mean 'rolls'"),
        ({"sweep": {f"{RULE}.rolls": [1, "many"]}}, "--sweep .*rolls=many"),
        ({"sweep": {"items/nothing.damage": [1]}}, "--sweep items/nothing"),
        ({"sweep": {"a.damge": [1]}}, "did you mean 'a.damage'"),
        ({"sweep": {"a.damage": [1, "nan"]}}, "a.damage=nan: it must be a number"),
        ({"sweep": {"a.damage": "1,,2"}}, "a value is missing"),
        ({"sweep": {"a.damage": [2, 2]}}, "a value twice"),
        ({"sweep": {"a.damage": [1]}, "sides": {"A.Damage": 2}}, "sets this field too"),
        ({"sweep": {f"{RULE}.rolls": [1]}, "overrides": [f"dice:{RULE}.rolls=2"]}, "field too"),
        ({"sweep": {"map": ["atlantis"]}}, "map=atlantis"),
        ({"sweep": {"bots": [2, 500]}}, "0 to 128 bots, not 500"),
        ({"sweep": {"a.damage": range(40), "b.damage": range(40)}}, "1,600 variants"),
        ({"sides": {"c.skill": "hard"}}, "the fields are a.damage"),
        ({"sides": {"b.skill": "herd"}}, "b.skill=herd.*hard"),
        ({"sides": {"b.skill": "hard"}, "bots": 1}, "all of the players here are on side A"),
        ({"matches": 0}, "at least 1"),
        ({"matches": 10**12}, "the most is 100,000"),
        ({"workers": 0}, "--workers"),
        ({"timeout": float("nan")}, "--timeout"),
    ],
)
def test_bad_settings_fail_before_anything_is_written(dice, tmp_path, options, cause):
    with pytest.raises(SheliakError, match=cause):
        run_batch("dice", content=dice, out=tmp_path / "out", **{"matches": 2, **options})
    assert not (tmp_path / "out").exists()


def test_a_teams_damage_factor_spares_its_own():
    with open_match("experiences/range.teams.0.damage=2.5") as match:
        (ada, bob), damage = face_off(match), heard(match, "Damage")
        for victim, by in ((bob, ada), (ada, bob), (ada, ada)):
            hurt(match, victim, 10, by)
        match.step()
        assert [message.amount for message in damage] == [25, 10, 10]


def test_a_sides_data_follows_it_and_replaces_the_rosters():
    roster = 'experiences/range.roster=[{team=2, skill="easy"}, {skill="easy"}, {}, {}]'
    sides = {"a.skill": "hard", "a.pawn_data": "railgunner"}
    settings = Settings("range:experiences/range", 2, 0, None, None, (roster,), sides, ())
    content = [FEATURES, ROOT / "examples" / "instagib"]
    plan = Plan(open_catalog(content, [roster]), settings)
    for job in map(plan.job, (1, 2)):
        with Match("range", content=plan.folders, overrides=job.overrides) as match:
            assert len(match.players) == 4
            for player in match.players:
                on_a = player.team == job.a_team
                assert player.skill.id.endswith("hard") == on_a
                assert player.pawn_data.id.endswith("railgunner") == on_a


def test_a_sweep_over_another_games_field_is_warned_of(dice, caplog):
    for path, warned in ((f"{RULE}.note", False), ("experiences/arena.title", True)):
        sweeps = ((path, ("a", "b")),)
        Plan(
            open_catalog(dice), Settings("dice:experiences/dice", 1, 0, None, None, (), {}, sweeps)
        )
        assert ("loads nothing of the feature 'arena'" in caplog.text) == warned
