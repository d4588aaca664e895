from math import cos, pi, sin

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pydantic import ValidationError

from sheliak.core import SheliakError
from sheliak.generate import Prop
from tests.support.characters import shipped, weapon

ELL = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]


def prop(**part):
    paints = {"lamp": {"colour": (1, 0.5, 0), "glow": 1, "team": 0.5}}
    return Prop.model_validate({"paints": paints, "parts": [{"paint": "lamp", **part}]})


def volume(mesh):
    """Right only for a closed surface that faces outwards."""
    a, b, c = mesh.positions[mesh.triangles.T].astype(float) + 3
    return (a * np.cross(b, c)).sum() / 6


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ({"shape": "box", "size": (1, 2, 3)}, 6),
        ({"shape": "box", "size": (1, 2, 3), "at": (2, 0, 0), "mirror": True}, 12),
        ({"shape": "cylinder", "radius": 1, "length": 3, "sides": 4}, 6),
        ({"shape": "cylinder", "radius": 1, "end_radius": 2, "length": 3, "sides": 4}, 14),
        ({"shape": "outline", "points": ELL, "width": 2}, 6),
        ({"shape": "outline", "points": ELL[::-1], "width": 2, "angles": (20, 30, 40)}, 6),
        ({"shape": "outline", "points": [(1, 0), *ELL[1:], (0, 0)], "width": 2}, 6),
    ],
)
def test_parts_are_closed_solids_of_the_right_volume(part, expected):
    assert volume(prop(**part).build().mesh) == pytest.approx(expected, rel=1e-5)


def test_a_bevel_trims_the_edges_and_keeps_the_size():
    mesh = prop(shape="box", size=(1, 1, 1), bevel=0.1).build().mesh
    assert 0.93 < volume(mesh) < 0.96
    assert_allclose(np.ptp(mesh.positions, axis=0), 1)


@given(st.lists(st.integers(1, 5), min_size=3, max_size=16))
def test_any_star_shaped_outline_is_filled_exactly(radii):
    step = 2 * pi / len(radii)
    points = [(r * cos(i * step), r * sin(i * step)) for i, r in enumerate(radii)]
    area = sum(r * radii[i - 1] * sin(step) / 2 for i, r in enumerate(radii))
    mesh = prop(shape="outline", points=points, width=1).build().mesh
    a, b, c = mesh.positions[mesh.triangles.T]
    assert np.abs(np.cross(b - a, c - a)[:, 0]).sum() / 4 == pytest.approx(area, rel=1e-4)


def test_paint_reaches_the_vertices():
    mesh = prop(shape="box", size=(1, 1, 1)).build().mesh
    assert (mesh.colours == (1, 0.5, 0)).all()
    assert ({*mesh.glow}, {*mesh.team}) == ({1}, {0.5})


def test_a_silhouette_is_upright_centred_and_points_right():
    image = prop(shape="outline", points=ELL, width=1).silhouette(4, 2)
    assert image.tolist() == [[0, 255, 0, 0], [0, 255, 255, 0]]


@pytest.mark.parametrize("name", ["rifle", "pistol"])
def test_a_shipped_weapon_has_its_muzzle_at_its_tip_and_a_smooth_icon(name):
    model, icon = weapon(name), shipped(Prop, name).silhouette(96, 48)
    assert model.hold == name
    assert model.sockets["muzzle"][1] == pytest.approx(model.mesh.positions[:, 1].max(), abs=0.01)
    assert 0.15 < icon.mean() / 255 < 0.6
    assert len(np.unique(icon)) > 4


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"shape": "box"}, "needs 'size'"),
        ({"shape": "box", "size": (1, 1, 1), "radius": 1}, "takes no 'radius'"),
        ({"shape": "box", "size": (1, 1, 1), "paint": "lmap"}, "did you mean 'lamp'"),
        ({"shape": "box", "size": (1, 1, float("inf"))}, "size"),
        ({"shape": "cylinder", "radius": 1, "length": 1, "sides": 10**9}, "sides"),
        ({"shape": "outline", "width": 1, "points": []}, "some area"),
        ({"shape": "outline", "width": 1, "points": [(0, 0), (1, 1), (1, 0), (0, 2)]}, "cross"),
    ],
)
def test_a_bad_part_is_refused_with_its_cause(part, cause):
    with pytest.raises(ValidationError, match=cause):
        prop(**part)


def test_an_oversized_silhouette_is_refused():
    with pytest.raises(SheliakError, match="1024"):
        shipped(Prop, "pistol").silhouette(10**6, 1)
