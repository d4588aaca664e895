import json
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheliak import SaveError, Vec3
from sheliak.ai import Brain
from sheliak.gameplay import Inventory, QuickBar, user_saves
from tests.support.matches import rounds, set_rounds

SAMPLE = Path(__file__).with_name("slot_v1.json")


@dataclass
class Best:
    score: int = 0
    names: list[str] = field(default_factory=list)


def part(holder, name):
    return getattr(holder, "actor", holder).components[name]


def items(player):
    return [stack.definition.id for stack in player.pawn.get(Inventory).items]


def play_a_little(match):
    """The sample was saved after this."""
    game, (ada, bob) = match.game, match.players
    part(ada, "Purse").coins, part(ada, "Purse").seen = 7, ["cave"]
    part(ada, "Purse").mood = "cross"
    part(game.state, "Campaign").chapter = 3
    game.state.scores[2] = ada.deaths = 4
    game.give(ada, "shotgun")
    bar = ada.pawn.get(QuickBar)
    bar.select(len([slot for slot in bar.slots if slot]) - 1)
    set_rounds(ada, 2, 9)
    game.move(ada, (3, 4, 0))
    game.apply("tough", ada)
    game.heal(ada, 50)
    game.apply("burn", bob, by=ada)
    game.grant(ada, "shout")
    ada.abilities.grants[-1].activate()
    ada.abilities.tags.add("Quest.Done")
    ada.abilities.tags.grant("Status.Rooted")
    chest = game.spawn("chest", (5, 5, 0))
    part(chest, "Chest").opened_at = Vec3(1, 2, 3)
    chest.get(Inventory).add(game.library.get("shooter:items/rifle"))
    board = chest.get(Brain).blackboard
    board["Thief"], board["Visits"] = bob.pawn, 2
    match.scene.random["loot"].random()
    match.run(2)


def assert_is_as_played(match):
    game, (ada, bob) = match.game, match.players
    purse = part(ada, "Purse")
    assert (purse.coins, purse.seen, purse.mood) == (7, ["cave"], "calm")
    assert (part(game.state, "Campaign").chapter, match.scores[2], ada.deaths) == (3, 4, 4)
    assert items(ada).count("shooter:items/shotgun") == 1
    assert ada.pawn.get(QuickBar).item.definition.id == "shooter:items/shotgun"
    assert rounds(ada) == (2, 9)
    assert ada.pawn.position == pytest.approx((3, 4, 0), abs=0.05)
    assert ada.abilities["Health"] == ada.abilities["MaxHealth"] == 150
    assert ada.abilities.cooldown_remaining("Cooldown.Shout") == pytest.approx(4)
    assert (
        sum(grant.ability.cooldown_tag == "Cooldown.Shout" for grant in ada.abilities.grants) == 1
    )
    assert "Quest.Done" in ada.abilities.tags and "Status.Rooted" not in ada.abilities.tags
    (burn,) = (active for active in bob.abilities.effects if active.name == "keep:effects/burn")
    assert burn.source is ada.abilities and burn.remaining == pytest.approx(3)
    (chest,) = game.actors("chest")
    assert part(chest, "Chest").opened_at.z == 3 and chest.position == (5, 5, 0)
    assert [stack.definition.id for stack in chest.get(Inventory).items] == ["shooter:items/rifle"]
    board = chest.get(Brain).blackboard
    assert (board["Thief"], board["Visits"]) == (bob.pawn, 2)


def test_typed_data_is_listed_loaded_and_deleted_in_a_later_match(start, tmp_path):
    start(saves=tmp_path).game.saves.save("Best Été", Best(12, ["<Ada>"]), label="Wave 12")
    assert [path.name for path in (tmp_path / "keep").iterdir()] == ["best été.json"]
    saves = start(saves=tmp_path).game.saves
    assert [(slot.name, slot.label, slot.problem) for slot in saves.slots()] == [
        ("best été", "Wave 12", "")
    ]
    assert saves.load("BEST ÉTÉ", Best) == Best(12, ["<Ada>"])
    assert saves.load("other", Best) is None
    assert start("range", saves=tmp_path).game.saves.slots() == []
    assert saves.delete("best été") and not saves.delete("best été")
    assert saves.slots() == [] and not any((tmp_path / "keep").iterdir())


