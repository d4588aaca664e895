import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pydantic import ValidationError

from sheliak.content import parse_definition
from sheliak.generate import Body, Prop
from sheliak.geometry.transforms import angle_between
from sheliak.motion import Montage, Pose
from tests.support.characters import GAMES, mannequin, shipped


def test_the_mesh_fits_its_budget_and_its_weights_sum_to_one():
    rig = mannequin()
    mesh = rig.mesh
    assert 3000 < len(mesh.triangles) <= 5000
    assert mesh.joints.max() < len(rig.skeleton) == 21
    assert mesh.weights.min() >= 0
    assert_allclose(mesh.weights.sum(1), 1, atol=1e-6)
    assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5)


def test_triangles_wind_the_way_their_normals_point():
    mesh = mannequin().mesh
    a, b, c = mesh.positions[mesh.triangles.T]
    facing = (np.cross(b - a, c - a) * mesh.normals[mesh.triangles].sum(1)).sum(1)
    assert (facing > 0).mean() > 0.99


def test_the_rest_pose_leaves_the_mesh_as_it_was_built():
    rig = mannequin()
    skin = rig.inverse_binds @ rig.skeleton.model_matrices(rig.skeleton.rest_pose())
    assert_allclose(rig.mesh.posed(skin), rig.mesh.positions, atol=1e-6)


def test_height_and_bulk_set_its_size():
    standard, big = mannequin().mesh.positions, Body(height=2.16, bulk=1.25).build().mesh.positions
    assert (standard[:, 2].min(), standard[:, 2].max()) == pytest.approx((0, 1.8), abs=0.015)
    assert_allclose(np.ptp(big, axis=0) / np.ptp(standard, axis=0), (1.5, 1.5, 1.2), rtol=1e-5)


@pytest.mark.parametrize("towards", [(0, 1, 0), (0, -1, 0), (1, 0, 0)])
def test_team_panels_and_lights_show_from_every_side(towards):
    mesh = mannequin().mesh
    a, b, c = mesh.positions[mesh.triangles.T]
    areas = np.maximum(np.cross(b - a, c - a) @ towards / 2, 0)
    assert areas @ mesh.team[mesh.triangles[:, 0]] > 0.09
    assert areas @ mesh.glow[mesh.triangles[:, 0]] > 0.001


def test_one_body_always_builds_the_same():
    assert_array_equal(
        shipped(Body, "mannequin").build().mesh.positions, mannequin().mesh.positions
    )


def test_every_shipped_montage_has_its_clip():
    montages = [tomllib.loads(file.read_text()) for file in GAMES.glob("*/montages/*.toml")]
    clips = [montage["clip"] for montage in montages if "clip" in montage]
    assert len(clips) >= 8
    assert set(clips) <= set(mannequin().clips)


def test_loops_end_as_they_begin():
    loops = [clip for clip in mannequin().clips.values() if clip.loop]
    assert len(loops) == 7
    for clip in loops:
        assert angle_between(clip.rotations[0], clip.rotations[-1]).max() < 1e-6
        assert angle_between(clip.rotations[-2], clip.rotations[-1]).max() < 25


@pytest.mark.parametrize(("name", "speed"), [("walk", 1.6), ("run", 6), ("crouch_walk", 2.5)])
def test_a_gait_clip_played_alone_carries_its_planted_foot_back_at_its_speed(name, speed):
    rig = mannequin()
    clip, toe = rig.clips[name], rig.skeleton.index("toe_left")
    path = rig.skeleton.model_matrices(Pose(clip.rotations, clip.roots))[1:5, toe, 3, :3]
    velocities = np.diff(path, axis=0) * (len(clip) - 1) / clip.seconds
    assert_allclose(velocities, [(0, -speed, 0)] * 3, atol=0.01)


@pytest.mark.parametrize("fields", [{"height": 90}, {"bulk": float("nan")}, {"suit": (0, 0, 255)}])
def test_impossible_bodies_are_refused(fields):
    with pytest.raises(ValidationError, match=next(iter(fields))):
        Body(**fields)


def test_the_examples_in_the_manual_work():
    page = (Path(__file__).parents[2] / "docs" / "characters.md").read_text(encoding="utf-8")
    montage, body, fox, rules, effects, prop = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert "tail_3" in parse_definition(Body, fox).build().skeleton.names
    assert parse_definition(Montage, montage).events[0].time == 1.28
    assert parse_definition(Prop, prop).build().hold == "pistol"
    assert 'frame = "brawler"' in body
    assert len(tomllib.loads(rules)["bodies"]) == 2
    assert tomllib.loads(effects)["effects"][0]["loudness"] == 0.36
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["weapon"][1, 2] == pytest.approx(np.sin(np.radians(20)))
