"""Turns what a pawn is doing into skinning matrices, once a frame."""

from collections.abc import Sequence
from math import isfinite
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import SheliakError, Triple, Vec3, did_you_mean, wrap_angle
from ..geometry.transforms import Floats, to_matrices
from .carrying import CARRIES, carry
from .covering import Covering
from .holding import Holding
from .humanoid import SIDES, Humanoid
from .layering import BODY, pose_body
from .locomotion import Locomotion
from .matching import Matcher
from .matching.unchecked import unchecked
from .mixer import Mixer
from .montage import Montage
from .overlay import Overlay
from .ragdoll import RagdollBinding, RagdollBone
from .records import INPUT, knock
from .rig import Hold, Rig
from .scalar import clamp
from .style import AnimationStyle
from .tail import TailSwing
from .working_pose import POSITION, ROTATION, arm_rows, blank_pose, leg_rows, write_skin

# A longer frame is animated as if it were this long.
MAX_STEP = 0.25
_SETTLING_TIME = 10.0
_INPUT = Struct(f"{INPUT.itemsize // 8}d")
_FOOTFALLS = ((), SIDES[:1], SIDES[1:], SIDES)


class AnimationInput(NamedTuple):
    velocity: Triple = (0.0, 0.0, 0.0)
    """Right, forward and up, in the body's frame."""
    yaw: float = 0.0
    aim_pitch: float = 0.0
    grounded: bool = True
    crouched: bool = False
    aiming: bool = False
    hold: Hold = "unarmed"
    montages: Sequence[tuple[Montage, float]] = ()
    """As `Montages.showing` gives them."""
    left_hand: Triple | None = None
    """Where the left hand grips the held prop, if not where its hold style has it."""
    magazine: Triple | None = None
    overlay: Overlay | None = None
    desired_velocity: Triple | None = None
    """In the body's frame. If it is not known, it is guessed from how the velocity changes."""


