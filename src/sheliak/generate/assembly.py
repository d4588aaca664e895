"""Puts a generated body together: its frame, what its data adds, and its clips."""

import numpy as np

from ..core import Triple
from ..motion.anatomy import HEIGHT, make_skeleton, make_sockets, tail_joints
from ..motion.rig import Rig, SkinnedMesh
from ..motion.skeleton import Skeleton
from ..motion.tail import TailRig
from . import animal, athlete, brawler
from .body import Body
from .dressing import extras, tail_mesh, with_head_scaled
from .mannequin import Palette, Part, make_mesh
from .outfit import Tail
from .pieces import Paint, joined
from .repertoire import standard_clips


def assemble(body: Body) -> Rig:
    size = body.height / HEIGHT
    scale = (size * body.bulk, size * body.bulk, size)
    skeleton = make_skeleton(scale, body.tail.path if body.tail else ())
    paints = body.palette()

    def skinned(middle: list[Part], right_side: list[Part]) -> SkinnedMesh:
        middle = [with_head_scaled(part, body.animal.head) for part in middle]
        return make_mesh(skeleton, middle, right_side, scale)

    middle, right_side, girth = _frame(body, paints)
    meshes = [skinned(middle, right_side)]
    if body.parts or body.markings:
        meshes.append(skinned(*extras(body.parts, body.markings, body.animal, paints)))
    if body.tail:
        meshes.append(tail_mesh(body.tail, paints, skeleton, scale))
    return Rig(
        skeleton=skeleton,
        inverse_binds=skeleton.inverse_rest_matrices(),
        mesh=joined(meshes),
        # Only the frame rests on the ground, or a fallen body would be propped on its horns.
        clips=standard_clips(skeleton, meshes[0]),
        sockets=make_sockets(scale),
        girth=body.bulk * girth,
        tail=_tail_rig(body.tail, skeleton, scale) if body.tail else None,
    )


def _frame(body: Body, paints: dict[str, Paint]) -> tuple[list[Part], list[Part], float]:
    """Its middle, its right side and its girth."""
    if body.frame == "animal":
        build = body.animal
        girth = (build.chest + build.waist + build.arms + build.legs) / 4
        return list(animal.middle(build, paints)), list(animal.right_side(build, paints)), girth
    frame = brawler if body.frame == "brawler" else athlete
    palette = Palette._make(paints[name] for name in Palette._fields)
    return list(frame.middle(palette)), list(frame.right_side(palette)), frame.GIRTH


def _tail_rig(tail: Tail, skeleton: Skeleton, scale: Triple) -> TailRig:
    return TailRig(
        joints=tuple(map(skeleton.index, tail_joints(tail.path))),
        spans=np.diff(np.array(tail.path) * scale, axis=0),
        radius=max(tail.radii) * scale[2],
        sway=tail.sway,
        seconds=tail.seconds,
        lag=tail.lag,
    )
