"""`sheliak test`, and the plugin in plain pytest."""

import subprocess
import sys

import pytest

from sheliak.lab.surroundings import features_around
from tests.support.commands import sheliak

TESTS = """
def test_the_title(scenario):
    assert scenario("quiet").experience.title == "Hush"

def test_a_shout(scenario):
    scenario("quiet", players=["Ada"]).expect("Player.Joined", name="Bob")
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def manifest(name, *dependencies):
    return f'format = 1\nname = "{name}"\ndependencies = {list(dependencies)}\n'


@pytest.fixture
def feature(tmp_path):
    files = {
        "my gâme/feature.toml": manifest("mine", "rooms"),
        "my gâme/experiences/quiet.toml": 'map = "room"\nphysics = false\n',
        "my gâme/tests/test_quiet.py": TESTS,
        "rooms/feature.toml": manifest("rooms"),
        "rooms/maps/room.toml": "",
        "broken/feature.toml": "name = ",
    }
    write(tmp_path, files)
    return tmp_path / "my gâme"


@pytest.mark.slow
def test_a_failure_exits_with_1_at_the_tests_line_and_overrides_reach_every_scenario(feature):
    out = sheliak("test", "--set", "experiences/quiet.title=Hush", "-q", cwd=feature, status=1).out
    assert "1 failed, 1 passed" in out and "warning" not in out
    assert "differs in name" in out and "test_quiet.py:6" in out and "scenario.py" not in out


@pytest.mark.slow
def test_a_pyproject_with_a_bom_is_read_like_any_other(feature):
    settings = '\ufeff[tool.pytest.ini_options]\r\naddopts = "-k title"\r\n'
    write(feature, {"pyproject.toml": settings})
    out = sheliak("test", "--set", "experiences/quiet.title=Hush", cwd=feature).out
    assert "1 passed, 1 deselected" in out


def test_an_error_in_the_feature_exits_with_2_before_any_test(feature):
    write(feature, {"maps/unused.toml": "\ntitel = 3"})
    out, err = sheliak("test", feature, status=2)
    assert "unused.toml:2" in err and not out


@pytest.mark.slow
def test_options_go_to_pytest_and_the_other_exit_codes(feature, tmp_path):
    hush = ("--set", "experiences/quiet.title=Hush", "test")
    assert "1 passed, 1 deselected" in sheliak(*hush, "-k", "title", feature, cwd=tmp_path).out
    assert "1 passed" in sheliak(*hush, f"{feature}/tests/test_quiet.py::test_the_title").out
    assert "DEBUG" in sheliak("test", feature, "--log", "content", status=1).out
    assert "no such file" in sheliak("test", tmp_path / "absent", status=2).err
    assert "no test was found" in sheliak("test", tmp_path / "rooms", status=2).err
    assert "--nonsense" in sheliak("test", feature, "--nonsense", status=2).err
    write(feature, {"tests/test_broken.py": "def ("})
    assert "SyntaxError" in sheliak("test", feature, status=2).out


def test_an_unrelated_run_has_the_fixture_but_imports_none_of_sheliak(tmp_path):
    test = """
import sys

def test_it(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("pytest_sheliak")
    assert not {"sheliak", "pydantic", "numpy"} & set(sys.modules)
"""
    write(tmp_path, {"test_other.py": test})
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout


def test_a_test_finds_its_feature_and_only_the_neighbours_that_it_needs(feature, tmp_path):
    assert features_around(feature / "tests/test_quiet.py") == [feature, tmp_path / "rooms"]


@pytest.mark.parametrize("place", ["game", "src/game", "features/game"])
def test_a_test_beside_a_feature_finds_it_but_nothing_above_its_project(tmp_path, place):
    files = (f"one/{place}/feature.toml", "stray/feature.toml", "two/tests/a.py", "loose/a.py")
    write(tmp_path, dict.fromkeys(files, ""))
    assert features_around(tmp_path / "one/tests/deep/test_it.py") == [tmp_path / "one" / place]
    assert features_around(tmp_path / "two/tests/a.py") == []
    assert features_around(tmp_path / "loose/a.py") == []
