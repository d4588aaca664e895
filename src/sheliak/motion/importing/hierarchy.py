"""Trees of transforms, with parents before their children and -1 above a root."""

from collections.abc import Container, Iterable, Sequence

import numpy as np

from ...geometry import transforms
from ...geometry.transforms import Floats
from ..skeleton import Skeleton


def to_world(matrices: Floats, parents: Sequence[int]) -> Floats:
    """Turn … × J × 4 × 4 local matrices into world ones, in place."""
    for joint, parent in enumerate(parents):
        if parent >= 0:
            matrices[..., joint, :, :] = matrices[..., joint, :, :] @ matrices[..., parent, :, :]
    return matrices


def rigid(matrices: Floats) -> Floats:
    """The nearest 4 × 4 matrices that only rotate and translate: no scale, shear or mirroring."""
    axes = transforms.normalised(matrices[..., :3, :3])
    x, y, z = np.moveaxis(axes, -2, 0)
    odd = (np.cross(x, y) * z).sum(-1) < 1 - 1e-12
    if odd.any():
        askew = axes[odd]
        askew[np.linalg.det(askew) < 0, 0] *= -1
        left, _, right = np.linalg.svd(askew)
        left[np.linalg.det(left @ right) < 0, :, 2] *= -1
        axes[odd] = left @ right
    result = np.array(matrices, np.float64)
    result[..., :3, :3] = axes
    return result


def local_rotations(world: Floats, parents: Sequence[int]) -> Floats:
    """Each joint's rotation in its parent's frame, from rigid world matrices."""
    axes = world[..., :3, :3].copy()
    axes[..., 1:, :, :] = axes[..., 1:, :, :] @ axes[..., list(parents[1:]), :, :].swapaxes(-1, -2)
    return transforms.from_matrices(axes)


def skeleton_of(names: Sequence[str], parents: Sequence[int], rest_world: Floats) -> Skeleton:
    world = rigid(rest_world)
    above = world[list(parents[1:])]
    offsets = world[:, 3, :3].copy()
    offsets[1:] = np.einsum("jab,jb->ja", above[:, :3, :3], offsets[1:] - above[:, 3, :3])
    return Skeleton(unique(names, "joint"), tuple(parents), offsets)


def unique(names: Iterable[str], kind: str) -> tuple[str, ...]:
    """A blank name becomes "KIND_INDEX", and a repeated one "NAME_2", "NAME_3" and so on."""
    given = [printable(name) or f"{kind}_{index}" for index, name in enumerate(names)]
    taken = set(given)
    repeats: dict[str, int] = {}
    result = []
    for name in given:
        chosen = name
        if name in repeats:
            while chosen in taken:
                repeats[name] += 1
                chosen = f"{name}_{repeats[name]}"
            taken.add(chosen)
        repeats.setdefault(name, 1)
        result.append(chosen)
    return tuple(result)


def printable(name: str) -> str:
    """Names reach terminals and UTF-8 files, so control codes and half characters must go."""
    return "".join(c if c.isprintable() else " " for c in name[:256]).strip()


def choose_joints(parents: Sequence[int], wanted: Iterable[int]) -> tuple[list[int], list[int]]:
    """The smallest tree of nodes that joins the wanted ones: its nodes, and their parents in it.

    Where they share no ancestor or -1 is wanted, the first node is -1: the world itself.
    """
    marked = set(wanted)
    below = [int(node in marked) for node in range(len(parents))]
    for node in reversed(range(len(parents))):
        if parents[node] >= 0:
            below[parents[node]] += below[node]
    shared = [node for node, count in enumerate(below) if marked and count == len(marked)]
    nodes = [shared[-1] if shared else -1]
    nodes += [node for node, count in enumerate(below) if 0 < count < len(marked)]
    joint_of = {node: joint for joint, node in enumerate(nodes)}
    return nodes, [-1, *(joint_of[parents[node]] for node in nodes[1:])]


def carriers(parents: Sequence[int], among: Container[int]) -> list[int]:
    """For each node, itself or the nearest one above it that is among these; else -1."""
    result: list[int] = []
    for node, parent in enumerate(parents):
        result.append(node if node in among else result[parent] if parent >= 0 else -1)
    return result