class Animator:
    """Poses one humanoid. Every matrix is in model space and for row vectors, as Panda3D's are."""

    def __init__(self, rig: Rig, style: AnimationStyle | None = None) -> None:
        self.rig = rig
        self.style = style or AnimationStyle()
        self.detailed = True
        """If not, a body that is only walking about unarmed shows the matched pose as it is."""
        self._skin = np.zeros((len(rig.skeleton), 4, 4), np.float32)
        self.joints: Floats = np.empty(0)
        """J × 4 × 4: each joint's frame."""
        self.footfalls: tuple[str, ...] = ()
        """The feet, `left` or `right`, that landed in the last update."""
        body = self._body = Humanoid(rig.skeleton)
        self._pose = blank_pose(body)
        self._inverse_binds = np.array(rig.inverse_binds, np.float64, order="C")
        self._prop_frame, self._prop = np.identity(4)[None].copy(), np.zeros((1, 4, 4), np.float32)
        self._prop_joint = 0
        self._mixer = Mixer(rig)
        states, given = BODY.copy(), INPUT.copy()
        state, self._given = states[0], given.view(np.uint8).data
        self._state = state
        state["hunch"] = self.style.hunch
        state["jump_seconds"] = rig.clips["jump"].seconds
        state["fall_seconds"] = rig.clips["fall"].seconds
        state["torso"]["scale"] = state["footing"]["scale"] = body.scale
        state["footing"]["floor"] = body.toe_height
        self._locomotion = Locomotion(rig, self.style, given)
        matcher = self.matcher
        self._arrays: tuple[Any, ...] = (
            *(states, given, self._locomotion.state, matcher.record),
            *(matcher.pose.rotations, matcher.rotations, matcher.positions),
            *(self._pose, leg_rows(body), arm_rows(body)),
            *(np.array(body.torso, np.int64), np.array(body.others, np.int64)),
            *(self._inverse_binds, self._prop_frame),
        )
        self._covering = Covering(rig.skeleton)
        self._holding = Holding(state["holding"], body, rig.sockets)
        self._held: object = None
        self._stance = ""
        self._tail = TailSwing(rig.tail, rig.skeleton.offsets) if rig.tail else None
        self._sockets = {
            name: (rig.skeleton.index(joint), to_matrices(rotation, offset))
            for name, (joint, offset, rotation) in rig.sockets.items()
        }
        self._yaw: float | None = None
        self._ragdoll: RagdollBinding | None = None
        self._pose_body = pose_body
        self.update(0.0, AnimationInput())
        self._yaw, self._pose_body = None, unchecked(pose_body)

    @property
    def skin(self) -> NDArray[np.float32]:
        """Takes the mesh's vertices to their posed places. Each update writes it in place."""
        return self._skin

    @property
    def matcher(self) -> Matcher:
        """What poses the legs and hips. Its positions are in a world of its own."""
        return self._locomotion.matcher

    @property
    def trajectory(self) -> list[Triple]:
        """Where it expects to be soon: right, forward and yaw, in the body's frame."""
        return self._locomotion.trajectory()

    def keep_time(self) -> None:
        """Say that a foot is heard to land now, so that the next steps fall in with the sound."""
        self._locomotion.keep_time()

    def kick(self, strength: float = 1.0) -> None:
        """Recoil from a shot."""
        _check_finite(strength)
        self._holding.kick(strength)

    def flinch(self, direction: Triple) -> None:
        """Reel from a hit that travels this way, in the body's frame."""
        _check_finite(sum(direction))
        for axis, push in zip(("right", "forward"), Vec3(*direction).unit(), strict=False):
            spring = self._state["torso"][axis]["flinch"]
            if abs(spring["value"] + spring["speed"] / spring["rate"]) < 20.0:
                knock(spring, 9.0 * push)

    def update(self, dt: float, state: AnimationInput) -> None:
        """Move on by `dt`. The first update takes up its state at once, without blending."""
        velocity, yaw, pitch, grounded, crouched, aiming, hold, montages = state[:8]
        left_hand, magazine, overlay, desired = state[8:]
        vx, vy, vz = velocity
        _check_finite(dt + vx + vy + vz + yaw + pitch + (sum(desired) if desired else 0.0))
        dt = blend = clamp(dt, 0.0, MAX_STEP)
        covered = self._covering.update(dt, overlay)
        if (held := (hold, left_hand, magazine)) != self._held:
            self._holding.hold(*held)
            carry(self._state["carrying"], hold, self.rig.sockets)
            self._held = held
            self._stance = "relaxed" if hold == "unarmed" or hold in CARRIES else "armed"
        if self._yaw is None:
            turned, blend = 0.0, _SETTLING_TIME
            self._locomotion.reset()
        else:
            turned = wrap_angle(yaw - self._yaw)
        self._yaw = yaw

        motion = (dt, blend, vx, vy, vz, turned, clamp(pitch, -90.0, 90.0))
        wish = (True, desired[0], desired[1]) if desired else (False, 0.0, 0.0)
        over = (covered, self.detailed, self._mixer.show(montages, blend))
        _INPUT.pack_into(self._given, 0, *motion, grounded, crouched, aiming, *wish, *over)
        self._locomotion.update("crouched" if crouched else self._stance)
        joints = self.joints = np.empty(self._skin.shape)
        arrays: Any = (*self._arrays, self._skin, self._prop, *self._mixer.arrays, joints)
        self.footfalls = _FOOTFALLS[self._pose_body(*arrays)]
        if self._tail:
            self._tail.advance(dt, velocity, turned)
        if covered >= 1.0:
            self._show(self.rig.skeleton.model_matrices(self._covering.pose))
        elif covered:
            root = self._pose[0, POSITION : POSITION + 3]
            self._show(self._covering.over(self._pose[:, ROTATION:POSITION], root))
        elif self._tail:
            self._show(joints)

    def socket(self, name: str) -> Floats:
        joint, frame = self._socket(name)
        matrix: Floats = frame.dot(self.joints[joint])
        return matrix

    def write_to(self, skin: NDArray[np.float32], prop: NDArray[np.float32], socket: str) -> None:
        """From now on write the skin, and a socket's matrix, straight into a renderer's arrays."""
        for array, shape in ((skin, self._skin.shape), (prop, (4, 4))):
            if array.shape != shape or array.dtype != np.float32 or not array.flags.carray:
                raise SheliakError(f"an animator writes to a plain float32 array of shape {shape}")
        self._prop_joint, self._prop_frame[0] = self._socket(socket)
        self._state["prop_joint"] = self._prop_joint
        self._skin, self._prop = skin, prop[None]
        self._write(self.joints)

    def ragdoll_bones(self, world_matrix: ArrayLike) -> tuple[RagdollBone, ...]:
        """The present pose as rigid bodies, for a model that stands at `world_matrix`."""
        world = np.array(world_matrix, np.float64).reshape(4, 4)
        self._ragdoll = RagdollBinding(
            self.rig.skeleton,
            self.joints,
            world,
            self._body.scale,
            self.rig.girth,
            self.rig.capsules,
        )
        return self._ragdoll.bones

    def pose_from_ragdoll(self, transforms: ArrayLike) -> None:
        """Follow the bones' new world transforms, in the model space that they were made in."""
        if self._ragdoll is None:
            raise SheliakError("ask for ragdoll_bones before posing from them")
        self.footfalls = ()
        self._show(self._ragdoll.joints(np.asarray(transforms, np.float64)))

    def _show(self, joints: Floats) -> None:
        if self._tail:
            self._tail.pose(joints)
        self.joints = joints
        self._write(joints)

    def _write(self, joints: Floats) -> None:
        joints = np.ascontiguousarray(joints)
        write_skin(self._inverse_binds, joints, self._skin)
        write_skin(self._prop_frame, joints[self._prop_joint :], self._prop)

    def _socket(self, name: str) -> tuple[int, Floats]:
        if name not in self._sockets:
            raise SheliakError(f"there is no socket {name!r}{did_you_mean(name, self._sockets)}")
        return self._sockets[name]


def _check_finite(total: float) -> None:
    if not isfinite(total):
        raise SheliakError("an animator's input must be finite")