def test_a_world_goes_on_as_it_would_have(start, tmp_path):
    first = start(saves=tmp_path, seed=1)
    play_a_little(first)
    first.game.saves.save("one", world=True)
    second = start(saves=tmp_path, seed=2)
    second.game.saves.load("one")
    assert_is_as_played(second)
    assert len(second.players[0].abilities.grants) == len(first.players[0].abilities.grants)
    for match in (first, second):
        match.run(3.5)
    assert second.players[1].abilities["Health"] == first.players[1].abilities["Health"] == 52
    assert second.scene.random["loot"].random() == first.scene.random["loot"].random()


def test_loading_in_the_same_match_takes_back_what_came_since(start):
    match = start()
    game, ada = match.game, match.players[0]
    before = items(ada), len(ada.abilities.grants), ada.abilities.attributes
    game.saves.save("early", world=True)
    play_a_little(match)
    game.damage(match.players[1], 1000)
    match.run(0.5)
    game.saves.load("early")
    assert (items(ada), len(ada.abilities.grants), ada.abilities.attributes) == before
    assert not game.actors("chest") and "Quest.Done" not in ada.abilities.tags
    assert len(game.living()) == 2
    match.run(8)
    assert match.players[1].abilities["Health"] == 100


def test_the_sample_of_format_1_loads(start):
    match = start(saves={"keep/one": b"\xef\xbb\xbf" + SAMPLE.read_bytes() + b"\r\n"})
    assert match.game.saves.load("one", Best) == Best(5)
    assert_is_as_played(match)


def test_only_chosen_players_and_parts_are_kept_and_a_latecomer_gets_theirs(start, tmp_path):
    first = start(saves=tmp_path)
    play_a_little(first)
    first.game.saves.save("ada", players=first.players[0], parts=["fields"])
    second = start(saves=tmp_path, players=())
    second.game.saves.load("ada")
    bob, ada = second.join("Bob"), second.join("Ada")
    assert (part(ada, "Purse").coins, part(bob, "Purse").coins) == (7, 0)
    assert items(ada) == items(bob) and part(second.game.state, "Campaign").chapter == 1


def test_a_load_at_the_start_outlasts_the_warm_up_and_a_change_of_name(start, tmp_path):
    first = start(saves=tmp_path)
    play_a_little(first)
    first.game.saves.save("ada", players=first.players[0])
    resume = 'experiences/bout.rules.Campaign.resume="ada"'
    second = start("bout", resume, saves=tmp_path, players=["Adelaide", "Bob"])
    second.run(5)
    assert second.game.phases.is_active("Game.Playing")
    assert rounds(second.players[0]) == (2, 9)
    second.game.reset()
    assert "shooter:items/shotgun" not in items(second.players[0])


def test_the_users_saves_count_only_when_asked_for_and_what_was_read_replays(
    start, monkeypatch, tmp_path
):
    monkeypatch.setenv("SHELIAK_SAVES", str(tmp_path))
    (tmp_path / "keep").mkdir()
    (tmp_path / "keep/one.json").write_bytes(SAMPLE.read_bytes())
    resume = 'experiences/camp.rules.Campaign.resume="one"'
    unasked, asked = start("camp", resume), start("camp", resume, saves=user_saves())
    unasked.game.saves.save("two", 2)
    assert part(unasked.players[0], "Purse").coins == 0
    assert [path.name for path in tmp_path.rglob("*.json")] == ["one.json"]
    asked.game.saves.delete("one")
    replay = start("camp", resume, saves=asked.game.saves.inputs)
    for match in (unasked, asked, replay):
        match.run(1)
    assert asked.hash() == replay.hash() != unasked.hash()


