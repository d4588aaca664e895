"""Where features are found, their Python, and definitions without features."""

import sys

import pytest

from sheliak.content import (
    Catalog,
    ContentError,
    Library,
    load_definitions,
    parse_definition,
    search_places,
)
from tests.support.content import CLASSES, Burn, Effect, Item

RULES = """
    from typing import ClassVar
    from sheliak.content import Definition
    from sheliak.core import Component
    from .numbers import TOP

    class Car(Definition):
        asset_type: ClassVar[str] = "cars"
        speed: float = TOP

    class Horn(Component):
        pitch: float = 1.0
"""


def test_a_features_module_adds_types_and_components_for_its_dependants(disk):
    disk.feature("cars", {"rules.py": RULES, "numbers.py": "TOP = 9"}, 'module = "rules"')
    files = {"cars/van": "", "pawns/van": "components.Horn.pitch = 2"}
    disk.feature("vans", files, 'dependencies = ["cars"]')
    disk.feature("stranger", {"pawns/a": "components.Horn = {}"})
    library = disk.library()
    assert library.get("cars/van").speed == 9
    assert list(library.get("pawns/van").components) == [
        (library.component_class("Horn"), {"pitch": 2})
    ]
    assert "no Component class is named 'Horn'" in disk.errors()[0]


@pytest.mark.parametrize(
    ("module", "prefix", "file"),
    [
        ("rules.py", "", "rules.py"),
        ("code", "code/", "__init__.py"),
        ("__init__", "", "__init__.py"),
    ],
)
def test_modules_of_one_name_in_two_features_stay_apart(disk, module, prefix, file):
    for name, top in (("one", 1), ("two", 2)):
        files = {prefix + file: RULES, f"{prefix}numbers.py": f"TOP = {top}", "cars/a": ""}
        disk.feature(name, files, f'module = "{module}"')
    library = disk.library()
    assert [library.get(name).speed for name in library.ids("cars")] == [1, 2]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\nimport no_such_thing", "rules.py:2: importing this failed: ModuleNotFoundError"),
        ("\n\ndef broken(:", "rules.py:3: SyntaxError"),
        ("raise SystemExit(1)", "rules.py:1: importing this failed: SystemExit"),
    ],
)
def test_an_import_error_has_its_line_and_no_sequels(disk, code, message):
    files = {"rules.py": b"%b" % code.encode(), "cars/a": "", "pawns/a": "components.Horn = {}"}
    disk.feature("mod", files, 'module = "rules"')
    [line] = disk.errors()
    assert line.startswith(f"mod/{message}")


def test_a_client_module_is_imported_only_for_clients(disk):
    disk.feature("mod", {"looks.py": "1 / 0", "items/a": ""}, 'client_module = "looks"')
    assert disk.library("server").get("items/a").id == "mod:items/a"
    assert "ZeroDivisionError" in disk.errors(lambda: disk.library("client").get("items/a"))[0]


def test_features_come_from_the_four_standard_places(disk, monkeypatch):
    for folder in ("shipped/a", "features/b", "mods/c", "d", "site/racing_pack"):
        disk.write(f"{folder}/feature.toml", f'format = 1\nname = "{folder.split("/")[-1]}"')
    disk.write("site/racing_pack/__init__.py")
    disk.write("site/racing-1.dist-info/METADATA", "Name: racing\nVersion: 1")
    points = "[sheliak.features]\nracing = racing_pack\ngone = no_such_package"
    disk.write("site/racing-1.dist-info/entry_points.txt", points)
    monkeypatch.chdir(disk.root)
    monkeypatch.syspath_prepend(disk.root / "site")
    places = search_places(disk.root / "shipped", ["mods", "d", "features/b"])
    catalog = Catalog(places, CLASSES)
    assert (list(catalog.features), catalog.problems) == (["a", "b", "c", "d", "racing_pack"], ())
    assert "racing_pack" not in sys.modules
    with pytest.raises(ContentError, match=r"there is no feature\.toml"):
        search_places(disk.root / "shipped", ["site/racing-1.dist-info"])


def test_an_installed_features_classes_are_the_ones_that_python_imports(disk, monkeypatch):
    disk.write("garage_pack/__init__.py")
    files = {"__init__.py": "", "rules.py": RULES, "numbers.py": "TOP = 1", "cars/a.toml": ""}
    files["feature.toml"] = 'format = 1\nname = "cars"\nmodule = "rules"'
    for name, text in files.items():
        disk.write(f"garage_pack/cars/{name}", text)
    monkeypatch.syspath_prepend(disk.root)
    car = Library(Catalog([disk.root / "garage_pack"], ())).get("cars/a")
    assert type(car) is sys.modules["garage_pack.cars.rules"].Car


def test_a_plain_folder_needs_no_manifest_or_declared_tags(disk):
    disk.write("effects/burn.toml", 'type = "Burn"')
    file = disk.write("items/torch.toml", 'effects = ["burn"]\ntags = ["Any.Tag"]')
    for path in (disk.root, file):
        library = load_definitions(path, CLASSES)
        assert library.get("torch", Item).effects[0] is library.get("effects/burn")
    assert "not declared" in disk.errors(lambda: load_definitions(disk.root, CLASSES, ["Other"]))[0]


def test_files_of_a_single_type_need_no_type_folder(disk):
    file = disk.write("a.toml", "seconds = 2")
    disk.write("b.toml", 'then = "a"')
    assert load_definitions(disk.root, [Effect]).get("b").then.seconds == 2
    assert load_definitions(file, [Effect, Burn]).get("a").seconds == 2
    assert "folder named after its type" in disk.errors(lambda: load_definitions(file, CLASSES))[0]
    assert "no such file" in disk.errors(lambda: load_definitions(disk.root / "x", CLASSES))[0]


def test_one_definition_can_be_parsed_from_text():
    assert parse_definition(Effect, '\ufefftype = "Burn"\r\nheat = 2', [Burn]) == Burn(heat=2)
    with pytest.raises(ContentError, match=r"<text>:2: second: .*did you mean 'seconds'"):
        parse_definition(Effect, "\nsecond = 1")
