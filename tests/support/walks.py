"""Small motion files, made from the generated mannequin."""

from dataclasses import replace
from functools import cache

import numpy as np

from sheliak.generate import Body
from sheliak.motion import Clip
from tests.support.motion_files import write_bvh, write_gltf


@cache
def rig():
    return Body().build()


def travelling(name, speed, cycles=3):
    """One of the mannequin's loops, a few times over, carried forwards."""
    loop = rig().clips[name]
    times = np.linspace(0, loop.seconds * cycles, 30 * cycles + 1)
    rotations, roots = map(np.stack, zip(*map(loop.sample, times), strict=True))
    return Clip(rotations, roots + np.outer(times, (0, speed, 0)), loop.seconds * cycles)


def write_walks(folder):
    """idle.bvh and walk.bvh, and tall.bvh on longer bones."""
    folder.mkdir(exist_ok=True)
    skeleton, walk = rig().skeleton, travelling("walk", 1.4)
    write_bvh(folder / "idle.bvh", skeleton, travelling("idle", 0.0, 1))
    write_bvh(folder / "walk.bvh", skeleton, walk)
    tall = replace(skeleton, offsets=skeleton.offsets * 1.1)
    write_bvh(folder / "tall.bvh", tall, replace(walk, roots=walk.roots * 1.1))
    return folder


def write_character(path, clips=("Walk", "Wave Hello")):
    walk = travelling("walk", 1.4, 1)
    write_gltf(path, rig().skeleton, dict.fromkeys(clips, walk), rig().mesh)
    return path
