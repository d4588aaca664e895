"""Carries a club, a staff or a bow in one hand, and leaves the other to swing."""

from collections.abc import Mapping
from typing import NamedTuple

from ..core import Triple
from ..core.kernels import subkernel
from ..geometry.transforms import Floats
from .controls import Controls
from .records import Record, quat, record, spring, triple
from .rig import Socket
from .scalar import Quat, inverse, multiply, place, rotate, turn
from .working_pose import LOWER, ROOT, ROTATION, UPPER, locate, quat_at, reach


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


# The wrist and the hand's rotation are in the chest's frame.
CARRYING = record(
    wanted=0.0, weight=spring(18.0), side=1.0, wrist=(0.0, 0.0, 0.0), hand=(1.0, 0.0, 0.0, 0.0)
)


def carry(state: Record, hold: str, sockets: Mapping[str, Socket]) -> None:
    """With a hold that is no carry, the arm lets go from where it was."""
    state["wanted"] = hold in CARRIES
    if hold in CARRIES:
        state["side"], state["wrist"], prop = CARRIES[hold]
        state["hand"] = multiply(prop, inverse(sockets[socket_for(hold)].rotation))


@subkernel
def pose_carrying_arm(
    state: Record, pose: Floats, arms: Floats, chest: int, weight: float, controls: Controls
) -> None:
    weight *= controls.right_grip if state.side else controls.left_grip
    if weight <= 0.0:
        return
    arm, frame = arms[int(state.side)], quat_at(pose, chest, ROTATION)
    (x, y, z), length = triple(state.wrist), arm[UPPER] + arm[LOWER]
    target = place(locate(pose, int(arm[ROOT])), frame, (x * length, y * length, z * length))
    elbow = rotate(frame, (0.5 if state.side else -0.5, -1.0, -0.3))
    reach(pose, arm, target, multiply(frame, quat(state.hand)), elbow, weight)
