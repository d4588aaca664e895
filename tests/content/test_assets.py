"""Ids, fields, bundles and reference counts."""

import gc
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sheliak.content import Catalog, ComponentSet, ContentError, Library, Loader, Priority, Ref
from tests.support.content import CLASSES, Badge, Burn, Disk, Effect, Hands, Item, Legs, Mode, Pawn


@pytest.fixture
def armoury(disk):
    disk.feature(
        "base",
        {
            "sounds/shot": "",
            "shapes/box": "",
            "effects/burn": 'type = "Burn"\nheat = 3',
            "items/scope": "",
            "items/gold": "",
            "items/rifle": """
                effects = ["burn"]
                sound = "shot"
                shape = "box"
                parts = ["scope"]
                upgrade = "gold"
            """,
        },
    )
    return disk


def test_discovery_finds_ids_without_reading_assets(disk):
    disk.feature("base", {"items/Rifle.TOML": "not toml [", "items/old/musket": "", "maps/a": ""})
    catalog = disk.catalog()
    assert catalog.ids("items") == ("base:items/old/musket", "base:items/rifle")
    assert catalog.problems == ()


def test_fields_take_python_types(disk):
    text = """
        weapon = { damage = 5, mode = "BURST", falloff = [[0, 1], [10, 0.5]] }
        tags = ["status.hot"]
        hand = "Left"
        by_team = { 1 = 2 }
        effects = [{ type = "burn", heat = 2 }, { seconds = 1 }]
        hum = { volume = 0.5 }
    """
    disk.feature("base", {"items/a": text}, 'tags = ["Status.Hot"]')
    item = disk.library().get("a", Item)
    assert item.id == "base:items/a"
    assert type(item.weapon.damage) is float
    assert (item.weapon.mode, item.hand, item.by_team) == (Mode.BURST, "left", {1: 2.0})
    assert item.weapon.falloff(5) == 0.75
    assert item.tags == ("Status.Hot",)
    assert item.effects == (Burn(heat=2), Effect(seconds=1))
    assert item.hum.volume == 0.5


def test_redirected_and_handed_tags_resolve(disk):
    manifest = 'tags = ["New.Name"]\nredirects = { Old.Name = "New.Name" }'
    disk.feature("base", {"items/a": 'tags = ["old.name", "Engine"]'}, manifest)
    library = disk.library(tags=["Engine"])
    assert library.get("items/a").tags == ("New.Name", "Engine")
    assert list(library.tags) == ["Engine", "New", "New.Name"]


def test_an_id_is_looked_up_in_the_own_feature_then_in_dependencies(disk):
    disk.feature("base", {"effects/burn": "", "effects/chill": ""})
    disk.feature("middle", {}, 'dependencies = ["base"]')
    text = 'effects = ["burn", "base:burn", "chill", "effects/chill", "BASE:Effects/Burn"]'
    disk.feature("mod", {"effects/burn": "", "items/a": text}, 'dependencies = ["middle"]')
    assert [effect.id for effect in disk.library().get("items/a").effects] == [
        "mod:effects/burn",
        "base:effects/burn",
        "base:effects/chill",
        "base:effects/chill",
        "base:effects/burn",
    ]


def test_a_typed_name_is_searched_in_all_features_and_a_tie_is_named(disk):
    disk.feature("one", {"experiences/duel": "", "experiences/race": "", "maps/race": ""})
    disk.feature("two", {"experiences/duel": ""})
    catalog = disk.catalog()
    assert catalog.resolve("Race", "experiences") == "one:experiences/race"
    assert catalog.resolve("two:duel", "experiences") == "two:experiences/duel"
    assert disk.errors(lambda: catalog.resolve("duel", "experiences")) == [
        "'duel' could be one:experiences/duel or two:experiences/duel; write one in full"
    ]
    assert "did you mean 'race'?" in disk.errors(lambda: catalog.resolve("rase", "experiences"))[0]
    assert (
        "not in experiences/" in disk.errors(lambda: catalog.resolve("maps/race", "experiences"))[0]
    )


@pytest.fixture(scope="module")
def one_asset(tmp_path_factory):
    disk = Disk(tmp_path_factory.mktemp("ids"))
    disk.feature("base", {"items/Old Guns/Épée": ""})
    return disk.catalog()


@given(
    st.sampled_from(["", "base:"]),
    st.sampled_from(["", "items/", "items\\"]),
    st.sampled_from(["old guns/épée", "old guns/e\u0301pe\u0301e", "old guns/épée.toml"]),
    st.lists(st.booleans(), min_size=40, max_size=40),
)
def test_every_spelling_of_an_id_gives_one_full_id(one_asset, feature, folder, name, upper):
    text = "".join(
        c.upper() if up else c for c, up in zip(feature + folder + name, upper, strict=False)
    )
    assert one_asset.resolve(text, "items") == "base:items/old guns/épée"


@given(st.text(max_size=30) | st.text("base:item/.\\ ", max_size=20))
def test_any_text_is_a_known_id_or_is_refused(one_asset, text):
    try:
        assert one_asset.resolve(text) in one_asset.ids()
    except ContentError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize(
    ("role", "bundled"),
    [
        ("server", {"base:shapes/box"}),
        ("client", {"base:sounds/shot"}),
        ("both", {"base:shapes/box", "base:sounds/shot"}),
    ],
)
def test_equipped_always_loads_and_other_bundles_load_by_role(armoury, role, bundled):
    library = armoury.library(role)
    rifle = library.get("items/rifle")
    always = {"base:items/rifle", "base:items/scope", "base:effects/burn"}
    assert set(library.loaded) == always | bundled
    assert rifle.upgrade == Ref("base:items/gold")
    assert library.get(rifle.upgrade).id in library.loaded


