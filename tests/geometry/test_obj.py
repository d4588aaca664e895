from math import cos, sin, tau

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.core import SheliakError
from sheliak.geometry import obj
from sheliak.geometry.obj import read_obj

POINTS = "v 0 0 0\nv 1 0 0\nv 1 2 3\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("obj") / "level.obj"

    def read(text, up="z"):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_obj(path, up)

    return read


def polygon(points):
    corners = " ".join(str(i + 1) for i in range(len(points)))
    return "".join(f"v {x} {y} 0\n" for x, y in points) + f"f {corners}\n"


def signed_areas(mesh):
    a, b, c = mesh.corners.transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2


def test_y_up_becomes_z_up(read):
    assert read(POINTS + "f 1 2 3", "y").vertices[2].tolist() == [1, -3, 2]
    assert read(POINTS + "f 1 2 3", "Z").vertices[2].tolist() == [1, 2, 3]


def test_corners_may_count_backwards_and_carry_normals(read):
    mesh = read(POINTS + "vn 0 0 1\nf -3//1 -2/1/1 -1/1\nv 5 5 5\nf -1 1 2")
    assert mesh.triangles.tolist() == [[0, 1, 2], [3, 0, 1]]


def test_materials_are_named_without_their_library(read):
    faces = "f 1 2 3\nusemtl old stone\nf 1 2 3\nusemtl unused\nusemtl Tile#2\nf 1 2 3"
    mesh = read("mtllib gone.mtl\n" + POINTS + faces)
    assert mesh.materials == ("default", "old stone", "Tile#2")
    assert mesh.material_ids.tolist() == [0, 1, 2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_marks_line_ends_comments_and_continued_lines_work(read, encoding):
    text = POINTS + "# a comment \\\nF 1 \\\n 2 3 # the face\n"
    assert read(text.replace("\n", "\r\n").encode(encoding)).triangles.tolist() == [[0, 1, 2]]


@pytest.mark.parametrize("winding", [1, -1])
def test_a_concave_face_keeps_its_outline_and_winding(read, winding):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)][::winding]
    areas = signed_areas(read(polygon(outline))) * winding
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(7)


@given(st.lists(st.floats(0.5, 5), min_size=4, max_size=30))
def test_no_triangle_of_a_star_is_turned_over(read, reaches):
    step = tau / len(reaches)
    star = [(r * cos(i * step), r * sin(i * step)) for i, r in enumerate(reaches)]
    areas = signed_areas(read(polygon(star)))
    assert len(areas) == len(star) - 2
    assert areas.min() > -1e-9


def test_a_face_with_no_area_is_harmless(read):
    assert len(read(polygon([(i, 0) for i in range(6)])).triangles) == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("v 1 2", "three numbers"),
        ("v 1 x 2", "three numbers"),
        ("v 1 nan 2", "finite"),
        ("v 1 2 1e300", "finite"),
        ("f 1 2", "from 3 to"),
        ("f" + " 1" * 2000, "from 3 to"),
        ("f 1 2 0", "no vertex 0"),
        ("f 1 2 4", "no vertex 4"),
        ("f 1 2 -4", "no vertex -4"),
        ("f 1 2 three", "vertex number"),
    ],
)
def test_an_error_names_its_line(read, line, cause):
    with pytest.raises(SheliakError, match=rf"level\.obj:4: .*{cause}"):
        read(POINTS + line)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_TRIANGLES", "MAX_MATERIALS"])
def test_limits_are_held(read, monkeypatch, limit):
    monkeypatch.setattr(obj, limit, 1)
    with pytest.raises(SheliakError, match="at most 1 "):
        read(POINTS + "f 1 2 3\nusemtl other\nf 1 2 3")


def test_what_is_not_a_mesh_is_refused(read, tmp_path):
    with pytest.raises(SheliakError, match="no faces"):
        read(bytes(range(256)))
    with pytest.raises(SheliakError, match="up axis"):
        read(POINTS, "x")
    with pytest.raises(SheliakError, match=r"gone\.obj"):
        read_obj(tmp_path / "gone.obj")
    with pytest.raises(SheliakError, match="not a file"):
        read_obj(tmp_path)


def test_the_dungeon_is_read_whole(third_party_file):
    mesh = read_obj(third_party_file("levels/recast/dungeon.obj"))
    assert (len(mesh.vertices), len(mesh.triangles)) == (5101, 10133)
