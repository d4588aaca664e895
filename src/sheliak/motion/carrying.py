"""Carries a club, a staff or a bow in one hand, and leaves the other to swing."""

from collections.abc import Mapping
from typing import NamedTuple

from ..core import Triple
from ..core.kernels import kernel
from ..geometry.transforms import Floats
from .controls import Controls
from .humanoid import Humanoid
from .rig import Socket
from .scalar import Quat, Spring, clamp, inverse, multiply, place, rotate, turn
from .working_pose import (
    LOWER,
    QUAT,
    ROOT,
    ROTATION,
    ROWS,
    TRIPLE,
    UPPER,
    arm_rows,
    locate,
    quat_at,
    reach,
)


class _Carry(NamedTuple):
    side: int
    wrist: Triple
    """From the shoulder, in the chest's frame and in lengths of the arm."""
    prop: Quat


CARRIES = {
    "club": _Carry(1, (0.2, 0.42, -0.66), turn(-12.0, -28.0, 8.0)),
    "staff": _Carry(1, (0.26, 0.42, -0.58), turn(0.0, -6.0, 5.0)),
    "bow": _Carry(0, (-0.22, 0.3, -0.8), turn(8.0, -42.0, -6.0)),
}
HAND_SOCKETS = ("left_grip", "weapon")


def socket_for(hold: str) -> str:
    """The socket that a prop with this hold rides."""
    return HAND_SOCKETS[CARRIES[hold].side if hold in CARRIES else 1]


class Carrying:
    def __init__(self, body: Humanoid, sockets: Mapping[str, Socket]) -> None:
        self.weight = 0.0
        self._arms, self._chest = arm_rows(body), body.torso[2]
        self._hands = [inverse(sockets[name].rotation) for name in HAND_SOCKETS]
        self._spring = Spring(18.0)
        self._carry = CARRIES["club"]

    def update(self, dt: float, hold: str) -> None:
        self._carry = CARRIES.get(hold, self._carry)
        self.weight = clamp(self._spring.follow(float(hold in CARRIES), dt))

    def pose_arm(self, pose: Floats, controls: Controls) -> None:
        side, wrist, prop = self._carry
        weight = self.weight * (controls.right_grip if side else controls.left_grip)
        if weight > 0.0:
            hand, elbow = multiply(prop, self._hands[side]), (0.5 if side else -0.5, -1.0, -0.3)
            _carry(pose, self._arms[side], self._chest, wrist, hand, elbow, weight)


@kernel(f"void({ROWS}, f8[::1], i8, {TRIPLE}, {QUAT}, {TRIPLE}, f8)")
def _carry(
    pose: Floats, arm: Floats, chest: int, wrist: Triple, hand: Quat, elbow: Triple, weight: float
) -> None:
    """The wrist, the hand and the elbow are in the chest's frame."""
    frame, length = quat_at(pose, chest, ROTATION), arm[UPPER] + arm[LOWER]
    x, y, z = wrist
    target = place(locate(pose, int(arm[ROOT])), frame, (x * length, y * length, z * length))
    reach(pose, arm, target, multiply(frame, hand), rotate(frame, elbow), weight)