def test_an_id_gives_one_instance_in_a_library(armoury):
    library = armoury.library()
    assert library.get("items/rifle").effects[0] is library.get("Burn", Effect)
    assert library.get("items/rifle") is not armoury.library().get("items/rifle")


def test_get_refuses_an_asset_of_another_class(armoury):
    library = armoury.library()
    with pytest.raises(ContentError, match="must be a kind of Burn, but its class is Item"):
        library.get("base:items/scope", Burn)
    assert library.loaded == ()


def test_an_asset_is_freed_with_its_last_holder(armoury):
    library = armoury.library()
    rifle, burn = library.acquire("items/rifle"), library.acquire("effects/burn")
    watched = weakref.ref(rifle.assets[0])
    rifle.close()
    rifle.close()
    gc.collect()
    assert (library.loaded, watched()) == (("base:effects/burn",), None)
    burn.close()
    assert library.loaded == ()


def test_assets_that_bundle_each_other_are_freed(disk):
    disk.feature("base", {"items/a": 'parts = ["b"]', "items/b": 'parts = ["a"]'})
    library = disk.library()
    library.get("items/a")
    assert len(library.loaded) == 2
    library.clear()
    assert library.loaded == ()


def test_a_failed_load_keeps_nothing_and_can_be_retried(armoury):
    armoury.write("base/sounds/shot.toml", "volume = true")
    library = armoury.library()
    scope = library.get("items/scope")
    armoury.errors(lambda: library.get("items/rifle"))
    assert library.loaded == ("base:items/scope",)
    armoury.write("base/sounds/shot.toml", "volume = 2")
    assert library.get(library.get("items/rifle").parts[0]) is scope


def test_requests_finish_by_priority_then_in_order(armoury):
    loader, finished = Loader(armoury.library()), []
    for name, priority in [
        ("gold", "LOW"),
        ("scope", "NORMAL"),
        ("box", "NORMAL"),
        ("rifle", "HIGH"),
    ]:
        loader.request(
            name, priority=Priority[priority], on_done=lambda r: finished.extend(r.assets)
        )
    progress = [loader.progress]
    while not loader.pump(steps=1):
        progress.append(loader.progress)
    assert [asset.id.split("/")[1] for asset in finished] == ["rifle", "scope", "box", "gold"]
    assert progress == sorted(set(progress))
    assert (progress[0], len(progress), loader.progress) == (0, 7, 1)


def test_a_cancelled_request_frees_what_it_had_loaded(armoury):
    library = armoury.library()
    loader = Loader(library)
    request = loader.request("items/rifle", on_done=pytest.fail)
    assert not loader.pump(steps=2)
    assert library.loaded
    request.cancel()
    assert (loader.pump(), library.loaded, request.assets) == (True, (), ())


def test_a_failed_request_stops_no_other(armoury):
    loader = Loader(armoury.library())
    bad, good = loader.request("items/scop"), loader.request("items/scope")
    loader.finish()
    assert "did you mean 'items/scope'?" in str(bad.error)
    assert good.assets[0].id == "base:items/scope"


def test_components_keep_the_parents_order_and_can_be_removed(armoury):
    parent = """
        [components.Legs]
        speed = 6
        step = "shot"
        [components.Badge]
        number = 1
    """
    child = """
        extends = "parent"
        components.Hands = { item = "scope", marks = [] }
        components.Badge = false
        components.Legs.grip = 0.5
    """
    armoury.write("base/pawns/parent.toml", parent)
    armoury.write("base/pawns/child.toml", child)
    library = armoury.library()
    components = library.get("pawns/child").components
    assert [cls for cls, _ in components] == [Legs, Hands]
    legs, hands = components.create()
    assert (legs.speed, legs.grip(0), legs.step) == (6.0, 0.5, Ref("base:sounds/shot"))
    assert hands.item is library.get("items/scope")
    assert "base:sounds/shot" in library.loaded
    hands.marks.append("Dirty")
    assert components.create()[1].marks == []
    assert library.lineage("pawns/child") == ("base:pawns/child", "base:pawns/parent")
    assert library.component_class("Legs") is Legs


def test_definitions_can_be_written_in_python():
    pawn = Pawn(components=[Legs, (Badge, {"number": 7})])
    assert list(pawn.components) == [(Legs, {}), (Badge, {"number": 7})]
    assert pawn.components == ComponentSet({Legs: {}, Badge: {"number": 7}})
    assert Item(effects=[Burn(), {"type": "Burn"}], upgrade="a").effects == (Burn(), Burn())
    assert Item(upgrade="a").model_dump()["upgrade"] == "a"
    assert "weapon" in Item.model_json_schema()["properties"]
    with pytest.raises(ValidationError, match="must be a finite number"):
        Pawn(components={Legs: {"speed": float("nan")}})
    with pytest.raises(ValidationError, match="only in a feature"):
        Item(effects=["burn"])


def test_classes_of_different_kinds_may_share_a_name(disk):
    other = type("Burn", (Legs,), {})
    disk.feature("base", {"effects/a": 'type = "Burn"', "pawns/a": "components.Burn = {}"})
    library = Library(Catalog([disk.root], (*CLASSES, other)))
    assert type(library.get("effects/a")) is Burn
    assert other in library.get("pawns/a").components
