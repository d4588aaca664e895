import json
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.commands import sheliak
from tests.support.matches import ROOT

pytestmark = pytest.mark.slow


def run(*command):
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def plays_to_the_end(program, folder):
    done = sheliak("sim", "elimination", "--bots", 8, "--json", program=program, cwd=folder)
    return json.loads(done.out)["finished"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_plays_outside_the_checkout(source, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    venv.create(tmp_path / "env", with_pip=True)
    pip, requirement = tmp_path / "env/bin/pip", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("sheliak-*.whl")
    run(pip, "install", requirement)
    program = [tmp_path / "env/bin/sheliak"]
    assert plays_to_the_end(program, tmp_path)
    sheliak("shot", "front_end", "--out", "menu.png", program=program, cwd=tmp_path)
    assert (tmp_path / "menu.png").stat().st_size > 50_000


def test_the_launcher_makes_its_own_environment_and_keeps_standard_output_clean(tmp_path):
    checkout = tmp_path / "a checkout"
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    assert plays_to_the_end([sys.executable, checkout / "run.py"], tmp_path)
    assert (checkout / ".venv").is_dir()


def test_a_packed_game_installs_in_a_clean_environment_and_plays(tmp_path):
    sheliak("new", "Star Hill", cwd=tmp_path)
    sheliak("pack", "Star Hill", "--out", "gift", cwd=tmp_path)
    shutil.rmtree(tmp_path / "Star Hill")
    venv.create(tmp_path / "env", with_pip=True)
    run(tmp_path / "env/bin/pip", "install", *tmp_path.glob("gift/*.whl"))
    assert not list(tmp_path.glob("env/lib/*/site-packages/sheliak"))
    program = [tmp_path / "env/bin/star_hill"]
    assert " wins: " in sheliak(program=program, cwd=tmp_path).out
    sheliak("shot", "--after", 8, "--out", "hill.png", program=program, cwd=tmp_path)
    assert (tmp_path / "hill.png").stat().st_size > 50_000


def test_a_new_game_installs_as_a_feature_and_its_folder_still_comes_first(tmp_path):
    sheliak("new", "star_hill", cwd=tmp_path)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps"]
    run(*pip, "--target", tmp_path / "site", tmp_path / "star_hill")
    listing = tmp_path / "star_hill/listings/star_hill.toml"
    listing.write_text(listing.read_text().replace("Star Hill", "Edited"))
    env = {"PYTHONPATH": str(tmp_path / "site")}
    for folder, title in ((tmp_path, "Star Hill"), (tmp_path / "star_hill", "Edited")):
        listed = json.loads(sheliak("list", "--json", env=env, cwd=folder).out)
        assert listed[0]["title"] == title
    assert " wins: " in sheliak("sim", "star_hill", env=env, cwd=tmp_path / "site").out
