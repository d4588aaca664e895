"""Finds the hips, the legs and each joint's opposite, by their names."""

import re
from typing import NamedTuple

from ...core import SheliakError
from ..skeleton import Skeleton
from .settings import MatchSettings

Pair = tuple[int, int]

_SIDES = {"left": 0, "l": 0, "right": 1, "r": 1}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PREFIXES = ("def", "bip", "mixamorig")
_HIPS = ("hips", "pelvis", "hip")
_FEET = ("foot", "ankle")
_TOES = ("toe", "toes", "toebase", "ball")
_ARMS = ("upperarm", "arm", "shldr", "shoulder")


class Joints(NamedTuple):
    hips: int
    thighs: Pair
    knees: Pair
    feet: Pair
    toes: Pair
    arms: Pair | None


def find_joints(skeleton: Skeleton, settings: MatchSettings) -> Joints:
    parts = [_split(name) for name in skeleton.names]
    parents = skeleton.parents

    def pair(given: tuple[str, str] | None, stems: tuple[str, ...]) -> Pair | None:
        if given:
            return skeleton.index(given[0]), skeleton.index(given[1])
        for stem in stems:
            if (stem, 0) in parts and (stem, 1) in parts:
                return parts.index((stem, 0)), parts.index((stem, 1))
        return None

    def above(joints: Pair) -> Pair:
        left, right = (parents[joint] for joint in joints)
        if min(left, right) < 1 or left == right:
            raise SheliakError("each foot needs a knee and a thigh of its own above it")
        return left, right

    if (feet := pair(settings.feet, _FEET)) is None:
        raise SheliakError("no joints look like a left and a right foot; name them in `feet`")
    knees = above(feet)
    thighs = above(knees)
    left, right = (parents.index(foot) if foot in parents else foot for foot in feet)
    toes = pair(settings.toes, _TOES) or (left, right)
    for foot, toe in zip(feet, toes, strict=True):
        if not skeleton.mask(skeleton.names[foot])[toe]:
            names = skeleton.names
            raise SheliakError(f"the toe {names[toe]!r} is not part of the foot {names[foot]!r}")
    named = (parts.index((stem, None)) for stem in _HIPS if (stem, None) in parts)
    hips = skeleton.index(settings.hips) if settings.hips else next(named, _fork(parents, thighs))
    return Joints(hips, thighs, knees, feet, toes, pair(None, _ARMS))


def opposites(skeleton: Skeleton, joints: Joints) -> list[int]:
    """For each joint, its twin on the other side, or itself."""
    parts = [_split(name) for name in skeleton.names]
    twins = list(range(len(skeleton)))
    for joint, (stem, side) in enumerate(parts):
        if side is not None and parts.count((stem, 0)) == parts.count((stem, 1)) == 1:
            twins[joint] = parts.index((stem, 1 - side))
    for left, right in (joints.thighs, joints.knees, joints.feet, joints.toes):
        twins[left], twins[right] = right, left
    return twins


def _split(name: str) -> tuple[str, int | None]:
    """ "mixamorig:LeftToeBase" is ("toebase", 0)."""
    words = [word.lower() for word in _WORD.findall(name.rpartition(":")[2])]
    if words and words[0] in _PREFIXES:
        words = words[2:] if words[1:] and words[1].isdigit() else words[1:]
    for place, word in enumerate(words):
        if word in _SIDES:
            return "".join(words[:place] + words[place + 1 :]), _SIDES[word]
    stem = "".join(words)
    # Run together, as in "lfoot". Only a name with an opposite is ever taken for a side's.
    for prefix, side in _SIDES.items():
        if stem.startswith(prefix):
            return stem.removeprefix(prefix), side
    return stem, None


def _fork(parents: tuple[int, ...], joints: Pair) -> int:
    left, right = joints
    while left != right:
        left, right = min(left, right), parents[max(left, right)]
    return left
