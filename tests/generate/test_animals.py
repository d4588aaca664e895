import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pydantic import ValidationError
from pytest import approx

from sheliak.generate import Body, Prop

RED = (1.0, 0.0, 0.0)
PAINTS = {"red": {"colour": RED}}
BALL = {"shape": "ellipsoid", "paint": "red", "size": (0.1, 0.1, 0.1)}
HORN = {"shape": "horn", "paint": "red", "path": [(0, 0, 0), (0, 0, 1)], "radii": [0.1]}
SPOT = {"paint": "red", "height": 1.66, "size": (0.06, 0.04)}


def animal(**fields):
    return Body.model_validate({"frame": "animal", "paints": PAINTS, **fields})


def red(mesh):
    return (mesh.colours == RED).all(1)


def solid(part):
    paints = PAINTS | {"blue": {"colour": (0, 0, 1)}}
    return Prop.model_validate({"paints": paints, "parts": [part]}).build().mesh


def volume(mesh):
    """Below 0 if it is inside out."""
    a, b, c = mesh.positions[mesh.triangles.T]
    return (np.cross(a, b) * c).sum() / 6


@pytest.mark.parametrize("feet", ["hooves", "paws"])
def test_an_animal_stands_on_the_ground_at_its_height(feet):
    heights = animal(height=3.2, animal={"feet": feet}).build().mesh.positions[:, 2]
    assert (heights.min(), heights.max()) == approx((0, 3.2), abs=0.01)


@pytest.mark.parametrize("sleeves", [0, 0.5, 1])
def test_sleeves_reach_their_share_of_the_arm(sleeves):
    rig = animal(animal={"shirt": "red", "sleeves": sleeves}).build()
    arm = [rig.skeleton.index(name) for name in ("upper_arm_right", "forearm_right")]
    cloth = rig.mesh.positions[red(rig.mesh) & np.isin(rig.mesh.joints[:, 0], arm), 2]
    assert cloth.min(initial=1.5) == approx(1.5 - 0.635 * sleeves, abs=0.01)


@pytest.mark.parametrize(
    ("joint", "riders"),
    [
        ("chest", {"chest"}),
        ("forearm", {"forearm_left", "forearm_right"}),
        ("forearm_left", {"forearm_left"}),
    ],
)
def test_a_part_rides_its_joint_on_any_frame(joint, riders):
    rig = animal(frame="athlete", parts={"ball": BALL | {"joint": joint}}).build()
    assert {rig.skeleton.names[index] for index in rig.mesh.joints[red(rig.mesh), 0]} == riders


def test_parts_grow_with_the_body_and_the_head():
    ball = BALL | {"at": (0, 0, 1.82)}
    mesh = animal(height=2.7, animal={"head": 1.5}, parts={"ball": ball}).build().mesh
    heights = mesh.positions[red(mesh), 2]
    assert (heights.mean(), np.ptp(heights)) == approx((1.5 * (1.52 + 0.45), 0.225), abs=0.001)


def test_markings_lie_just_over_the_skin_in_layers_and_face_outwards():
    def spot(**changes):
        mesh = animal(markings={"spot": SPOT | changes}).build().mesh
        return mesh.positions[red(mesh)], mesh.normals[red(mesh)], mesh.positions[~red(mesh)]

    points, normals, skin = spot()
    assert 0.002 < points[:, 1].max() - skin[skin[:, 2] > 1.6, 1].max() < 0.008
    assert np.ptp(points, axis=0)[[0, 2]] == approx((0.06, 0.04), abs=0.005)
    assert normals[:, 1].min() > 0.9
    assert spot(layer=3)[0][:, 1].max() > points[:, 1].max() + 0.003
    sides = spot(bearing=90, mirror=True)[0][:, 0]
    assert sides.max() == approx(-sides.min()) == approx(0.147, abs=0.005)


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (BALL | {"size": (1, 2, 3)}, np.pi),
        (HORN | {"path": [(0, 0, 0), (0, 9, 0)], "flat": 0.5}, np.pi * 0.045),
        # Its cord has five sides.
        (BALL | {"shape": "ring", "size": (2.2, 2.2, 0.2), "radius": 0.1}, 2 * np.pi * 0.0238),
    ],
)
def test_rounded_shapes_enclose_their_volume(part, expected):
    assert volume(solid(part | {"sides": 48})) == approx(expected, rel=0.02)


def test_any_horn_is_closed_right_side_out_and_reaches_its_ends():
    random = np.random.default_rng(5)
    for _ in range(40):
        path = random.normal(size=(random.integers(2, 7), 3)).cumsum(0) / 3
        mesh = solid(HORN | {"path": path.tolist(), "radii": [0.01, 0.005], "bands": ["blue"]})
        moved = solid(HORN | {"path": (path + 1).tolist(), "radii": [0.01, 0.005]})
        assert volume(mesh) > 0
        assert volume(moved) == approx(volume(mesh), rel=0.25)
        assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-4)
        for end, band in ((path[0], red(mesh)), (path[-1], ~red(mesh))):
            assert np.linalg.norm(mesh.positions[band] - end, axis=1).min() < 0.01


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"parts": {"ear": BALL | {"joint": "hed"}}}, "parts.ear: there is no joint 'hed'"),
        ({"parts": {"ear": BALL | {"joint": "tail_1"}}}, "there is no joint 'tail_1'"),
        ({"parts": {"ear": HORN | {"bands": ["rde"]}}}, "parts.ear: there is no paint 'rde'"),
        ({"parts": {"ear": HORN | {"path": [(0, 0, 1)] * 2}}}, "at least 0.001 m apart"),
        ({"parts": {"ear": BALL | {"radii": [1]}}}, "'ellipsoid' takes no 'radii'"),
        ({"markings": {"eye": SPOT | {"paint": "ink"}}}, "markings.eye: there is no paint"),
        ({"markings": {"eye": SPOT}, "frame": "brawler"}, "need frame = 'animal'"),
        ({"markings": {"eye": SPOT | {"on": "leg"}}}, "on the leg must be from 0.08 to 1.03"),
        ({"animal": {"shirt": "silk"}}, "animal: there is no paint 'silk'"),
        ({"tail": {"path": [(0, 0, 1)] * 2, "radii": [0.1]}}, "at least 0.01 m apart"),
        ({"tail": {"path": [(0, n / 9, 1) for n in range(14)], "radii": [1]}}, "at most 13"),
    ],
)
def test_mistakes_are_named(fields, message):
    with pytest.raises(ValidationError, match=re.escape(message)):
        animal(**fields)
