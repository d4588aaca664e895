"""Damaged files: each is read in full or refused with its name, in little memory."""

import random
import re
import tracemalloc

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.motion.importing import read_motion
from tests.support.motion_files import ARM_BVH, arm_gltf

WORDS = ["", "{", "}", "0", "-1", "1e308", "1e9", "nan", "499999", "JOINT", "End", "ROOT", "\n"]
WORDS += ["MOTION", "OFFSET", "CHANNELS", "Xscale", "Yposition", "#", ":", "\0", "٣", "1e-320"]
VALUES = [None, True, -1, 0, 1, 2, 3, 5, 2**31, 10**30, 0.5, 1e12, 1e-320, float("inf"), "", "x"]
VALUES += ["\ud800", [], {}, [[]], [0], [0, 0, 0], [1e12] * 3, [0] * 16, 5120, 5125, 5126, "VEC4"]


def damaged_bytes(data, chance, start=0):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(start, len(data))
        data[at : at + 4] = chance.choice([chance.randbytes(4), bytes(4), b"\xff\xff\x7f\x7f"])
    return data[: chance.randrange(len(data))] if chance.random() < 0.1 else data


def bvh_words(path, chance):
    words = re.split(r"(\s+)", ARM_BVH)
    for _ in range(chance.randint(1, 3)):
        words[chance.randrange(len(words))] = chance.choice(chance.choice([WORDS, words]))
    path.write_bytes("".join(words).encode())


def bvh_bytes(path, chance):
    path.write_bytes(damaged_bytes(ARM_BVH.encode(), chance))


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def gltf_fields(path, chance):
    gltf = arm_gltf()
    for owner, key in chance.sample(list(slots(gltf.json)), chance.randint(1, 2)):
        owner[key] = chance.choice(chance.choice([VALUES, range(30)]))
    gltf.write(path)


def glb_bytes(path, chance):
    data = arm_gltf().write(path).read_bytes()
    path.write_bytes(damaged_bytes(data, chance, chance.choice([0, data.index(b"BIN\0")])))


def use(file):
    assert np.isfinite(file.skeleton.model_matrices(file.rest)).all()
    for clip in file.clips.values():
        assert np.isfinite(clip.world([0, clip.frames // 2, -1])).all()
        if clip.frames < 1000:
            clip.clip()
    for mesh in file.meshes:
        assert np.isfinite(mesh.posed(file.rest_world)).all() and np.isfinite(mesh.normals).all()
        assert mesh.triangles.max() < len(mesh.positions)
        np.testing.assert_allclose(mesh.weights.sum(1), 1, atol=1e-5)
    "".join([*file.joints, *file.clips, *file.warnings]).encode()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cases", [40, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("damage", "name"),
    [(bvh_words, "a.bvh"), (bvh_bytes, "a.bvh"), (gltf_fields, "a.gltf"), (glb_bytes, "a.glb")],
)
def test_only_our_own_error_escapes(tmp_path, damage, name, cases):
    refused = 0
    for seed in range(cases):
        damage(tmp_path / name, random.Random(seed))
        tracemalloc.start()
        try:
            use(read_motion(tmp_path / name))
        except SheliakError as error:
            assert str(error).startswith(f"{tmp_path / name}:"), seed
            refused += 1
        finally:
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        assert peak < 64 * 2**20, seed
    assert refused > cases // 4
