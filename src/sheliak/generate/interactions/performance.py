"""Solves a script for a skeleton."""

import numpy as np

from ...geometry import transforms
from ...geometry.transforms import Floats
from ...motion.anatomy import ELBOW, LEG_X, WRIST
from ...motion.clip import Clip
from ...motion.humanoid import Humanoid, Limb
from ...motion.skeleton import Pose, Skeleton
from ..keyframes import bake, shares_of
from .footwork import WALK_IN, foot_track, walk_in, walking_steps
from .limbs import frames, reach
from .script import LEFT, RIGHT, Reach, Script, sample, turned

PALM = (-0.026, 0.0, -0.072)
"""The middle of the mannequin's right palm, from its wrist."""
_HEEL = 0.06
_STRAIGHTEST_LEG = 0.992
_UP = (0.0, 0.0, 1.0)


class Performance:
    """A script, after a walk-in at `speed` that turns by `turn`."""

    def __init__(self, script: Script, speed: float = 0.0, turn: float = 0.0) -> None:
        self.script = script
        self.seconds = WALK_IN + script.seconds
        self.times = times = shares_of(self.seconds) * self.seconds - WALK_IN
        self._path = walk_in(times, speed, turn) + sample(script.path, times)
        x, y, yaw = script.mark
        self.track: Floats = turned(self._path, yaw) + np.array((x, y, yaw))
        """F × 3: the x, y and yaw of its capsule, in the take's world."""
        steps = (*walking_steps(speed, turn), *script.steps)
        self._feet = [
            foot_track([step for step in steps if step.side == side], times)
            for side in (LEFT, RIGHT)
        ]

    def clip(self, skeleton: Skeleton) -> Clip:
        """In the frame of its capsule, for any skeleton with the mannequin's joints."""
        body = Humanoid(skeleton)
        loose = bake(skeleton, self.seconds, self._angles())
        rotations, roots = loose.rotations, loose.roots
        world = skeleton.model_matrices(Pose(rotations, roots))
        rest = skeleton.model_matrices(skeleton.rest_pose())
        ankles = [self._ankle(side, body, rest) for side in (LEFT, RIGHT)]
        drop = _drop(body, world, [ankle for ankle, _, _ in ankles])
        roots[:, 2] -= drop
        world[:, :, 3, 2] -= drop[:, None]

        def bend(limb: Limb, target: Floats, end: Floats, pole: Floats) -> None:
            parent = world[:, skeleton.parents[limb.root], :3, :3]
            bones = np.stack((parent, *reach(limb, world[:, limb.root, 3, :3], target, pole), end))
            local = transforms.from_matrices(bones[1:] @ bones[:-1].swapaxes(-1, -2))
            rotations[:, [limb.root, limb.middle, limb.end]] = local.swapaxes(0, 1)

        for leg, toe, (ankle, foot, pitch) in zip(body.legs, body.toes, ankles, strict=True):
            # The knee hinges about the foot's own right, whether the leg hangs or is stretched out.
            bend(leg, ankle, foot, np.cross(foot[:, 0], ankle - world[:, leg.root, 3, :3]))
            rotations[:, toe] = transforms.from_axis_angle((1, 0, 0), np.maximum(-pitch, 0.0))
        for side, hand in self.script.hands.items():
            bend(body.arms[side], *self._wrist(side, hand, body.arms[side], world))
        return Clip(rotations, roots, self.seconds)

    def world_clip(self, skeleton: Skeleton) -> Clip:
        clip, yaw = self.clip(skeleton), self.track[:, 2]
        turn = transforms.from_axis_angle(_UP, yaw)
        clip.rotations[:, 0] = transforms.multiply(turn, clip.rotations[:, 0])
        roots = turned(clip.roots, yaw) + self.track * (1.0, 1.0, 0.0)
        return Clip(clip.rotations, roots, clip.seconds)

    def _own(self, points: Floats) -> Floats:
        """From the mark's frame to the capsule's."""
        return turned(points - self._path * (1.0, 1.0, 0.0), -self._path[:, 2])

    def _angles(self) -> dict[str, Floats]:
        """Standing, with the arms and trunk swinging against the legs, and then the script."""
        (left, left_height, _), (right, right_height, _) = self._feet
        swing = turned(left - right, -self._path[:, 2])[:, 1:2] * (self.times < 0.1)[:, None]
        sway = np.clip(left_height - right_height, -0.07, 0.07)[:, None]
        angles = {
            "root": (0.0, 0.0, -0.022) + sway * (0.22, 0.0, 0.0),
            "hips": (0.0, -2.0, 0.0) + swing * (-9.0, 0.0, 0.0),
            "chest": (0.0, 1.0, 0.0) + swing * (14.0, 0.0, 0.0),
            "head": swing * (-5.0, 0.0, 0.0),
        }
        for side, forwards in (("left", -swing), ("right", swing)):
            angles[f"upper_arm_{side}"] = (8.0, -7.0, 11.0) + forwards * (8.0, 32.0, 0.0)
            angles[f"forearm_{side}"] = (0.0, 24.0, 0.0) + forwards * (0.0, 14.0, 0.0)
        for name, keys in self.script.angles.items():
            values, pair = sample(keys, self.times), f"{name}_left" in angles
            for joint in (f"{name}_left", f"{name}_right") if pair else (name,):
                angles[joint] = angles.get(joint, 0.0) + values
        return angles

    def _ankle(self, side: int, body: Humanoid, rest: Floats) -> tuple[Floats, Floats, Floats]:
        """A foot's place, rotation and pitch. It rolls over its heel and then its ball."""
        places, heights, pitches = self._feet[side]
        x, _, height = rest[body.legs[side].end, 3, :3]
        yaw = places[:, 2] - self._path[:, 2]
        turn = transforms.from_angles(np.stack((yaw, pitches, 0.0 * yaw), -1))
        foot = transforms.to_matrices(turn)[:, :3, :3]
        heel = (0.0, -_HEEL * body.scale, -height)
        pivot = np.where(pitches[:, None] < 0.0, body.offsets[body.toes[side]], heel)
        wider = (x - np.sign(x) * LEG_X, 0.0, 0.0)
        flat = self._own(np.column_stack((places[:, :2], heights + height)))
        return flat + turned(pivot + wider, yaw) - (pivot[:, None] @ foot)[:, 0], foot, pitches

    def _wrist(
        self, side: int, hand: Reach, arm: Limb, world: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """A wrist's place and rotation, and the way that its elbow points."""
        times, outwards = self.times, np.array((1.0 if side == RIGHT else -1.0, 1.0, 1.0))
        weight = sample(hand.weight, times)[:, 1:2]
        fingers, facing = (
            turned(sample(keys, times), -self._path[:, 2]) for keys in (hand.fingers, hand.facing)
        )
        wanted = frames(np.cross(fingers, facing) * outwards[0], -fingers)
        palm = outwards * PALM * arm.lower / (ELBOW - WRIST)
        wrist = self._own(sample(hand.palm, times)) - palm @ wanted
        loose = world[:, arm.end]
        before, after = transforms.from_matrices(loose), transforms.from_matrices(wanted)
        turn = transforms.nlerp(before, after, weight[:, 0])
        return (
            loose[:, 3, :3] * (1.0 - weight) + wrist * weight,
            transforms.to_matrices(turn)[:, :3, :3],
            world[:, arm.root, 1, :3] * (weight - 1.0) + outwards * hand.elbow * weight,
        )


def _drop(body: Humanoid, world: Floats, ankles: list[Floats]) -> Floats:
    """How far the hips must sink for both legs to reach, smoothed without falling short."""
    needed = np.zeros(len(world))
    for leg, ankle in zip(body.legs, ankles, strict=True):
        x, y, z = (world[:, leg.root, 3, :3] - ankle).T
        length = (leg.upper + leg.lower) * _STRAIGHTEST_LEG
        tallest = np.sqrt(np.maximum(length**2 - x * x - y * y, (0.6 * length) ** 2))
        needed = np.maximum(needed, z - tallest)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(needed, 4, "edge"), 5)
    return np.convolve(windows.max(-1), np.array((1, 2, 3, 2, 1)) / 9, "valid")
