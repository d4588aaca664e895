"""Inheritance and `--set`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.content import Burn, Disk, Effect

RIFLE = """
    title = "Rifle"
    slots = ["back", "hand"]
    effects = ["base:effects/burn", { seconds = 2 }]
    sound = "shot"
    mesh = "art/gun.obj"
    extra = { colour = "grey" }
    [weapon]
    damage = 12
    magazine = 20
"""


@pytest.fixture
def base(disk):
    files = {"items/rifle": RIFLE, "sounds/shot": "", "effects/burn": "", "art/Gun.obj": ""}
    disk.feature("base", files)
    return disk


def child_of_rifle(disk, text, **more):
    files = {"items/rail": f'extends = "rifle"\n{text}', **more}
    disk.feature("mod", files, 'dependencies = ["base"]')


def test_tables_merge_deeply(base):
    child_of_rifle(base, "weapon = { damage = 100 }")
    library = base.library()
    rail = library.get("items/rail")
    assert (rail.title, rail.weapon.damage, rail.weapon.magazine) == ("Rifle", 100, 20)
    assert library.lineage(rail.id) == ("mod:items/rail", "base:items/rifle")
    assert "base:items/rifle" not in library.loaded
    assert library.get("items/rifle").weapon.damage == 12


def test_lists_can_be_edited_and_keys_unset(base):
    text = """
        slots = { add = ["hip"], remove = ["BACK"] }
        effects = { remove = ["burn", { seconds = 2 }], add = [{ type = "Burn" }] }
        unset = ["title"]
        weapon.unset = ["magazine"]
    """
    child_of_rifle(base, text)
    rail = base.library().get("items/rail")
    assert (rail.slots, rail.effects) == (("hand", "hip"), (Burn(),))
    assert (rail.title, rail.weapon.damage, rail.weapon.magazine) == ("", 12, 30)


def test_edits_start_from_the_default_when_no_file_sets_the_list(disk):
    child = 'extends = "a"\nslots = { add = ["c"], remove = ["hand"] }'
    disk.feature("base", {"items/a": 'slots = { add = ["b"] }', "items/b": child})
    library = disk.library()
    assert library.get("items/a").slots == ("hand", "b")
    assert library.get("items/b").slots == ("b", "c")


def test_inherited_ids_and_paths_keep_the_meaning_they_had(base):
    child_of_rifle(base, "", **{"sounds/shot": "", "art/gun.obj": ""})
    rail = base.library().get("items/rail")
    assert rail.sound.id == "base:sounds/shot"
    assert rail.mesh == base.root / "base/art/Gun.obj"
    assert {type(rail.title), type(rail.extra["colour"]), type(rail.slots[0])} == {str}


def test_a_table_of_another_class_replaces_the_inherited_one(disk):
    child = 'extends = "a"\ntype = "Burn"\nthen = { type = "Effect" }'
    parent = 'seconds = 4\nthen = { type = "Burn", heat = 2 }'
    disk.feature("base", {"effects/a": parent, "effects/b": child})
    assert disk.library().get("effects/b") == Burn(id="base:effects/b", seconds=4, then=Effect())


def test_an_inherited_mistake_is_reported_once_where_it_was_written(base):
    base.write("base/items/rifle.toml", 'title = "Rifle"\n[weapon]\nmagazine = 0\n')
    child_of_rifle(base, 'weapon.mode = "burst"', **{"items/rail2": 'extends = "rail"'})
    expected = [
        "base/items/rifle.toml:2: weapon: the field 'damage' is missing",
        "base/items/rifle.toml:3: weapon.magazine: must be at least 1, not 0",
    ]
    assert base.errors() == expected
    assert base.errors(lambda: base.library().get("items/rail2")) == expected


def test_removing_what_is_not_inherited_is_an_error(base):
    child_of_rifle(base, 'slots = { remove = ["bak"] }\nunset = ["titel"]')
    assert base.errors() == [
        "mod/items/rail.toml:2: slots: cannot remove 'bak': it is not in the inherited list; "
        "did you mean 'back'?",
        "mod/items/rail.toml:3: cannot unset 'titel': no such key is inherited; "
        "did you mean 'title'?",
    ]


def test_overrides_apply_before_children_inherit(base):
    child_of_rifle(base, "weapon.magazine = 1")
    overrides = [
        "items/rifle.weapon.damage=50",
        "base:items/rifle.weapon.magazine = 99",
        "ITEMS/Rifle.title=Big gun = good",
        "items/rifle.effects.1.seconds=7",
        'mod:items/rail.slots={ add = ["hip"] }',
    ]
    rail = base.library(overrides=overrides).get("items/rail")
    assert (rail.weapon.damage, rail.weapon.magazine, rail.title) == (50, 1, "Big gun = good")
    assert (rail.effects[1].seconds, rail.slots) == (7, ("back", "hand", "hip"))


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("items/rifel.title=x", "did you mean 'items/rifle'?"),
        ("items/rifle.weapon.damge=1", "did you mean 'damage'?"),
        ("items/rifle.wepon.damage=1", "did you mean 'weapon'?"),
        ("items/rifle.weapon.damage=lots", "must be a number, not 'lots'"),
        ("items/rifle.weapon.damage=nan", "must be a finite number"),
        ("items/rifle.slots.2=x", "a list of 2"),
        ("items/rifle.effects[0].seconds=1", "set the field on that asset"),
        ("items/rifle.id=x", "cannot be set"),
        ("items/rifle=1", "write TYPE/NAME.FIELD=VALUE"),
        ("items/rifle.title", "write TYPE/NAME.FIELD=VALUE"),
        ("items/rifle.slots=" + "[" * 150, "nested at most"),
    ],
)
def test_a_bad_override_is_refused_up_front(base, override, cause):
    [line] = base.errors(lambda: base.catalog(overrides=[override]))
    assert line.startswith(f"--set {override}: ")
    assert cause in line


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


def merged(parent, child):
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {key: merged(parent.get(key), value) for key, value in child.items()}


def last_of_chain(folder, values):
    disk = Disk(folder)
    for n, value in enumerate(values):
        text = f'extends = "n{n - 1}"\n' * (n > 0) + f"extra = {toml(value)}"
        disk.feature("base", {f"items/n{n}": text})
    return disk.library().get(f"items/n{len(values) - 1}").extra


numbers = st.lists(st.integers(0, 5), max_size=4)
keys = st.sampled_from("abc")
values = st.recursive(st.integers(0, 9) | numbers, lambda inner: st.dictionaries(keys, inner))


@settings(max_examples=50)
@given(st.lists(st.dictionaries(keys, values), min_size=1, max_size=4))
def test_a_chain_merges_like_the_obvious_fold(tmp_path_factory, tables):
    expected = {}
    for table in tables:
        expected = merged(expected, table)
    found = last_of_chain(tmp_path_factory.mktemp("chain"), tables)
    assert json.dumps(found) == json.dumps(expected)


@settings(max_examples=50)
@given(numbers, numbers, numbers)
def test_an_edit_removes_then_adds(tmp_path_factory, items, added, removed):
    removed = [item for item in removed if item in items]
    chain = [{"a": items}, {"a": {"add": added, "remove": removed}}]
    found = last_of_chain(tmp_path_factory.mktemp("edit"), chain)
    assert found == {"a": [item for item in items if item not in removed] + added}
