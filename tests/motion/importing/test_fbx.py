import base64
import json
import subprocess
import sys

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.motion.importing import limits, read_motion
from tests.support.motion_files import PNG, z_up

pytest.importorskip("ufbx")

MAYA = "motion/exporters/fbx/maya_game_sausage_7500_{}_combined.fbx"
BLENDER = "motion/exporters/fbx/blender_279_sausage_7400_binary.fbx"

# A concave quad with Z up, in inches, 10 along X.
DART = r"""; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "UnitScaleFactor", "double", "Number", "",2.54
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0,2,1,0,4,0,0,2,3,0 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    LayerElementUV: 0 {
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *8 { a: 0,0.25,0,0.25,0,0.25,0,0.25 }
    }
  }
  Model: 2, "Model::dart", "Mesh" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",10,0,0
  } }
  Material: 3, "Material::paint", "" { ShadingModel: "lambert" }
  Texture: 4, "Texture::paint", "" { RelativeFilename: "..\paint.png" }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3, "DiffuseColor"
}
"""

# ufbx's own skinning, with none of our options. It runs apart, as our reader does.
REFERENCE = """
import base64
import json, os, sys, ufbx
scene = ufbx.load_file(sys.argv[1])
kept, result = [], {}
for stack in (stacks := list(scene.anim_stacks)):
    time = (stack.time_begin + stack.time_end) / 2
    time = stack.time_begin + round((time - stack.time_begin) * 24) / 24
    posed = ufbx.evaluate_scene(scene, anim := stack.anim, time, evaluate_skinning=True)
    kept += [anim, posed, meshes := posed.meshes, mesh := meshes[0], at := mesh.skinned_position]
    kept.append(values := at.values)
    result[stack.name] = time - stack.time_begin, list(values)
print(json.dumps(result), flush=True)
os._exit(0)
"""


def test_text_and_binary_twins_agree(third_party_file):
    text, binary = (read_motion(third_party_file(MAYA.format(n))) for n in ("ascii", "binary"))
    assert text.joints == binary.joints and len(text.joints) == 4
    assert list(text.clips) == list(binary.clips) == ["wiggle", "spin", "deform"]
    assert (text.detected.units.value, text.clips["spin"].frames) == (0.01, 21)
    for name, clip in text.clips.items():
        np.testing.assert_allclose(clip.world(), binary.clips[name].world(), atol=1e-5)
    np.testing.assert_allclose(text.meshes[0].positions, binary.meshes[0].positions, atol=1e-7)


@pytest.mark.parametrize("name", [MAYA.format("binary"), BLENDER])
def test_skinned_vertices_agree_with_ufbx(third_party_file, name):
    file = read_motion(third_party_file(name))
    output = subprocess.check_output([sys.executable, "-c", REFERENCE, file.path], timeout=60)
    takes = json.loads(output)
    assert list(takes) == list(file.clips)
    for take, (time, points) in takes.items():
        ours = file.meshes[0].posed(file.clips[take].world_at(time)[0])
        gaps = np.linalg.norm(ours[:, None] / file.detected.units.value - z_up(points), axis=-1)
        assert max(gaps.min(0).max(), gaps.min(1).max()) < 1e-4, take


def test_a_rigid_mesh_is_converted_and_finds_its_texture_in_its_own_folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "paint.png").write_bytes(b"outside")
    (tmp_path / "model/paint.png").write_bytes(PNG)
    (tmp_path / "model/DART.FBX").write_text(DART)
    file = read_motion(tmp_path / "model/DART.FBX")
    (mesh,) = file.meshes
    assert (mesh.name, mesh.texture, file.detected.up.value) == ("dart", (PNG, "image/png"), "z")
    points = mesh.posed(file.rest_world) / 0.0254
    np.testing.assert_allclose(points, [(10, 0, 0), (12, 1, 0), (14, 0, 0), (12, 3, 0)], atol=1e-5)
    a, b, c = points[mesh.triangles.T]
    np.testing.assert_allclose(np.cross(b - a, c - a), [(0, 0, 4)] * 2, atol=1e-4)
    assert mesh.uvs[0].tolist() == [0, 0.75]


def test_an_embedded_texture_comes_with_the_mesh(tmp_path):
    content = base64.b64encode(PNG).decode()
    video = f'Video: 5, "Video::paint", "Clip" {{ Content: , "{content}" }}'
    text = DART.replace("  Material:", f"  {video}\n  Material:")
    (tmp_path / "a.fbx").write_text(text.replace('C: "OO",2,0', 'C: "OO",2,0\n  C: "OO",5,4'))
    assert read_motion(tmp_path / "a.fbx").meshes[0].texture == (PNG, "image/png")


def test_a_left_handed_file_is_mirrored(tmp_path):
    sign = '"CoordAxisSign", "int", "Integer", "",'
    (tmp_path / "a.fbx").write_text(DART.replace(f"{sign}1", f"{sign}-1"))
    file = read_motion(tmp_path / "a.fbx")
    points = file.meshes[0].posed(file.rest_world) / 0.0254
    np.testing.assert_allclose(points.mean(0), (-12, 1, 0), atol=1e-4)
    a, b, c = points[file.meshes[0].triangles.T]
    np.testing.assert_allclose(np.cross(b - a, c - a), [(0, 0, 4)] * 2, atol=1e-4)


def test_a_damaged_file_is_refused(tmp_path):
    (tmp_path / "a.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0" + b"\x7f" * 40)
    with pytest.raises(SheliakError, match=r"a\.fbx: not a readable FBX file"):
        read_motion(tmp_path / "a.fbx")


@pytest.mark.parametrize(
    ("behaviour", "seconds", "message"),
    [("os._exit(11)", 60, r"crashed \(exit code 11\)"), ("time.sleep(60)", 0.2, "took over 0.2 s")],
)
def test_a_reader_that_dies_or_hangs_is_an_error(
    tmp_path, monkeypatch, behaviour, seconds, message
):
    (tmp_path / "ufbx.py").write_text(f"import os, time\n{behaviour}\n")
    (tmp_path / "a.fbx").write_text(DART)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(limits, "MAX_FBX_SECONDS", seconds)
    with pytest.raises(SheliakError, match=message):
        read_motion(tmp_path / "a.fbx")


def test_without_ufbx_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    (tmp_path / "a.fbx").write_text(DART)
    monkeypatch.setitem(sys.modules, "ufbx", None)
    with pytest.raises(SheliakError, match=r"python.* -m pip install ufbx$"):
        read_motion(tmp_path / "a.fbx")
