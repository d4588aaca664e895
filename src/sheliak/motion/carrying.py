"""Carries a club, a staff or a bow in one hand, and leaves the other to swing."""

from collections.abc import Mapping
from typing import NamedTuple

from ..core import Triple
from .humanoid import Figure, Humanoid
from .mixer import Controls
from .rig import Socket
from .scalar import Quat, Spring, clamp, inverse, multiply, place, rotate, turn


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
        self._body = body
        self._hands = [inverse(sockets[name].rotation) for name in HAND_SOCKETS]
        self._spring = Spring(18.0)
        self._carry = CARRIES["club"]

    def update(self, dt: float, hold: str) -> None:
        self._carry = CARRIES.get(hold, self._carry)
        self.weight = clamp(self._spring.follow(float(hold in CARRIES), dt))

    def pose_arm(self, figure: Figure, controls: Controls) -> None:
        side, (x, y, z), prop = self._carry
        weight = self.weight * (controls.right_grip if side else controls.left_grip)
        if weight <= 0.0:
            return
        arm, chest = self._body.arms[side], figure.rotations[self._body.torso[2]]
        length = arm.upper + arm.lower
        wrist = place(figure.locate(arm.root), chest, (x * length, y * length, z * length))
        hand = multiply(chest, multiply(prop, self._hands[side]))
        elbow = rotate(chest, (0.5 if side else -0.5, -1.0, -0.3))
        figure.reach(arm, wrist, hand, elbow, weight)
