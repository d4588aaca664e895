import json
import shutil
import sys
import tomllib
from dataclasses import replace

import numpy as np
import pytest

from sheliak.cli import main
from sheliak.content import Library
from sheliak.match import open_catalog
from sheliak.motion import Clip, Skeleton
from sheliak.motion.matching import load_database
from tests.support.commands import Output, sheliak
from tests.support.motion_files import write_bvh
from tests.support.walks import rig, travelling, write_character, write_walks

ODD = "a\x1b[31m\x07b"


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    return write_walks(tmp_path_factory.mktemp("walks"))


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    return write_character(tmp_path_factory.mktemp("hero") / "My Hero.gltf")


@pytest.fixture
def motion(monkeypatch, capsys):
    """The command, in this process."""
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr("sheliak.cli.motion.show_logs", lambda channels: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["sheliak", "motion", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        output = Output(*capsys.readouterr())
        assert ended.value.code == status, output.err
        return output

    return run


def write_stick(path, names=("base", "tip")):
    skeleton = Skeleton(names, (-1, 0), np.array([(0.0, 0, 0), (0, 0, 1)]))
    roots = np.outer(np.arange(5), (0.1, 0, 0))
    return write_bvh(path, skeleton, Clip(np.tile((1.0, 0, 0, 0), (5, 2, 1)), roots, 2.0), unit=1)


def test_info_gives_joints_clips_and_positions_in_metres(motion, tmp_path):
    stick = write_stick(tmp_path / "stick.bvh")
    facts = json.loads(motion("info", stick, "--json", "--frame", 3, "--units", "m", "--up=y").out)
    assert facts["joints"] == ["base", "tip"]
    assert facts["clips"] == [{"name": "stick", "frames": 5, "seconds": 2.0, "rate": 2.0}]
    assert facts["positions"]["tip"] == pytest.approx([0.3, 0, 1])
    assert facts["detected"]["units"] == {"value": 1.0, "reason": "as given"}
    assert facts["humanoid"] is None
    assert "positions" not in json.loads(motion("info", stick, "--json").out)


def test_frames_count_from_after_a_dropped_t_pose(motion, tmp_path):
    command = ("info", write_stick(tmp_path / "stick.bvh"), "--units", "m", "--t-pose", "--frame")
    facts = json.loads(motion(*command, 3, "--json").out)
    assert (facts["clips"][0]["frames"], facts["file_frame"]) == (4, 4)
    assert facts["positions"]["base"][0] == pytest.approx(0.4)
    assert "the file's frame 4" in motion(*command, 3).out
    for frame in (4, -1):
        out, err = motion(*command, frame, "--json", status=2)
        assert not out and "stick.bvh" in err and "frames 0 to 3 without its T-pose" in err


def test_info_reads_as_a_summary(motion, walks, hero):
    lines = [line.split() for line in motion("info", walks / "walk.bvh").out.splitlines()]
    assert ["Units", "cm"] in [line[:2] for line in lines]
    assert ["thigh", "thigh_left", "thigh_right"] in lines
    assert "skinned" in (text := motion("info", hero).out) and "Wave Hello" in text


def test_names_never_reach_the_terminal_as_control_characters(motion, tmp_path):
    stick = write_stick(tmp_path / f"{ODD}\n.bvh", (ODD, "tip"))
    hero = write_character(tmp_path / "hero.glb", (f"{ODD}\nforged line",))
    shown = [
        motion("info", stick, "--frame", 0).out,
        motion("info", stick, "--json").out,
        motion("info", hero, "--frame", 0).out,
        motion("info", stick, "--frame", 99, status=2).err,
        motion("import", stick, "--out", tmp_path / "x.motion", status=2).err,
    ]
    for text in shown:
        assert text.replace("\n", "").isprintable() and "[31m" in text
        assert "\nforged" not in text and "\n.bvh" not in text


def test_import_retargets_to_the_commonest_skeleton_and_mirrors(motion, walks, tmp_path):
    out = motion("import", walks, walks / "walk.bvh", "--out", tmp_path / "all.motion").out
    rows = [line for line in out.splitlines() if line.startswith(str(walks))]
    assert [row.endswith("retargeted") for row in rows] == [False, True, False]
    assert all(row.split()[2:5] == ["cm", "y", "none"] for row in rows)
    database = load_database(tmp_path / "all.motion")
    names = [(clip.name, clip.mirrored) for clip in database.ranges]
    assert names == [(n, m) for m in (False, True) for n in ("idle", "tall", "walk")]
    # The taller walker covers 1.54 m/s, which on the shorter legs is 1.4 again.
    assert np.median(database.speeds[slice(*database.ranges[1][1:3])]) == pytest.approx(1.4, 0.02)
    facts = json.loads(motion("info", tmp_path / "all.motion", "--json", "--frame", 0).out)
    assert len(facts["clips"]) == 6 and len(facts["positions"]) == len(facts["joints"]) == 21


def test_import_filters_loops_and_tags_clips(motion, walks, tmp_path):
    choices = ("--clip", "*L*", "--skip", "tall", "--loop", "idle", "--tag", "moving=walk")
    out = tmp_path / "some.motion"
    motion("import", walks, *choices, "--no-mirror", "--skeleton", walks / "tall.bvh", "--out", out)
    database = load_database(out)
    found = [(clip.name, clip.loop, clip.tags) for clip in database.ranges]
    assert found == [("idle", True, ()), ("walk", False, ("moving",))]
    shin = database.skeleton.offsets[database.skeleton.index("shin_left")]
    assert shin == pytest.approx(1.1 * rig().skeleton.offsets[rig().skeleton.index("shin_left")])


def test_clips_of_one_name_are_told_apart_and_put_on_one_floor(motion, tmp_path):
    walk = travelling("walk", 1.4)
    for folder, rise in (("ann", 0), ("bob", 2)):
        (tmp_path / folder).mkdir()
        raised = replace(walk, roots=np.add(walk.roots, (0, 0, rise)))
        write_bvh(tmp_path / folder / "walk.bvh", rig().skeleton, raised)
    (tmp_path / "ann" / "._walk.bvh").write_bytes(b"\0\5\x16\7")
    motion("import", tmp_path, "--no-mirror", "--out", tmp_path / "both.motion")
    database = load_database(tmp_path / "both.motion")
    assert [clip.name for clip in database.ranges] == ["ann/walk", "bob/walk"]
    assert np.ptp(database.origins[:, 2]) < 0.15


def test_every_bad_file_is_reported_and_the_old_database_stays(motion, walks, tmp_path):
    folder = shutil.copytree(walks, tmp_path / "clips")
    (folder / "cut.bvh").write_text((walks / "walk.bvh").read_text()[:300])
    (folder / "empty.glb").touch()
    write_stick(folder / "stick.bvh")
    (tmp_path / "nothing").mkdir()
    (out := tmp_path / "old.motion").write_text("old")
    paths = (folder, tmp_path / "missing.bvh", tmp_path / "nothing")
    lines = motion("import", *paths, "--out", out, status=2).err.splitlines()
    named = sorted(line.partition(":")[0].rpartition("/")[2] for line in lines)
    assert named == ["cut.bvh", "empty.glb", "missing.bvh", "nothing", "stick.bvh"]
    assert any(
        line.startswith(f"{folder}/cut.bvh:") and line.split(":")[1].isdigit() for line in lines
    )
    assert out.read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("import {walks}", "either --out FILE"),
        ("import {walks} --out {tmp}/x --feature {tmp}/y", "either --out FILE"),
        ("import {walks} --out {walks}/walk.bvh", "a motion file's name"),
        ("import {walks} --out {tmp}", "it is a folder"),
        ("import {walks} --out {tmp}/no/x.motion", "folder does not exist"),
        ("import {walks} --out {tmp}/x --clip wlak", "did you mean 'walk'"),
        ("import {walks} --out {tmp}/x --skip *", "leaves no clips"),
        ("import {walks} --out {tmp}/x --units nan", "a unit must be"),
        ("import {walks} --out {tmp}/x --tag walk", "TAG=PATTERN"),
        ("import {walks} --out {tmp}/x --joint foot_left=fot_left", "did you mean 'foot_left'"),
        ("import {walks} --feature {walks}", "not a feature"),
        ("import {walks} --feature {tmp}/f --no-mirror", "--no-mirror is only for a database"),
        ("import {walks}/walk.bvh --feature {tmp}/f --name ../x", "--name takes"),
        ("import {walks}/walk.bvh --feature {walks}/idle.bvh", "idle.bvh"),
        ("info {walks}", "takes one file"),
        ("info {tmp}/nothing.bvh", "no such file"),
        ("info {walks}/walk.bvh --up w", "'w'"),
        ("view {walks}", "no display"),
        ("report {walks} --out {tmp}/no/x.html", "folder does not exist"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(motion, walks, tmp_path, arguments, cause):
    words = (word.format(walks=walks, tmp=tmp_path) for word in arguments.split())
    out, err = motion(*words, status=2)
    assert cause in err and not out and not any(tmp_path.iterdir())


def test_a_database_stands_alone_and_its_damage_is_named(motion, walks, tmp_path):
    motion("import", walks / "walk.bvh", "--out", database := tmp_path / "walk.db")
    page = ("--out", tmp_path / "x.html")
    assert "together" in motion("report", database, walks, *page, status=2).err
    assert "already built" in motion("report", database, "--up", "y", *page, status=2).err
    assert "files to read" in motion("report", database, "--out", database, status=2).err
    database.write_bytes(database.read_bytes()[:-100])
    assert "walk.db: it is damaged" in motion("report", database, *page, status=2).err


def test_a_report_is_made_from_files(motion, walks, tmp_path):
    motion("report", walks, "--skip", "tall", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<td>walk</td>" in page and "<td>tall</td>" not in page


def test_a_character_and_clips_become_assets_that_load(motion, hero, walks, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(hero.parent, source)
    feature = tmp_path / "mine"
    motion("import", source / hero.name, "--feature", feature, "--clip", "wave*")
    motion("import", walks / "walk.bvh", "--feature", feature, "--name", "stroll")
    shutil.rmtree(source)
    library = Library(open_catalog([feature]))
    body = library.get("mine:bodies/my_hero").build()
    for name, seconds in (("my_hero_wave_hello", 1), ("stroll", 3)):
        montage = library.get(f"mine:montages/{name}")
        assert montage.seconds == pytest.approx(rig().clips["walk"].seconds * seconds, abs=0.02)
        assert body.clip_of(montage).seconds == pytest.approx(montage.seconds, abs=0.001)
    assert len(list((feature / "montages").iterdir())) == 2


def test_a_feature_is_never_overwritten(motion, hero, tmp_path):
    command = ("import", hero, "--feature", tmp_path, "--name", "hero")
    motion(*command, "--clip", "Walk")
    body, walk = tmp_path / "bodies/hero.toml", tmp_path / "montages/hero_walk.toml"
    body.write_text(body.read_text() + "height = 2.0\n")
    walk.write_text("# mine")
    assert f"{walk}: this exists" in motion(*command, "--clip", "*", status=2).err
    assert walk.read_text() == "# mine" and list(walk.parent.iterdir()) == [walk]
    motion(*command, "--clip", "Wave Hello")
    assert tomllib.loads(body.read_text())["height"] == 2.0
    assert (walk.parent / "hero_wave_hello.toml").exists()


def test_other_commands_load_nothing_for_motion():
    script = "import sys, sheliak.cli; print([m for m in sys.modules if 'motion' in m])"
    assert sheliak(program=(sys.executable, "-c", script)).out.strip() == "['sheliak.cli.motion']"


@pytest.mark.slow
def test_every_real_file_is_described(motion, third_party_file):
    files = [p for p in third_party_file("motion").rglob("*.*") if p.suffix[1:3] in "bv gl fb"]
    for path in files:
        facts = json.loads(motion("info", path, "--json", "--frame", 0).out)
        assert list(facts["positions"]) == facts["joints"] and facts["clips"][0]["frames"] >= 1
        assert path.name in motion("info", path).out
    assert len(files) > 50


@pytest.mark.slow
def test_a_gltf_brings_its_buffer_into_the_feature(motion, third_party_file, tmp_path):
    folder = third_party_file("motion/characters/quaternius")
    motion("import", folder, "--feature", tmp_path, "--name", "dummy", "--clip", "Roll")
    facts = json.loads(motion("info", tmp_path / "models/dummy/dummy.gltf", "--json").out)
    assert len(facts["clips"]) == 46
