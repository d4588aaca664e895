"""`sheliak show`: every value, and where it came from."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from sheliak.content import ComponentSet, Library
from sheliak.content.provenance import as_toml, resolved
from sheliak.match import open_catalog
from tests.support.commands import sheliak

INSTAGIB = Path(__file__).parents[2] / "examples/instagib"


@pytest.mark.slow
def test_each_value_names_its_file_option_or_default():
    options = ("--set", "items/rifle.weapon.spare=5")
    text = sheliak("show", INSTAGIB / "items/railgun.toml", *options).out
    weapon = tomllib.loads(text)["weapon"]
    assert (weapon["damage"], weapon["spare"], weapon["pellets"]) == (150, 5, 1)
    origins = {line.split(" = ")[0]: line.rpartition("# ")[2] for line in text.splitlines()}
    assert origins["damage"] == "instagib/items/railgun.toml:3"
    assert origins["max_spare"].startswith("shooter/items/rifle.toml:")
    assert origins["spare"] == "--set"
    assert origins["pellets"].startswith("default, sheliak/")


@pytest.mark.slow
def test_json_gives_values_and_origins_and_a_wrong_id_is_bad_input():
    shown = json.loads(sheliak("show", "railgun", "--content", INSTAGIB, "--json").out)
    assert shown["extends"] == ["shooter:items/rifle"]
    assert shown["values"]["weapon"]["damage"] == 150
    for key in ("damage", "max_spare", "pellets"):
        origin = shown["origins"][f"weapon.{key}"]
        assert key in Path(origin["file"]).read_text().splitlines()[origin["line"] - 1]
    assert "did you mean 'items/rifle'" in sheliak("show", "items/rifel", status=2).err


def test_an_edited_list_keeps_the_origin_of_each_item_and_text_stays_text(disk):
    files = {
        "abilities/parent": 'tags = ["A", "B"]\n[[steps]]\ntype = "Commit"',
        "abilities/child": 'extends = "parent"\ntags = { add = ["C"], remove = ["A"] }',
        "items/odd": 'title = "a \\"b\\" # \\u001b[0m\\u007f é"',
    }
    disk.feature("mine", files, 'tags = ["A", "B", "C"]')
    library = Library(open_catalog(disk.root))

    def shown(asset):
        return as_toml(resolved(library, asset), lambda at: f"{Path(at.file).stem}:{at.line}")

    lines = [" ".join(line.split()) for line in shown("mine:abilities/child").splitlines()]
    assert lines[lines.index("tags = [") :][1:4] == ['"B", # parent:1', '"C", # child:2', "]"]
    assert 'type = "Commit" # parent:3' in lines
    odd = shown("mine:items/odd")
    assert tomllib.loads(odd)["title"] == 'a "b" # \x1b[0m\x7f é' and "\x1b" not in odd


@pytest.mark.slow
def test_what_is_shown_of_each_shipped_asset_loads_as_the_same_asset(tmp_path, monkeypatch):
    def with_defaults(components):
        return repr(
            [
                (cls, key, given.get(key, getattr(cls, key, None)))
                for cls, given in components
                for key in cls.setting_names
            ]
        )

    monkeypatch.setattr(ComponentSet, "__repr__", with_defaults)
    catalog = open_catalog()
    library = Library(catalog)
    texts = {one: as_toml(resolved(library, one), str) for one in catalog.ids()}
    assert all(tomllib.loads(text) for text in texts.values())
    # A shape refuses the fields of other shapes, even at their defaults.
    texts = {one: text for one, text in texts.items() if not re.search(":(props|bodies)/", one)}
    copied = open_catalog()
    for number, (asset_id, text) in enumerate(texts.items()):
        feature, _, key = asset_id.partition(":")
        file = copied.features[feature].files.paths[key] = tmp_path / f"{number}.toml"
        file.write_text(text, "utf-8")
    copied.check()
    again = Library(copied)
    for one in texts:
        # A default of 1 is 1.0 once it has been written down and read.
        first, second = (re.sub(r"\.0\b", "", repr(each.get(one))) for each in (library, again))
        assert first == second, one
