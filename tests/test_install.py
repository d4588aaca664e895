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
