import numpy as np
import pytest
from pydantic import ValidationError

from sheliak.core import SheliakError
from sheliak.generate import Body
from sheliak.geometry import Mesh
from sheliak.motion import AnimationInput, Animator, Montage
from sheliak.physics.ragdoll import RagdollWorld
from tests.support.motion_files import write_bvh, write_gltf

KNIGHT = "motion/characters/Knight.glb"
CHOP = "1H_Melee_Attack_Chop"


@pytest.fixture(scope="module")
def mannequin():
    return Body().build()


@pytest.fixture(scope="module")
def exported(mannequin, tmp_path_factory):
    path = tmp_path_factory.mktemp("body") / "own.glb"
    write_gltf(path, mannequin.skeleton, {"Hooray": mannequin.clips["cheer"]}, mannequin.mesh)
    return path


def posed(rig, montage=None, time=0.0, **state):
    animator = Animator(rig)
    animator.update(0.1, AnimationInput(montages=[(montage, time)] if montage else [], **state))
    return animator


@pytest.fixture(scope="module")
def imported(exported):
    return Body(file=exported, units="m").build()


def test_an_exported_mannequin_comes_back_at_the_height_asked_for(mannequin, exported):
    rig = Body(file=exported, height=2.1).build()
    scale = 2.1 / np.ptp(mannequin.mesh.positions[:, 2])
    assert rig.skeleton.names == mannequin.skeleton.names
    assert rig.skeleton.offsets == pytest.approx(mannequin.skeleton.offsets * scale, abs=0.01)
    points = rig.mesh.posed(
        rig.inverse_binds @ rig.skeleton.model_matrices(rig.skeleton.rest_pose())
    )
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((0, 2.1), abs=1e-4)
    assert set(rig.clips) == set(mannequin.clips)
    assert set(rig.sockets) == set(mannequin.sockets)


def test_with_units_and_no_height_it_keeps_its_size(mannequin, exported):
    kept = Body(file=exported, units="m").build()
    assert kept.skeleton.offsets[1:] == pytest.approx(mannequin.skeleton.offsets[1:], abs=1e-5)
    with pytest.raises(SheliakError, match=r"own\.glb: in cm it is 0\.01\d+ m tall"):
        Body(file=exported, units="cm").build()


def test_a_montage_plays_a_clip_of_the_bodys_file_or_of_any_file(mannequin, exported, imported):
    settings = {"seconds": 2.4, "slot": "full", "blend_in": 0}
    own = Montage(clip="Hooray", **settings)
    expected = mannequin.skeleton.model_matrices(mannequin.clips["cheer"].sample(1.0))[:, 3, :3]
    for rig, montage in ((imported, own), (mannequin, Montage(file=exported, **settings))):
        assert posed(rig, montage, 1.0).joints[:, 3, :3] == pytest.approx(expected, abs=0.02)
    assert imported.clip_of(own) is imported.clip_of(own)


def test_a_wrong_clip_is_named_with_its_file_and_never_stops_an_animator(
    mannequin, exported, imported, caplog
):
    for rig, file in ((imported, None), (mannequin, exported)):
        montage = Montage(clip="Horay", file=file, seconds=1)
        with pytest.raises(SheliakError, match=r"own\.glb.*'Horay'.*'Hooray'"):
            rig.clip_of(montage)
        caplog.clear()
        animator = posed(rig, montage, 0.5)
        animator.update(0.1, AnimationInput(montages=[(montage, 0.6)]))
        assert np.isfinite(animator.skin).all()
        assert len(caplog.records) == 1


def test_a_montage_needs_a_clip_or_a_file_and_an_end_after_its_start():
    with pytest.raises(ValidationError, match="needs a `clip`, a `file` or both"):
        Montage(seconds=1)
    with pytest.raises(ValidationError, match="must come after its `start`"):
        Montage(clip="a", seconds=1, start=2, end=1)


def test_a_file_with_no_mesh_or_a_wrong_meshs_name_is_refused(mannequin, exported, tmp_path):
    write_bvh(tmp_path / "bare.bvh", mannequin.skeleton, mannequin.clips["cheer"])
    with pytest.raises(SheliakError, match=r"bare\.bvh: a body needs a skinned mesh"):
        Body(file=tmp_path / "bare.bvh").build()
    with pytest.raises(SheliakError, match=r"own\.glb: there is no mesh 'hat'"):
        Body(file=exported, hide=("hat",)).build()


def test_the_knights_choice_of_weapons_is_left_out_unless_carried(third_party_file):
    path = third_party_file(KNIGHT)
    plain = Body(file=path).build().mesh
    armed = Body(file=path, carry=("1H_Sword",), hide=("Knight_Cape",)).build().mesh
    assert [surface.held for surface in plain.surfaces] == [False]
    assert [surface.held for surface in armed.surfaces] == [False, True]
    assert armed.surfaces[0].triangles.stop < len(plain.triangles)
    assert plain.surfaces[0].picture.startswith(b"\x89PNG")
    assert plain.positions[:, 1].max() < 0.6 < armed.positions[:, 1].max()


@pytest.mark.parametrize(
    ("path", "two_handed"),
    [
        (KNIGHT, False),
        pytest.param(
            "motion/characters/quaternius/AnimationLibrary_Godot_Standard.gltf",
            True,
            marks=pytest.mark.slow,
        ),
        pytest.param("motion/exporters/gltf/cesium_man.gltf", True, marks=pytest.mark.slow),
    ],
)
def test_real_characters_stand_run_hold_a_rifle_and_fall(third_party_file, path, two_handed):
    rig = Body(file=third_party_file(path)).build()
    animator = posed(rig, hold="rifle")
    heights = rig.mesh.posed(animator.skin)[:, 2]
    assert abs(heights.min()) < 0.03
    assert 1.65 < heights.max() < 1.85
    weapon = animator.socket("weapon")
    assert weapon[1, :3] == pytest.approx((0, 1, 0), abs=0.01)
    reach = np.linalg.norm(animator.socket("left_grip")[3] - np.array((0, 0.3, 0, 1)) @ weapon)
    assert (reach < 0.02) == two_handed

    footfalls = []
    for frame in range(120):
        animator.update(1 / 60, AnimationInput(velocity=(0, 6, 0), hold="rifle"))
        footfalls += animator.footfalls
        assert frame % 7 or rig.mesh.posed(animator.skin)[:, 2].min() > -0.1
    assert 4 <= len(footfalls) <= 16

    floor = Mesh.of([(-50, -50, 0), (50, -50, 0), (0, 50, 0)], [(0, 1, 2)])
    world = RagdollWorld(floor)
    ragdoll = world.add(animator.ragdoll_bones(np.eye(4)), velocity=(0, 0, 0), impulse=(0, -120, 0))
    for _ in range(180):
        world.step(1 / 60)
    animator.pose_from_ragdoll(ragdoll.transforms())
    heights = rig.mesh.posed(animator.skin)[:, 2]
    assert np.percentile(heights, 3) > -0.05
    assert heights.max() < 1.1
    world.close()
