"""Says which of a skeleton's joints are a humanoid's."""

from collections.abc import Mapping, Sequence

from ...core import SheliakError, did_you_mean
from ...geometry.transforms import Floats
from ..humanoid import ARM, LEG, SIDES, TORSO
from .naming import find_by_name
from .shape import find_by_shape
from .tree import Tree

JOINTS = (*TORSO, *(f"{part}_{side}" for side in SIDES for part in (*ARM, *LEG)))
"""The standard humanoid's, parents first."""

_LIMBS = tuple(f"{part}_{side}" for side in SIDES for part in (*ARM[1:], *LEG[:3]))
# With fewer joints recognised than this, the names are taken to mean nothing.
_FEW = 5


def map_humanoid(
    names: Sequence[str],
    parents: Sequence[int],
    overrides: Mapping[str, str] | None = None,
    places: Floats | None = None,
) -> dict[str, int]:
    """The index of each standard joint. Spine, chest, neck, head, clavicles and toes may be absent.

    `overrides` gives the skeleton's own name for any standard joint. `places`, the joints'
    positions while it stands, lets a skeleton without telling names be recognised by its shape.
    """
    if not names or len(names) != len(parents):
        raise SheliakError("a skeleton needs joints, each with a name and a parent")
    tree = Tree(parents)
    given = {joint: _index(joint, name, names) for joint, name in (overrides or {}).items()}
    found = find_by_name(names, tree, given)
    if len(found) - len(given) < _FEW and places is not None:
        found |= find_by_shape(tree, places) | given
    if missing := [joint for joint in _LIMBS if joint not in found]:
        raise SheliakError(
            f"the skeleton is not a humanoid: no joint was found for {', '.join(missing)}"
            " (if it has them, name them in `joints`)"
        )
    _find_trunk(names, tree, found)
    return {joint: found[joint] for joint in JOINTS if joint in found}


def _index(joint: str, name: str, names: Sequence[str]) -> int:
    if joint not in JOINTS:
        raise SheliakError(f"a humanoid has no joint {joint!r}{did_you_mean(joint, JOINTS)}")
    if name not in names:
        raise SheliakError(f"the skeleton has no joint {name!r}{did_you_mean(name, names)}")
    return names.index(name)


def _find_trunk(names: Sequence[str], tree: Tree, found: dict[str, int]) -> None:
    """The hips carry the legs, the chest carries the arms, and the spine lies between them."""
    hips = tree.fork(found["thigh_left"], found["thigh_right"])
    chest = tree.fork(found["upper_arm_left"], found["upper_arm_right"])
    if chest > 0 and chest == found.get("neck"):
        chest = tree.parents[chest]
    if hips == chest or hips < 0:
        # Rigify's deforming bones can come loose from their spine, which runs from hips to head.
        column = [i for i, name in enumerate(names) if name.lower().startswith("def-spine")]
        if len(column) == 7:
            hips, chest = column[0], column[3]
            found.setdefault("neck", column[4])
            found.setdefault("head", column[6])
    if found.setdefault("hips", hips) < 0:
        raise SheliakError("the skeleton is not a humanoid: no joint carries both legs")
    chest = found.get("chest", chest)
    back = tree.path(tree.fork(found["hips"], chest), chest) if chest >= 0 else []
    if back:
        found["chest"] = chest
    if len(back) > 1:
        found.setdefault("spine", back[(len(back) - 2) // 2])
    if back and "head" not in found:
        crown = [i for i in tree.below(chest) if "spine" in names[i].lower()]
        if len(crown) > 1:
            found.setdefault("neck", crown[0])
            found["head"] = crown[-1]
