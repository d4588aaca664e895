"""Makes a body from a character's file.

The standard skeleton is given the file's proportions, and the file's meshes are bound to it. So
whatever works on the mannequin works on this body. Joints that the standard skeleton lacks, such
as fingers, are fixed in one pose.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..core import SheliakError, did_you_mean
from ..geometry.transforms import Floats, from_axis_angle, normalised, to_matrices
from ..motion.importing import ImportedMesh, MotionFile, read_motion
from ..motion.retargeting.borrowing import BorrowedClips
from ..motion.retargeting.mapping import JOINTS
from ..motion.retargeting.stance import Stance
from ..motion.rig import Rig, Surface, TexturedMesh
from .repertoire import standard_clips, standard_sockets
from .tailoring import tailored

if TYPE_CHECKING:
    from .body import Body

MAX_VERTICES = 300_000
MAX_TEXTURES = 32
_HEIGHTS = (0.3, 5.0)
_HANDS = [JOINTS.index("hand_left"), JOINTS.index("hand_right")]
_HEAD = JOINTS.index("head")
_GLOSS = 0.3
_TINT, _FAINT_TINT = 0.3, 0.1
_FINGERS = ("index", "mid", "ring", "pinky", "little", "finger")
_CURL = 42.0


def import_body(body: "Body", path: Path) -> Rig:
    file = read_motion(path, units=body.units, up=body.up)
    if not file.meshes:
        raise SheliakError(f"{path}: a body needs a skinned mesh, and this file has none")
    stance = Stance.of(file, body.joints)
    owners = _owners(file, stance)
    worn, carried = _chosen_meshes(body, file, owners)
    heights = np.concatenate([mesh.posed(file.rest_world)[:, 2] for mesh in worn])
    stance.floor, tall = float(heights.min()), float(np.ptp(heights))
    own_size = body.units is not None and "height" not in body.model_fields_set
    if tall < stance.leg:
        raise SheliakError(f"{path}: its meshes are too small to cover its skeleton")
    if own_size and not _HEIGHTS[0] <= tall <= _HEIGHTS[1]:
        raise SheliakError(f"{path}: in {body.units} it is {tall:.3g} m tall; give it a `height`")
    scale = 1.0 if own_size else body.height / tall

    # The mesh's space is the rest pose, scaled, facing +Y, with the soles at the origin.
    x, y, _ = stance.frames[0, 3, :3]
    origin = np.array((x, y, stance.floor))
    placing = stance.facing.T * scale
    placing[3] = (*(-origin * scale), 1.0)
    binds = stance.frames.copy()
    binds[:, 3, :3] = (binds[:, 3, :3] - origin) * scale
    inverse_binds = np.asarray(np.linalg.inv(binds), np.float64)

    skeleton = stance.fitted(scale)
    world = _with_fingers_curled(file, stance, owners) @ placing
    # A cape or a pack must not hold a fallen body off the ground, but a helmet does.
    solid = [mesh for mesh in worn if not mesh.rigid or owners[mesh.joints[0, 0]] == _HEAD]
    if all(mesh.rigid for mesh in worn):
        solid = worn
    bare = _joined(solid, (), world, owners, body.team_tint)
    rig = Rig(
        skeleton=skeleton,
        inverse_binds=inverse_binds,
        mesh=_joined(worn, carried, world, owners, body.team_tint),
        clips=standard_clips(skeleton, bare, inverse_binds),
        sockets=standard_sockets(skeleton),
        imported=BorrowedClips(skeleton, (file, stance)),
    )
    return tailored(rig, bare)


def _with_fingers_curled(file: MotionFile, stance: Stance, owners: list[int]) -> Floats:
    """The rest pose with loose fists, which suit both running and a weapon's grip."""
    moves = np.tile(np.eye(4), (len(file.joints), 1, 1))
    for joint, (name, parent) in enumerate(zip(file.joints, file.parents, strict=True)):
        if owners[joint] not in _HANDS or joint in stance.carriers:
            continue
        moves[joint], name = moves[parent], name.lower()
        # MakeHuman's first finger is the thumb.
        thumb = "thumb" in name or name.startswith("finger1-")
        if any(word in name for word in _FINGERS) and not (thumb or "metacarpal" in name):
            across = (stance.frames[owners[joint]] @ stance.facing)[1, :3]
            turn = to_matrices(
                from_axis_angle(across, -_CURL if owners[joint] == _HANDS[0] else _CURL)
            )
            knuckle = file.rest_world[joint, 3, :3]
            turn[3, :3] = knuckle - knuckle @ turn[:3, :3]
            moves[joint] = turn @ moves[parent]
    return np.asarray(file.rest_world @ moves)


def _owners(file: MotionFile, stance: Stance) -> list[int]:
    """For each of the file's joints, the standard one that takes over its vertices."""
    standard = {joint: JOINTS.index(name) for name, joint in stance.joints.items()}
    places, frames = file.rest_world[:, 3, :3], stance.frames @ stance.facing
    middles = frames[:, 3, :3].copy()
    for joint, parent in enumerate(stance.fitted().parents):
        if parent > 0:
            middles[parent] = (frames[parent, 3, :3] + frames[joint, 3, :3]) / 2
    owners: list[int] = []
    for joint, parent in enumerate(file.parents):
        if joint in standard:
            owners.append(standard[joint])
        else:
            owners.append(owners[parent] if parent >= 0 else -1)
    # Those that hang from no standard joint go with the nearest bone.
    nearest = np.linalg.norm(places[:, None] - middles, axis=2).argmin(1)
    return [int(nearest[joint]) if owner < 0 else owner for joint, owner in enumerate(owners)]


