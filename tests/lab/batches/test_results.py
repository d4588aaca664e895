import json
import shutil
from html.parser import HTMLParser
from importlib.metadata import version
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheliak import Match
from sheliak.core import SheliakError
from sheliak.lab import WinRate, run_batch
from sheliak.lab.batches.content import digests
from sheliak.lab.batches.heat_maps import Overview
from sheliak.lab.batches.journal import Journal
from sheliak.lab.batches.records import Death
from sheliak.lab.batches.sweeps import split_values, written
from sheliak.match import open_catalog
from tests.support.batches import (
    FORMULA,
    RULE,
    SCRIPT,
    files_in,
    read_rows,
    replay_arguments,
    write_dice,
)
from tests.support.matches import open_match

SWEEP = {f"{RULE}.rolls": [1, 3], f"{RULE}.note": ["@home"]}
SETTINGS = {"matches": 4, "seed": 10, "sweep": SWEEP, "sides": {"a.damage": 2}, "seconds": 1}
OVERRIDES = [f"{RULE}.raises=12"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def play(game, out, **changes):
    options = {"overrides": OVERRIDES, "workers": 1, **SETTINGS, **changes}
    return run_batch("dice", content=game, out=out, **options)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The game, and the result of a batch whose folder is inside it."""
    game = write_dice(tmp_path_factory.mktemp("game"))
    return game, play(game, game / "results")


@pytest.fixture
def copy(played, tmp_path):
    return Path(shutil.copytree(played[1].table.parent, tmp_path / "out"))


def test_every_variant_has_the_same_seeds_with_sides_swapped(played):
    rows = read_rows(played[1].table.parent)
    assert [(row[f"{RULE}.rolls"], row["seed"], row["a_team"]) for row in rows] == [
        (rolls, str(10 + turn), str(1 + turn % 2)) for rolls in "13" for turn in range(4)
    ]
    assert [f"teams.{n}.damage=2" in row["replay"] for n in (0, 1) for row in rows[:2]] == [
        *(True, False, False, True)
    ]
    assert int(rows[0]["ticks"]) < int(rows[4]["ticks"])


def test_a_failed_match_keeps_its_seed_and_place_and_counts_nowhere(played):
    result = played[1]
    failed = [row for row in result.rows if row["status"] != "finished"]
    assert [(row["seed"], row["status"], row["a_result"]) for row in failed] == [
        (12, "failed", None)
    ] * 2
    assert failed[0]["error"].startswith("dice/rules.py:")
    assert [rate.wins + rate.losses + rate.draws for rate in result.win_rates.values()] == [3, 3]


def test_a_rows_command_describes_its_match(played):
    game, result = played
    row = result.rows[-1]
    words = replay_arguments(row)
    sets = [
        value for option, value in zip(words[2::2], words[3::2], strict=True) if option == "--set"
    ]
    assert words[:8] == [
        *(
            "sim",
            "dice:experiences/dice",
            "--seed",
            "13",
            "--seconds",
            "1.0",
            "--content",
            str(game),
        )
    ]
    with Match("dice", content=game, seed=13, overrides=sets) as match:
        match.run()
        assert (match.hash(), match.winner) == (row["hash"], row["winner"])


def test_names_stay_text(played):
    rows, page = read_rows(played[1].table.parent), Page(played[1].report)
    assert {row["winner_name"] for row in rows} - {""} == {f"'{FORMULA}", SCRIPT}
    assert rows[0][f"{RULE}.note"] == "'@home"
    assert {SCRIPT, FORMULA, "<img src=x>", played[1].rows[0]["replay"]} <= set(page.texts)
    assert any("<b>snake eyes</b>" in text for text in page.texts)
    assert not any(
        tag == "script" or {"src", "href"} & set(attributes) for tag, attributes in page.tags
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"matches": 5}, "--matches was 4"),
        ({"seed": 0}, "--seed was 10"),
        ({"sides": {}}, "--side was a.damage=2"),
        ({"sweep": {f"{RULE}.rolls": [1]}}, "--sweep was .*rolls=1,3"),
        ({"overrides": []}, "--set was .*raises=12"),
    ],
)
def test_other_settings_are_refused_and_change_nothing(played, copy, changes, cause):
    with (copy / "journal.jsonl").open("ab") as journal:
        journal.write(b'{"number":')
    before = files_in(copy)
    with pytest.raises(SheliakError, match=cause):
        play(played[0], copy, **changes)
    assert files_in(copy) == before


def test_other_content_is_refused_and_changes_nothing(dice, copy):
    with (dice / "rules.py").open("a") as rules:
        rules.write("FACES = 20\n")
    before = files_in(copy)
    with pytest.raises(SheliakError, match=r"content has changed since: dice/rules\.py\)"):
        play(dice, copy)
    assert files_in(copy) == before


def test_a_torn_line_is_played_again_even_from_a_moved_game(played, dice, copy):
    whole = (copy / "journal.jsonl").read_bytes()
    (copy / "journal.jsonl").write_bytes(whole[:-40] + b"\0" * 9)
    told = []
    rows = play(dice, copy, progress=lambda *counts: told.append(counts)).rows
    assert told == [(7, 2, 8), (8, 2, 8)]
    assert (copy / "journal.jsonl").read_bytes() == whole
    assert [row["hash"] for row in rows] == [row["hash"] for row in played[1].rows]


def test_one_folder_takes_one_batch_at_a_time(played, copy):
    with Journal(copy), pytest.raises(SheliakError, match="another batch is running"):
        play(played[0], copy)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace('"number":2', '"number":9'), "jsonl:3: .* no match 9"),
        (lambda text: text.replace('"number":2', "?"), "jsonl:3: .*delete the line"),
        (lambda text: text.replace('"format":1', '"format":2'), "jsonl:1: it has format 2"),
        (lambda _text: "My diary", "jsonl:1: "),
    ],
)
def test_a_damaged_journal_is_refused_by_line(copy, damage, cause):
    journal = copy / "journal.jsonl"
    journal.write_text(damage(journal.read_text()))
    before = files_in(copy)
    with pytest.raises(SheliakError, match=cause):
        Journal(copy)
    assert files_in(copy) == before


def test_a_table_with_no_journal_is_not_overwritten(played, copy):
    (copy / "journal.jsonl").unlink()
    before = files_in(copy)
    with pytest.raises(SheliakError, match="would be overwritten"):
        play(played[0], copy)
    assert files_in(copy) == before


def test_a_journal_of_format_1_is_summed_up(dice, tmp_path):
    first, *lines = Path(__file__).with_name("journal_format_1.jsonl").read_text().splitlines()
    today = {
        "version": version("sheliak"),
        "content": digests(open_catalog(dice), ["base", "dice"]),
    }
    text = "\r\n".join([json.dumps(json.loads(first) | today), *lines, ""])
    (tmp_path / "journal.jsonl").write_bytes(text.encode("utf-8-sig"))
    result = run_batch(
        "dice", content=dice, out=tmp_path, matches=4, sides={"a.damage": 2}, sweep={"bots": [2]}
    )
    assert [row["a_result"] for row in result.rows] == ["loss", "win", "draw", None]
    assert result.win_rates == {"bots=2": WinRate(1, 1, 1)}
    page = Page(result.report)
    at = page.texts.index("cup")
    assert page.texts[at : at + 5] == ["cup", "50.0", "40.0", "100.0 %", "0.67"]
    assert {"Everyone: 2", "Side A: 1"} <= set(page.texts)
    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    assert len(sources) == 3 and all(src.startswith("data:image/png") for src in sources)


def test_heat_lies_where_the_deaths_were():
    west, north_east = Death(-8, -6, 0, True), Death(9, 7, 0, False)
    with open_match() as match:
        view = Overview(match.experience.map, [west, north_east])
    heat = view.density([west, north_east, north_east])
    row, column = divmod(int(heat.argmax()), heat.shape[1])
    place = ((column + 0.5) / heat.shape[1] - 0.5, (row + 0.5) / heat.shape[0] - 0.5) * view.metres
    assert place.tolist() == pytest.approx([9, 7], abs=1.0)


def test_intervals_are_wilsons():
    assert WinRate(81, 182).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert WinRate(0, 20).interval() == pytest.approx((0.0, 0.1611), abs=1e-4)
    assert WinRate(0, 0, 3).rate is None


_VALUES = st.recursive(
    st.integers() | st.booleans() | st.text(",[]{}'\"\\a= ", max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(",a", max_size=2), inner),
    max_leaves=4,
)


@settings(max_examples=40)
@given(st.lists(_VALUES, min_size=1, max_size=3))
def test_a_sweep_splits_only_between_values(values):
    texts = [written([value])[1:-1] for value in values]
    assert split_values(", ".join(texts)) == texts
