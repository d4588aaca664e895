"""A rigid model on the stage."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from sheliak.core import Triple
from sheliak.motion import ColouredMesh

from .character import Wardrobe
from .resources import MAX_JOINTS, shared_array
from .shadows import SKINNED, STILL


class Ornament:
    """Made by `Stage.add_ornament`. It is shaded as a character is, with every joint at rest."""

    def __init__(self, root: Any, mesh: ColouredMesh, wardrobe: Wardrobe) -> None:
        self._node = root.attach_new_node("ornament")
        wardrobe.dress(self._node, mesh)
        self._node.set_shader(wardrobe.whole)
        self._node.set_tag(*SKINNED)
        self._node.hide(STILL)
        skin, matrices = shared_array(p3d.PTA_LMatrix4f, MAX_JOINTS + 1)
        matrices.reshape(-1, 4, 4)[:] = np.eye(4)
        looks, self._looks = shared_array(p3d.PTA_LVecBase4f, 2)
        # Long since hit, so it never flashes.
        self._looks[1, 0] = -1e3
        self._node.set_shader_inputs(skin=skin, looks=looks)
        self._colour: Triple | None = None
        self._placed: object = None

    def place(self, position: Triple, yaw: float, pitch: float = 0.0, scale: float = 1.0) -> None:
        if (placed := (*position, yaw, pitch, 0, scale, scale, scale)) != self._placed:
            self._placed = placed
            self._node.set_pos_hpr_scale(*placed)

    def set_team_colour(self, colour: Triple) -> None:
        if colour != self._colour:
            self._looks[0, :3] = self._colour = colour

    def close(self) -> None:
        self._node.detach_node()