def _chosen_meshes(
    body: "Body", file: MotionFile, owners: list[int]
) -> tuple[list[ImportedMesh], list[ImportedMesh]]:
    """Those that it wears and those that it carries. Files often hold a choice of weapons."""
    names = list(dict.fromkeys(mesh.name for mesh in file.meshes))
    for name in (*body.hide, *body.carry):
        if name not in names:
            raise SheliakError(f"{file.path}: there is no mesh {name!r}{did_you_mean(name, names)}")
    worn, carried = [], []
    for mesh in file.meshes:
        if mesh.name in body.hide or not len(mesh.triangles):
            continue
        if mesh.name in body.carry:
            carried.append(mesh)
        elif not (mesh.rigid and owners[mesh.joints[0, 0]] in _HANDS and _is_prop(mesh.name)):
            worn.append(mesh)
    if not worn:
        raise SheliakError(f"{file.path}: every mesh is hidden")
    if (count := sum(len(mesh.positions) for mesh in (*worn, *carried))) > MAX_VERTICES:
        raise SheliakError(f"{file.path}: {count:,} vertices are more than {MAX_VERTICES:,}")
    if len({mesh.texture for mesh in (*worn, *carried) if mesh.texture}) > MAX_TEXTURES:
        raise SheliakError(f"{file.path}: a body may have at most {MAX_TEXTURES} textures")
    return worn, carried


def _is_prop(name: str) -> bool:
    """A figure made of rigid parts has its own hands on those joints too."""
    name = name.lower()
    own = any(word in name for word in ("hand", "glove", "finger", "thumb", "fist", "palm"))
    return not own or any(word in name for word in ("offhand", "handle", "handed", "handgun"))


def _joined(
    worn: Sequence[ImportedMesh],
    carried: Sequence[ImportedMesh],
    world: Floats,
    owners: list[int],
    tint: float | None,
) -> TexturedMesh:
    meshes = [*worn, *carried]
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
    surfaces: list[Surface] = []
    for mesh in meshes:
        start = surfaces[-1].triangles.stop if surfaces else 0
        stop = start + len(mesh.triangles)
        picture = mesh.texture.data if mesh.texture and mesh.uvs is not None else None
        if surfaces and surfaces[-1][1:] == (picture, mesh in carried):
            start = surfaces.pop().triangles.start
        surfaces.append(Surface(slice(start, stop), picture, mesh in carried))

    def stacked(parts: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(parts).astype(np.float32)

    shapes = [_rest_shape(mesh, world) for mesh in meshes]
    joints, weights = _folded(
        np.take(owners, np.concatenate([mesh.joints for mesh in meshes])),
        stacked([mesh.weights for mesh in meshes]),
    )
    tints = [_TINT if tint is None else tint] * len(meshes)
    if tint is None and not any(surface.picture for surface in surfaces):
        areas = [_area(points[triangles]) for points, _, triangles in shapes[: len(worn)]]
        if (largest := worn[int(np.argmax(areas))]).colours is None:
            same = [mesh.base_colour == largest.base_colour for mesh in meshes]
            tints = [1.0 if dyed else _FAINT_TINT for dyed in same]
    ones = np.ones(starts[-1], np.float32)
    return TexturedMesh(
        positions=stacked([shape[0] for shape in shapes]),
        normals=stacked([shape[1] for shape in shapes]),
        colours=stacked([_colours(mesh) for mesh in meshes]),
        team=np.repeat(np.array(tints, np.float32), np.diff(starts)),
        glow=ones * 0,
        gloss=ones * np.float32(_GLOSS),
        triangles=np.concatenate(
            [shape[2] + start for shape, start in zip(shapes, starts, strict=False)]
        ).astype(np.int32),
        joints=joints.astype(np.uint8),
        weights=weights,
        uvs=stacked([m.positions[:, :2] * 0 if m.uvs is None else m.uvs for m in meshes]),
        surfaces=tuple(surfaces),
    )


def _rest_shape(mesh: ImportedMesh, world: Floats) -> tuple[Floats, Floats, np.ndarray]:
    """Positions, normals and triangles."""
    skin = (mesh.inverse_binds @ world)[:, :3, :3]
    turns = np.einsum("nk,nkij->nij", mesh.weights, skin[mesh.joints])
    normals = normalised(np.einsum("ni,nij->nj", mesh.normals, turns))
    mirrored = np.linalg.det(turns[0]) < 0
    return mesh.posed(world), normals, mesh.triangles[:, ::-1] if mirrored else mesh.triangles


def _area(corners: Floats) -> float:
    doubled = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return float(np.linalg.norm(doubled, axis=1).sum() / 2)


def _folded(joints: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sum the weights that now share a joint, and put the strongest first."""
    table = np.zeros((len(joints), len(JOINTS)), np.float32)
    np.add.at(table, (np.arange(len(joints))[:, None], joints), weights)
    strongest = np.argsort(-table, axis=1, kind="stable")[:, :4]
    return strongest, np.take_along_axis(table, strongest, 1)


def _colours(mesh: ImportedMesh) -> Floats:
    linear = np.ones((len(mesh.positions), 3)) * mesh.base_colour[:3]
    if mesh.colours is not None:
        linear *= mesh.colours[:, :3]
    return np.asarray(linear.clip(0.0, 1.0) ** (1 / 2.2))
