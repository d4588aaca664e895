"""A skinned body on the stage, and what it holds."""

from collections.abc import Callable
from functools import partial
from math import cos, dist, radians, sin
from struct import Struct
from typing import Any

import numpy as np
from panda3d import core as p3d

from sheliak.core import SheliakError, Triple, Vec3
from sheliak.motion import ColouredMesh, PropModel, Rig, SkinnedMesh
from sheliak.motion.rig import TexturedMesh

from .art.patches import Array
from .coarsen import coarsened
from .pictures import Pictures
from .quality import Quality
from .resources import MAX_JOINTS, geometry, program, shared_array
from .shadows import MOVING, SKINNED, STILL, VIEW

TEAM_COLOURS: dict[int, Triple] = {1: (0.13, 0.52, 1.0), 2: (1.0, 0.5, 0.08)}
"""Blue and orange stay apart under every common colour blindness."""

_NO_TEAM = (0.62, 0.66, 0.72)
_COLUMNS = (
    ("vertex", 3),
    ("normal", 3),
    ("paint", 3),
    ("finish", 3),
    ("joints", 4),
    ("weights", 4),
)
_TEXTURED = (*_COLUMNS, ("uv", 2))
_PAINT, _TEAM, _FIRST_JOINT = slice(6, 9), 9, 12
_HAND = MAX_JOINTS
"""A prop is skinned to one extra joint."""
_FEW_TRIANGLES = 600
"""A model this small is drawn whole at any distance."""
_MATRIX = Struct("16f")
_SLACK = 0.4
"""How far a pose may stray before its bounds follow it."""


class Wardrobe:
    """What one stage's characters share."""

    def __init__(self, quality: Quality) -> None:
        self.whole = program(quality, "character", "character")
        self._quality = quality
        self._programs: dict[bool, tuple[Any, Any]] = {}
        self._pictures = Pictures(quality)
        self._detail_metres = quality.detail_metres
        # Each entry keeps its mesh alive, so that its id is not used again.
        self._nodes: dict[int, tuple[ColouredMesh, Any]] = {}

    def programs(self, mesh: ColouredMesh) -> tuple[Any, Any]:
        """For a character that is whole, and for one that is dissolving."""
        if (textured := isinstance(mesh, TexturedMesh)) not in self._programs:
            kind = ("TEXTURED",) if textured else ()
            make = partial(program, self._quality, "character", "character", *kind)
            self._programs[textured] = make(), make("DISSOLVING")
        return self._programs[textured]

    def dress(self, parent: Any, mesh: ColouredMesh) -> Any:
        if isinstance(mesh, TexturedMesh):
            # For whatever else hangs from the parent, such as a weapon.
            parent.set_shader_input("picture", self._pictures.texture(None))
        if id(mesh) not in self._nodes:
            self._nodes[id(mesh)] = mesh, self._model(mesh)
        return self._nodes[id(mesh)][1].copy_to(parent)

    def _model(self, mesh: ColouredMesh) -> Any:
        if isinstance(mesh, SkinnedMesh):
            # Strongest first, since the low quality reads only two.
            order = np.argsort(-mesh.weights, axis=1, kind="stable")
            binding = np.hstack(
                [np.take_along_axis(a, order, 1) for a in (mesh.joints, mesh.weights)]
            )
        else:
            binding = np.tile([_HAND, 0, 0, 0, 1, 0, 0, 0], (len(mesh.positions), 1))
        paint = (mesh.colours, mesh.team, mesh.glow, mesh.gloss)
        vertices = np.column_stack([mesh.positions, mesh.normals, *paint, binding])
        if not isinstance(mesh, TexturedMesh):
            return self._levels(
                geometry("body", _COLUMNS, vertices, mesh.triangles), vertices, mesh.triangles
            )
        return self._textured(mesh, vertices)

    def _textured(self, mesh: TexturedMesh, vertices: Array) -> Any:
        model, worn, rough = p3d.NodePath("body"), p3d.NodePath("worn"), vertices.copy()
        kept = np.ones(len(mesh.triangles), bool)
        for span, picture, held in mesh.surfaces:
            used, triangles = np.unique(mesh.triangles[span], return_inverse=True)
            rows = np.column_stack((vertices[used], mesh.uvs[used]))
            node = geometry("held" if held else "part", _TEXTURED, rows, triangles.reshape(-1, 3))
            part = (model if held else worn).attach_new_node(node)
            part.set_shader_input("picture", self._pictures.texture(picture))
            # From afar, the picture is painted on the vertices.
            rough[used, _PAINT] *= self._pictures.colours(picture, mesh.uvs[used])
            kept[span] = not held
        self._levels(worn.node(), rough, mesh.triangles[kept]).reparent_to(model)
        # Capes and hair are often one sheet.
        model.set_two_sided(True)
        return model

    def _levels(self, whole: Any, vertices: Array, triangles: Array) -> Any:
        if self._detail_metres is None or len(triangles) < _FEW_TRIANGLES:
            return p3d.NodePath(whole)
        # A software renderer skins every vertex on the main thread.
        model = p3d.NodePath("body")
        levels = p3d.LODNode("levels")
        levels.add_switch(self._detail_metres, 0)
        levels.add_switch(1e6, self._detail_metres)
        levels.add_child(whole)
        # By joint too, or a forearm would be welded to the hip that it hangs beside.
        paint = vertices[:, _PAINT.start : _TEAM + 1].round(1)
        kinds = np.column_stack((paint, vertices[:, _FIRST_JOINT]))
        far = coarsened(vertices, triangles, kinds, 0.045)
        levels.add_child(geometry("far", _COLUMNS, *far))
        model.attach_new_node(levels).hide(MOVING)
        outline = coarsened(vertices, triangles, vertices[:, _FIRST_JOINT], 0.07)
        model.attach_new_node(geometry("shadow", _COLUMNS, *outline)).hide(VIEW)
        return model

    def clear(self) -> None:
        self._nodes.clear()


