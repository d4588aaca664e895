"""Recognises a standing humanoid's joints from where they are, when their names say nothing."""

import numpy as np

from ...geometry.transforms import Floats
from ..humanoid import SIDES
from .tree import Tree


def find_by_shape(tree: Tree, places: Floats) -> dict[str, int]:
    """The limbs and head of a skeleton that stands with Z up. Empty if unsure."""
    if np.ptp(places[:, 1]) > np.ptp(places[:, 0]):
        # A body is wider than it is deep, so this one faces along X.
        places = places[:, [1, 0, 2]] * (1.0, -1.0, 1.0)
    leaves = [joint for joint in range(len(places)) if joint not in tree.parents]
    x, z = places[:, 0] - np.median(places[:, 0]), places[:, 2]
    halves = [[joint for joint in leaves if x[joint] * sign > 0] for sign in (-1, 1)]
    if len(leaves) < 5 or not all(halves):
        return {}
    head = max(leaves, key=lambda joint: z[joint] - abs(x[joint]))
    soles = [min(half, key=lambda joint: z[joint]) for half in halves]
    hips = tree.fork(*soles)
    upper = [[j for j in half if j != head and tree.fork(j, head) > hips] for half in halves]
    if hips < 0 or not all(upper):
        return {}
    tips = [max(half, key=lambda joint: abs(x[joint])) for half in upper]
    chest = tree.fork(*tips)
    crown = tree.path(chest, head)
    legs = [_limb(tree.path(hips, sole), places) for sole in soles]
    arms = [_limb(tree.path(chest, tip), places) for tip in tips]
    if not (crown and all(legs) and all(arms)):
        return {}
    # Toes point forwards, which tells left from right.
    backwards = places[soles[0], 1] < places[legs[0][2], 1]
    found = {"head": crown[min(1, len(crown) - 1)]}
    if len(crown) > 1:
        found["neck"] = crown[0]
    for side, leg, arm in zip(SIDES[::-1] if backwards else SIDES, legs, arms, strict=True):
        parts = ("thigh", "shin", "foot", "toe"), ("upper_arm", "forearm", "hand")
        for names, joints in zip(parts, (leg, arm), strict=True):
            found |= {f"{name}_{side}": joint for name, joint in zip(names, joints, strict=False)}
        if tree.parents[arm[0]] != chest:
            found[f"clavicle_{side}"] = tree.parents[arm[0]]
    return found


def _limb(chain: list[int], places: Floats) -> list[int]:
    """The chain from where its two longest bones in a row begin."""
    if len(chain) < 3:
        return []
    lengths = np.linalg.norm(np.diff(places[chain], axis=0), axis=1)
    return chain[int((lengths[:-1] * lengths[1:]).argmax()) :]
