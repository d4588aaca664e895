import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.geometry import shapes

SIZE = (4.0, 2.0, 3.0)
MAKERS = {
    "box": lambda size: shapes.box(size, bevel=0.3, taper=0.5),
    "ramp": shapes.ramp,
    "slab": lambda size: shapes.ramp(size, thickness=0.2),
    "stairs": shapes.stairs,
    "cone": lambda size: shapes.cylinder(size, 7, taper=0),
    "dome": shapes.dome,
    "sphere": shapes.sphere,
    "rock": lambda size: shapes.rock(size, taper=0.5, seed=3),
    "ring": lambda size: shapes.ring(size, 0.2),
    "arc": lambda size: shapes.ring(size, 0.2, arc=90),
    "arch": lambda size: shapes.arch(size, (size[0] / 2, size[2] / 2), bevel=0.2),
}


def volume(solid):
    return np.linalg.det(solid.mesh().corners).sum() / 6


@pytest.mark.parametrize(
    ("solid", "expected"),
    [
        (shapes.box(SIZE), 24),
        (shapes.box(SIZE, bevel=0.5), 22.5),
        (shapes.box(SIZE, taper=0), 8),
        (shapes.ramp(SIZE), 12),
        (shapes.ramp(SIZE, thickness=0.5), 4),
        (shapes.stairs(SIZE), 12),
        (shapes.cylinder(SIZE, sides=4), 24),
        (shapes.ring((4, 4, 1), thickness=1, sides=4), 12),
        (shapes.ring((4, 4, 1), thickness=1, sides=4, arc=180), 6),
        (shapes.arch(SIZE, (2, 2)), 16),
        (shapes.arch(SIZE, (2, 2), bevel=0.5), 16.5),
    ],
)
def test_volumes(solid, expected):
    assert volume(solid) == pytest.approx(expected)


@pytest.mark.parametrize("name", MAKERS)
@given(size=st.tuples(*[st.floats(1, 9)] * 3), angles=st.tuples(*[st.floats(-180, 180)] * 3))
def test_shapes_are_closed_and_face_outward(name, size, angles):
    solid = MAKERS[name](size)
    # Only a closed surface has the same volume about every origin.
    assert volume(solid.placed((5, -7, 3), *angles)) == pytest.approx(volume(solid))
    assert volume(solid) > 0


@pytest.mark.parametrize("name", MAKERS)
def test_faces_are_flat(name):
    solid = MAKERS[name](SIZE)
    for face in solid.faces:
        points = solid.vertices[list(face)]
        assert np.linalg.matrix_rank(points - points[0], tol=1e-9) == 2


def test_steps_are_even_and_low():
    heights = np.unique(shapes.stairs((2, 4, 1.1)).vertices[:, 2])
    assert np.diff(heights) == pytest.approx([0.22] * 5)


def test_yaw_turns_a_ramp_to_the_left():
    points = shapes.ramp(SIZE).placed((10, 0, 0), yaw=90).vertices
    assert set(points[points[:, 2] == 3, 0]) == {9.0}
