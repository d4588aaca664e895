"""Motion matching in your own loop, with nothing of Sheliak's but `sheliak.motion`.

python examples/motion_alone.py                 on a pair of legs that it makes itself
python examples/motion_alone.py captures/*.bvh  on your own clips
"""

import sys

import numpy as np

from sheliak.core import SheliakError
from sheliak.motion import Clip, Skeleton
from sheliak.motion.importing import read_motion
from sheliak.motion.matching import Matcher, Steering, build_database, foot_slide
from sheliak.motion.retargeting import retarget

DT = 1 / 60
# Seconds, and the velocity that a player's stick asks for.
ROUTE = [(1, (0, 0)), (3, (0, 1.2)), (3, (-1.2, 0)), (2, (0, -0.8)), (2, (0, 0))]


def main(paths):
    skeleton, clips = read_clips(paths) if paths else made_up_clips()
    database = build_database(skeleton, clips)
    capsule, matcher = Steering(), Matcher(database)  # Your game would move its own capsule.
    toes = []
    for seconds, wish in ROUTE:
        for _ in range(round(seconds / DT)):
            capsule.update(DT, wish)
            matcher.update(DT, capsule.position, capsule.yaw, capsule.velocity, wish)
            # A renderer would now draw `matcher.positions` and `matcher.rotations`.
            toes.append(matcher.positions[list(database.joints.toes)])
        x, y, _, yaw = matcher.root
        print(f"at ({x:5.2f}, {y:5.2f}), facing {yaw:4.0f}, playing {matcher.clip.name!r}")
    print(f"{len(database)} frames; a planted toe slid {foot_slide(toes) * 100:.3f} cm a frame")


def read_clips(paths):
    """Each file's first clip, on the first file's skeleton."""
    files = [read_motion(path) for path in paths]
    clips = {file.path.stem: retarget(file.clip(), file, files[0]) for file in files}
    return files[0].skeleton, clips


def made_up_clips():
    names, parents, offsets = ["hips"], [-1], [(0, 0, 0.9)]
    for side, x in (("left", -0.1), ("right", 0.1)):
        parents += [0, len(names), len(names) + 1]
        names += [f"thigh_{side}", f"shin_{side}", f"foot_{side}"]
        offsets += [(x, 0, 0), (0, 0, -0.45), (0, 0, -0.45)]
    skeleton = Skeleton(tuple(names), tuple(parents), np.array(offsets))
    walks = {f"walk {v} m/s, {w} deg/s": walk(v, w) for v in (0.4, 0.8, 1.2) for w in (0, 60)}
    return skeleton, {"stand": walk(0, 0), **walks}  # Mirroring adds the turns to the right.


def walk(speed, turn_rate):
    """One stride, lasting a second, with each foot on the ground for half of it."""

    def turn(axis, radians):
        return np.column_stack((np.cos(radians / 2), np.outer(np.sin(radians / 2), axis)))

    time, height = np.linspace(0, 1, 61), 0.84
    yaw = np.radians(turn_rate) * time
    rotations = [turn((0, 0, 1), yaw)]
    for phase in (time % 1, (time + 0.5) % 1):
        ahead = speed * (np.abs(phase - 0.5) - 0.25)
        below = height + 0.1 * speed * np.minimum(np.sin(2 * np.pi * phase), 0)
        swing, bend = np.arctan2(ahead, below), np.arccos(np.hypot(ahead, below) / 0.9)
        rotations += [turn((1, 0, 0), angle) for angle in (swing + bend, -2 * bend, bend - swing)]
    steps = np.column_stack((-np.sin(yaw), np.cos(yaw), 0 * yaw)) * speed / 60
    return Clip(np.stack(rotations, 1), steps.cumsum(0) + np.array((0, 0, height)), 1.0, loop=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except SheliakError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