def changed(old, new):
    assert old in SAMPLE.read_text()
    return SAMPLE.read_text().replace(old, new)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: "", "cut short"),
        (lambda: SAMPLE.read_text()[:900], "cut short"),
        (lambda: changed('"format":1', '"format":2'), "from a newer version"),
        (lambda: changed("effects/burn", "effects/frost"), "keep:effects/frost.* is missing"),
        (lambda: changed("items/shotgun", "items/bow"), "shooter:items/bow.* is missing"),
        (lambda: changed("actors/chest", "actors/urn"), "keep:actors/urn.* is missing"),
        (lambda: changed('"Purse"', '"Wallet"'), "Wallet.* is missing"),
        (lambda: changed('"coins":7', '"coins":"many"'), "Purse.coins"),
        (lambda: changed('"score":5', '"score":[]'), "its data.score"),
        (lambda: changed('"score":5', '"score":NaN'), "not a finite number"),
    ],
)
def test_a_bad_save_is_refused_whole_and_never_overwritten_unasked(start, tmp_path, spoil, cause):
    path = tmp_path / "keep" / "one.json"
    path.parent.mkdir()
    path.write_text(spoil())
    match = start(saves=tmp_path)
    before, saves = match.hash(), match.game.saves
    with pytest.raises(SaveError, match=cause):
        saves.save("one", Best(1))
    with pytest.raises(SaveError, match=f"one.json cannot be loaded: .*{cause}"):
        saves.load("one", Best)
    with pytest.raises(SaveError, match="is left as it is"):
        saves.save("one")
    assert path.read_text() == spoil() and match.hash() == before
    assert saves.slots()[0].problem or "its data" in cause
    saves.save("one", Best(1), overwrite=True)
    assert saves.load("one", Best) == Best(1)


@pytest.mark.slow
def test_damage_anywhere_gives_a_save_error_or_a_load(start):
    match, sample = start(), json.loads(SAMPLE.read_text())
    del sample["state"]["random"]

    def leaves(value, path=()):
        steps = (
            value
            if isinstance(value, dict)
            else range(len(value) * isinstance(value, list))
            if isinstance(value, list)
            else ()
        )
        return [path, *(leaf for step in steps for leaf in leaves(value[step], (*path, step)))]

    @settings(max_examples=100)
    @given(st.sampled_from(leaves(sample)[1:]), st.sampled_from([None, -1, 99, "x", [], {}]))
    def check(path, junk):
        holder = spoilt = json.loads(json.dumps(sample))
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = junk
        match.game.saves.store = type(match.game.saves.store)(
            {"keep/x": json.dumps(spoilt).encode()}
        )
        before = match.hash()
        try:
            match.game.saves.load("x")
        except SaveError:
            assert match.hash() == before

    check()


def test_names_stay_in_the_folder_and_bad_data_is_not_written(start, tmp_path):
    saves = start(saves=tmp_path / "saves").game.saves
    for name in (
        "../x",
        "..",
        "a/b",
        "a\\b",
        str(tmp_path / "x"),
        "c:x",
        "",
        "a\n",
        "NUL",
        "x" * 65,
        3,
    ):
        for use in (saves.save, saves.load, saves.delete):
            with pytest.raises(SaveError, match="cannot name a slot"):
                use(name)
    for data in (float("nan"), {"a": object()}, object(), Best(score="many")):
        with pytest.raises(SaveError, match="its data"):
            saves.save("best", data)
    assert not any(tmp_path.iterdir())


def test_a_write_that_fails_keeps_the_old_save(start, tmp_path, monkeypatch):
    saves = start(saves=tmp_path).game.saves
    saves.save("best", Best(1))

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(SaveError, match="No space left"):
        saves.save("best", Best(2))
    assert len(list((tmp_path / "keep").iterdir())) == 1
    assert start(saves=tmp_path).game.saves.load("best", Best) == Best(1)
