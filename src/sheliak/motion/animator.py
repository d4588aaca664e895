"""Turns what a pawn is doing into skinning matrices, once a frame."""

from collections.abc import Sequence
from math import hypot, isfinite
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core import SheliakError, Triple, Vec3, did_you_mean, wrap_angle
from ..geometry.transforms import Floats, to_matrices
from .carrying import CARRIES, Carrying
from .covering import Covering
from .footing import Footing
from .holding import Holding
from .humanoid import Humanoid
from .locomotion import Locomotion
from .matching import Matcher
from .mixer import Mix, Mixer
from .montage import Montage
from .overlay import Overlay
from .ragdoll import RagdollBinding, RagdollBone
from .rig import Hold, Rig
from .scalar import Spring, clamp, smoothstep
from .stride import WALK_SPEED
from .style import AnimationStyle
from .tail import TailSwing
from .torso import turn_torso
from .working_pose import POSITION, ROTATION, blank_pose, finish_pose, write_skin

# A longer frame is animated as if it were this long.
MAX_STEP = 0.25
# Running down a step leaves the ground for an instant, which is not a fall.
AIR_DELAY = 0.08
_SETTLING_TIME = 10.0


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
        self.skin = np.zeros((len(rig.skeleton), 4, 4), np.float32)
        """Takes the mesh's vertices to their posed places. Each update writes it in place."""
        self.joints: Floats = np.empty(0)
        """J × 4 × 4: each joint's frame."""
        self.footfalls: tuple[str, ...] = ()
        """The feet, `left` or `right`, that landed in the last update."""
        self._body = Humanoid(rig.skeleton)
        self._pose = blank_pose(self._body)
        self._torso = np.array(self._body.torso, np.int64)
        self._others = np.array(self._body.others, np.int64)
        self._inverse_binds = np.array(rig.inverse_binds, np.float64, order="C")
        self._mixer = Mixer(rig)
        self._locomotion = Locomotion(rig, self.style)
        self._footing = Footing(self._body, self._locomotion)
        self._covering = Covering(rig.skeleton)
        self._holding = Holding(self._body, rig.sockets)
        self._carrying = Carrying(self._body, rig.sockets)
        self._tail = TailSwing(rig.tail, rig.skeleton.offsets) if rig.tail else None
        self._sockets = {
            name: (rig.skeleton.index(joint), to_matrices(rotation, offset))
            for name, (joint, offset, rotation) in rig.sockets.items()
        }
        self._speed, self._crouch, self._air = Spring(18.0), Spring(20.0), Spring(30.0)
        self._rising, self._landing = Spring(14.0), Spring(13.0)
        self._drift = (Spring(9.0), Spring(9.0))
        self._lean = (Spring(20.0), Spring(20.0))
        self._flinch = (Spring(17.0), Spring(17.0))
        self._time = self._air_time = self._fall_speed = 0.0
        self._yaw: float | None = None
        self._ragdoll: RagdollBinding | None = None
        self.update(0.0, AnimationInput())
        self._yaw = None

    @property
    def matcher(self) -> Matcher:
        """What poses the legs and hips. Its positions are in a world of its own."""
        return self._locomotion.matcher

    @property
    def trajectory(self) -> list[Triple]:
        """Where it expects to be soon: right, forward and yaw, in the body's frame."""
        locomotion = self._locomotion
        return [
            (*locomotion.to_body((x, y, 0.0))[:2], wrap_angle(yaw - locomotion.aim))
            for x, y, yaw in self.matcher.trajectory.tolist()
        ]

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
        for spring, push in zip(self._flinch, Vec3(*direction).unit(), strict=False):
            if abs(spring.value + spring.speed / spring.rate) < 20.0:
                spring.knock(9.0 * push)

    def update(self, dt: float, state: AnimationInput) -> None:
        """Move on by `dt`. The first update takes up its state at once, without blending."""
        (vx, vy, vz), desired = state.velocity, state.desired_velocity
        _check_finite(dt + vx + vy + vz + state.yaw + state.aim_pitch + sum(desired or ()))
        dt = clamp(dt, 0.0, MAX_STEP)
        covered = self._covering.update(dt, state.overlay)
        first = self._yaw is None
        turned = 0.0 if self._yaw is None else wrap_angle(state.yaw - self._yaw)
        self._yaw = state.yaw
        self._time += dt
        if self._tail:
            self._tail.advance(dt, state.velocity, turned)
        blend = _SETTLING_TIME if first else dt

        holding, locomotion = self._holding, self._locomotion
        holding.update(blend, state.hold, state.aiming, state.left_hand, state.magazine)
        self._carrying.update(blend, state.hold)
        self._mixer.show(state.montages, blend)
        self._crouch.follow(float(state.crouched), blend)
        air = self._leave_and_land(blend, state.grounded, vz)
        if first:
            locomotion.reset()
        relaxed = state.hold == "unarmed" or state.hold in CARRIES
        stance = "crouched" if state.crouched else "relaxed" if relaxed else "armed"
        locomotion.update(dt, state.velocity, desired, turned, stance)
        self.footfalls = ()
        holds = holding.armed or self._carrying.weight
        if covered >= 1.0:
            self._show(self.rig.skeleton.model_matrices(self._covering.pose))
        elif self.detailed or covered or air or holds or not self._mixer.idle:
            self._layer(blend, state, air, covered)
        else:
            self.footfalls = locomotion.footfalls
            self._show(locomotion.joints())

    def _layer(self, dt: float, state: AnimationInput, air: float, covered: float) -> None:
        """Put everything else over the matched pose."""
        locomotion, matcher = self._locomotion, self._locomotion.matcher
        hips = locomotion.to_body(matcher.positions[0].tolist())
        mix = self._mixer.mix(matcher.pose.rotations, hips, self._air_clips(air))
        planted = (1.0 - air) * mix.legs
        if state.grounded and planted * (1.0 - covered) > 0.5:
            self.footfalls = locomotion.footfalls
        pitch = clamp(state.aim_pitch, -90.0, 90.0)
        pose = self._pose
        self._turn_torso(dt, state, pitch, mix, planted)
        self._footing.pose_legs(pose, planted, dt)
        self._holding.pose_arms(pose, pitch, mix.controls)
        self._carrying.pose_arm(pose, mix.controls)
        joints = np.empty(self.skin.shape)
        finish_pose(pose, self._others, joints)
        if covered:
            root = pose[0, POSITION : POSITION + 3]
            joints = self._covering.over(pose[:, ROTATION:POSITION], root)
        self._show(joints)

    def socket(self, name: str) -> Floats:
        if name not in self._sockets:
            raise SheliakError(f"there is no socket {name!r}{did_you_mean(name, self._sockets)}")
        joint, frame = self._sockets[name]
        matrix: Floats = frame.dot(self.joints[joint])
        return matrix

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
        write_skin(self._inverse_binds, np.ascontiguousarray(joints), self.skin)

    def _leave_and_land(self, dt: float, grounded: bool, vz: float) -> float:
        """How far the body is in the air."""
        if grounded:
            if self._air.value > 0.95 and self._air_time:
                self._landing.knock(clamp(self._fall_speed / 10.0, 0.25, 0.95))
            self._air_time = self._fall_speed = 0.0
        else:
            self._air_time += dt
            self._fall_speed = max(self._fall_speed, -vz)
            self._rising.follow(smoothstep(0.6 + vz / 8.0), dt)
        self._landing.follow(0.0, dt)
        airborne = not grounded and (self._air_time > AIR_DELAY or vz > 1.0)
        self._air.rate = 24.0 if airborne else 45.0
        return clamp(self._air.follow(float(airborne), dt))

    def _air_clips(self, air: float) -> list[tuple[str, float, float]]:
        if not air and self._landing.value <= 0.0:
            return []
        rising, clips = clamp(self._rising.value), self.rig.clips
        landing = clamp(self._landing.value) * (1.0 - self._crouch.value)
        return [
            ("jump", self._time / clips["jump"].seconds, air * rising),
            ("fall", self._time / clips["fall"].seconds, air * (1.0 - rising)),
            ("land", landing, (1.0 - air) * landing),
        ]

    def _turn_torso(
        self, dt: float, state: AnimationInput, pitch: float, mix: Mix, planted: float
    ) -> None:
        holding, weight, (vx, vy, _) = self._holding, mix.controls.aim, state.velocity
        speed = self._speed.follow(hypot(vx, vy) / self._body.scale, dt)
        stance = holding.chest_yaw * weight
        turn_torso(
            self._pose,
            mix.row,
            self._torso,
            weight,
            pitch,
            self._lean_into(0, vx, dt),
            self._lean_into(1, vy, dt),
            self._flinch[0].follow(0.0, dt),
            self._flinch[1].follow(0.0, dt) - 1.1 * holding.recoil,
            self._locomotion.twist * planted,
            mix.legs - mix.spine,
            self.style.hunch * (1.0 - self._crouch.value) * (1.0 - mix.spine * planted),
            stance,
            # Running squares the hips, while the chest stays turned to the weapon.
            0.5 * stance * smoothstep(speed / WALK_SPEED),
            holding.aiming * holding.armed,
        )

    def _lean_into(self, axis: int, speed: float, dt: float) -> float:
        """Into the direction of travel, and more so while the velocity is still changing."""
        change = speed - self._drift[axis].follow(speed, dt)
        return self._lean[axis].follow(clamp(1.3 * speed + 2.0 * change, -22.0, 22.0), dt)


def _check_finite(total: float) -> None:
    if not isfinite(total):
        raise SheliakError("an animator's input must be finite")
