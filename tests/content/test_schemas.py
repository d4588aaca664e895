"""The JSON Schemas take what the loader takes, and refuse typos."""

import json
import tomllib
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from sheliak.cli.schema import write_reference, write_schemas
from sheliak.content.reference_pages import reference_pages
from sheliak.content.schemas import json_schemas
from sheliak.core import SheliakError
from sheliak.match import open_catalog

ROOT = Path(__file__).parents[2]

SHOP = '''
from typing import ClassVar
from sheliak.abilities import Step
from sheliak.content import Definition
from sheliak.core import Component

class Ware(Definition):
    """Something to buy."""
    asset_type: ClassVar[str] = "wares"
    price: int
    """In coins."""

class Purse(Component):
    limit: int = 100
    """The most that it holds."""
    favourite: Ware | None = None

class Pay(Step):
    coins: int = 1
    async def run(self, use): ...
'''


@cache
def shipped():
    return json_schemas(open_catalog())


def complaints(schema, text):
    return [error.message for error in Draft7Validator(schema).iter_errors(tomllib.loads(text))]


def assert_all_pass(catalog, schemas):
    for feature in catalog.features.values():
        files = {"feature/": feature.folder / "feature.toml", **feature.files.paths}
        for key, file in files.items():
            assert not complaints(schemas[key.partition("/")[0]], file.read_text("utf-8")), file


def test_every_shipped_file_passes():
    assert_all_pass(open_catalog(), shipped())


@pytest.mark.slow
def test_every_example_passes_and_the_schemas_are_draft_7():
    catalog = open_catalog(ROOT / "examples")
    schemas = json_schemas(catalog)
    assert_all_pass(catalog, schemas)
    for schema in schemas.values():
        Draft7Validator.check_schema(schema)


@pytest.mark.parametrize(
    ("kind", "text", "right", "wrong"),
    [
        ("items", 'extends = "rifle"\nweapon.damage = 5', "damage", "damge"),
        ("items", 'extends = "rifle"\nweapon.magazine = 5', "5", '"5"'),
        ("items", 'extends = "rifle"\nweapon.magazine = 5', "5", "-5"),
        ("items", 'extends = "rifle"\nweapon.unset = ["falloff"]', "unset", "unsett"),
        ("items", 'extends = "rifle"\nequipment.ability_sets.add = ["gun"]', "add", "append"),
        ("items", 'extends = "rifle"\nequipment.ability_sets.add = ["gun"]', '"gun"', "3"),
        ("items", 'extends = "rifle"\nweapon.effect = "damage"', "effect", "extends"),
        ("items", 'extends = "rifle"\nweapon.effect = { duration = 2 }', "duration", "durtion"),
        ("listings", 'title = "A"\nexperience = "a"', 'title = "A"', ""),
        ("listings", 'extends = "a"', '"a"', "1"),
        ("pawns", "components.Movement.run_speed = 6", "run_speed", "run_sped"),
        ("pawns", "components.Health = false", "Health", "Helth"),
        ("pawns", "components.Health = false", "false", "true"),
        ("abilities", 'steps = [{ type = "WaitSeconds", seconds = 1 }]', "seconds", "secs"),
        ("abilities", 'steps = [{ type = "WaitSeconds", seconds = 1 }]', "WaitSeconds", "Wait"),
        ("action_sets", 'actions = [{ type = "AddWidgets" }]', 'type = "AddWidgets"', ""),
        ("trees", 'extends = "a"\nroot.children = [{ type = "Wait" }]', "children", "kids"),
        ("hud", 'type = "Panel"\nchildren = [{ type = "Label", text = "a" }]', "Label", "Bar"),
        ("hud", 'extends = "a"\nanchor = "top"\ntext = "a"', '"top"', '"up"'),
        ("feature", 'format = 1\nname = "a"\nactions = [{ type = "AddWidgets" }]', "Add", "Ad"),
    ],
)
def test_a_typo_is_refused(kind, text, right, wrong):
    assert not complaints(shipped()[kind], text)
    assert complaints(shipped()[kind], text.replace(right, wrong))


def test_no_shipped_field_is_left_as_anything_unless_it_takes_anything():
    pages = reference_pages(shipped())
    rows = [row for page in pages.values() for row in page.splitlines() if "| anything |" in row]
    assert {row.split("`")[1] for row in rows} <= {"default", "equals", "value"}


def test_a_features_own_classes_reach_the_editor_and_the_reference(disk):
    disk.feature("shop", {"rules.py": SHOP, "wares/hat": "price = 1"}, 'module = "rules"')
    catalog = open_catalog(disk.root)
    config = write_schemas(catalog, disk.root)
    rules = {
        r["include"][0]: r["schema"]["path"] for r in tomllib.loads(config.read_text())["rule"]
    }
    wares, actors, abilities = (
        json.loads((disk.root / rules[f"shop/{kind}/**/*.toml"]).read_text())
        for kind in ("wares", "actors", "abilities")
    )
    assert not complaints(wares, "price = 3") and complaints(wares, "")
    assert not complaints(actors, 'components.Purse = { limit = 5, favourite = "hat" }')
    assert complaints(actors, "components.Purse.favourite.cost = 1")
    assert not complaints(abilities, 'steps = [{ type = "Pay", coins = 2 }]')
    limit = actors["definitions"]["Purse"]["properties"]["limit"]
    assert (limit["description"], limit["default"]) == ("The most that it holds.", 100)
    assert {"enum": ["hat"]} in actors["definitions"]["id.wares"]["anyOf"]

    write_reference(catalog, disk.root / "manual")
    page = (disk.root / "manual/wares.md").read_text()
    assert "| `price` | whole number | required | In coins. |" in page


@pytest.mark.slow
def test_a_users_own_files_are_never_replaced(disk):
    disk.feature("empty")
    settings, notes = disk.write(".taplo.toml", "mine = 1"), disk.write("notes/index.md", "Mine")
    catalog = open_catalog(disk.root)
    assert "[[rule]]" in write_schemas(catalog, disk.root).read_text()
    with pytest.raises(SheliakError, match=r"index\.md: this would be lost"):
        write_reference(catalog, notes.parent)
    assert (settings.read_text(), notes.read_text()) == ("mine = 1", "Mine")


def test_the_reference_is_current():
    written = {page.name: page.read_text("utf-8") for page in ROOT.glob("docs/reference/*.md")}
    pages = reference_pages(shipped())
    stale = [name for name in written.keys() | pages.keys() if written.get(name) != pages.get(name)]
    assert not stale, "run: sheliak schema --reference docs/reference"