class Character:
    """Made by `Stage.add_character`. Matrices are for row vectors, in the body's own space."""

    def __init__(
        self,
        root: Any,
        rig: Rig,
        wardrobe: Wardrobe,
        now: Callable[[], float],
        on_close: Callable[["Character"], object],
    ) -> None:
        if (count := len(rig.inverse_binds)) > MAX_JOINTS:
            raise SheliakError(f"a body has {count} joints; at most {MAX_JOINTS} can be drawn")
        self._wardrobe, self._now, self._on_close = wardrobe, now, on_close
        self._node = root.attach_new_node("character")
        wardrobe.dress(self._node, rig.mesh)
        self._whole, self._dissolving = wardrobe.programs(rig.mesh)
        self._node.set_shader(self._whole)
        self._node.set_tag(*SKINNED)
        self._node.hide(STILL)
        skin, matrices = shared_array(p3d.PTA_LMatrix4f, MAX_JOINTS + 1)
        looks, self._looks = shared_array(p3d.PTA_LVecBase4f, 2)
        self._node.set_shader_inputs(skin=skin, looks=looks)
        self._skin = matrices.reshape(-1, 4, 4)
        self._skin[:] = np.eye(4)
        self.skin, self.prop_matrix = self._skin[:count], self._skin[_HAND]
        """What is drawn. Whoever writes these in place calls `follow_pose` as the body moves."""
        self._bytes = self._skin.data.cast("B")
        self._looks[0, :3], self._looks[1, 0] = _NO_TEAM, -1e3
        self._held: PropModel | ColouredMesh | None = None
        self._prop: Any = None
        self._muzzle: Triple = (0.0, 0.0, 0.0)
        self._visible, self._dissolved, self._closed = True, 0.0, False
        self._colour: Triple = _NO_TEAM
        self._placed: tuple[float, ...] = (0.0,) * 6

        points = rig.mesh.positions
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        distances = np.linalg.norm(points - middle, axis=1)
        self._middle: Triple = tuple(middle.tolist())
        self._middle_joint = int(rig.mesh.joints[distances.argmin(), 0])
        self._radius = float(distances.max()) * 1.4 + _SLACK
        self._node.node().set_final(True)
        self._bound(Vec3(*middle.tolist()))

    def place(self, position: Triple, yaw: float) -> None:
        if (placed := (*position, yaw, 0, 0)) != self._placed:
            self._placed = placed
            self._node.set_pos_hpr(*placed)

    def set_skin(self, matrices: Array) -> None:
        """Joints × 4 × 4, as an animator gives them."""
        self._skin[: len(matrices)] = matrices
        self.follow_pose()

    def follow_pose(self) -> None:
        """Keep its bounds around it: a ragdoll can tumble far from where the body was placed."""
        middle = self._skinned(self._middle, self._middle_joint)
        if dist(middle, self._centre) > _SLACK:
            self._bound(Vec3(*middle))

    def _skinned(self, point: Triple, joint: int) -> Triple:
        """For one point, this is quicker than NumPy."""
        m, (x, y, z) = _MATRIX.unpack_from(self._bytes, joint * _MATRIX.size), point
        return (
            x * m[0] + y * m[4] + z * m[8] + m[12],
            x * m[1] + y * m[5] + z * m[9] + m[13],
            x * m[2] + y * m[6] + z * m[10] + m[14],
        )

    def _bound(self, centre: Vec3) -> None:
        self._centre = centre
        self._node.node().set_bounds(p3d.BoundingSphere(tuple(centre), self._radius))
        for levels in self._node.find_all_matches("**/+LODNode"):
            levels.node().set_center(tuple(centre))

    @property
    def team_colour(self) -> Triple:
        red, green, blue = self._looks[0, :3].tolist()
        return red, green, blue

    def set_team_colour(self, colour: Triple) -> None:
        if colour != self._colour:
            self._looks[0, :3] = self._colour = colour

    def hold(self, prop: PropModel | ColouredMesh | None) -> None:
        """A bare mesh has no sockets, so its muzzle is taken to be its foremost point."""
        if prop is self._held:
            return
        if self._prop is not None:
            self._prop.remove_node()
        self._held, self._prop, self._muzzle = prop, None, (0.0, 0.0, 0.0)
        for carried in self._node.find_all_matches("**/held"):
            (carried.show if prop is None else carried.hide)()
        if prop is not None:
            mesh, sockets = (prop.mesh, prop.sockets) if isinstance(prop, PropModel) else (prop, {})
            self._prop = self._wardrobe.dress(self._node, mesh)
            x, y, z = (
                sockets.get("muzzle") or mesh.positions[mesh.positions[:, 1].argmax()].tolist()
            )
            self._muzzle = x, y, z

    def place_prop(self, matrix: Array) -> None:
        self._skin[_HAND] = matrix

    @property
    def muzzle(self) -> Vec3:
        """In the world. With nothing held, it is where the prop would be."""
        (x, y, z), (left, back, floor, yaw, _, _) = self._skinned(self._muzzle, _HAND), self._placed
        c, s = cos(radians(yaw)), sin(radians(yaw))
        return Vec3(left + x * c - y * s, back + x * s + y * c, floor + z)

    @property
    def visible(self) -> bool:
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        if visible != self._visible:
            self._visible = visible
            self._show()

    def flash(self) -> None:
        """Lights the body up for a moment, as when it is hit."""
        self._looks[1, 0] = self._now()

    def dissolve(self, amount: float) -> None:
        """From 0, whole, to 1, gone."""
        amount = min(max(amount, 0.0), 1.0)
        if amount != self._dissolved:
            self._looks[1, 1] = self._dissolved = amount
            self._node.set_shader(self._dissolving if amount else self._whole)
            self._show()

    def _show(self) -> None:
        if self._visible and self._dissolved < 1:
            self._node.show()
        else:
            self._node.hide()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._node.detach_node()
            self._on_close(self)
