"""Recognises a humanoid's joints by the names that common tools give them."""

import re
from collections.abc import Sequence

from ..humanoid import SIDES
from .tree import Tree

# For each joint, the words that may name it, best first. "Shoulder" is the collar bone where there
# is also an "arm", and the upper arm where there is not, so the limb is read from its end inwards.
_ARM = (
    ("hand", ("hand", "wrist")),
    ("forearm", ("forearm", "lowerarm", "lowarm", "armlower", "elbow", "radius")),
    ("upper_arm", ("upperarm", "uparm", "armupper", "humerus", "arm", "shldr", "shoulder")),
    ("clavicle", ("clavicle", "collar", "shoulder")),
)
_LEG = (
    ("foot", ("ankle", "foot")),
    ("shin", ("shin", "calf", "lowerleg", "lowleg", "leglower", "knee", "tibia", "leg")),
    ("thigh", ("thigh", "upperleg", "upleg", "legupper", "femur", "hip")),
)
_TOES = ("toebase", "toe", "toes", "ball")
_HELPERS = re.compile("ik|fk|mch|org|ctrl|control|pole|target|twist|roll|tweak|end|nub|top|slot")
_FILLERS = re.compile("def|b|bn|jnt|bone|bend|bind|j|bip|cc|base|mixamorig|c")
_SIDES = {"l": SIDES[0], "left": SIDES[0], "r": SIDES[1], "right": SIDES[1]}
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_KNOWN = frozenset(
    (*(word for _, words in (*_ARM, *_LEG) for word in words), *_TOES, "head", "neck", "lowerneck")
)


def find_by_name(names: Sequence[str], tree: Tree, given: dict[str, int]) -> dict[str, int]:
    """Add to `given` the limbs, neck and head that can be told from their names."""
    shared = _shared_words(names)
    meanings = [_meaning(name, shared) for name in names]
    found = dict(given)

    def claim(joint: str, side: str, words: Sequence[str], *searches: Sequence[int]) -> None:
        if joint in found:
            return
        for among in searches:
            for word in words:
                fitting = [i for i in among if meanings[i] == (side, word)]
                if fitting := [i for i in fitting if i not in found.values()]:
                    found[joint] = min(fitting, key=tree.depth)
                    return

    everything = range(len(names))
    for side in SIDES:
        for limb in (_ARM, _LEG):
            above: Sequence[int] = ()
            for part, words in limb:
                # Some exporters flatten the tree, so a joint need not hang from the one before.
                claim(f"{part}_{side}", side, words, above, everything)
                if f"{part}_{side}" in found:
                    above = tree.above(found[f"{part}_{side}"])
        if f"foot_{side}" in found:
            claim(f"toe_{side}", side, _TOES, tree.below(found[f"foot_{side}"]))
    claim("head", "", ("head",), everything)
    claim("neck", "", ("lowerneck", "neck"), everything)
    return found


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(re.split(r"[:|/]", name)[-1])]


def _shared_words(names: Sequence[str]) -> int:
    """How many words long the prefix is that most names share, such as the character's name."""
    rows = [_words(name) for name in names]
    model, count = rows[len(rows) // 2], 0
    while count < len(model):
        if sum(row[: count + 1] == model[: count + 1] for row in rows) < 0.8 * len(rows):
            break
        count += 1
    return count


def _meaning(name: str, shared: int) -> tuple[str, str]:
    """A name's side and its one word; two empty strings for a helper or an unknown joint."""
    words = _words(name)
    for skipped in (shared, 0):
        if any(map(_HELPERS.fullmatch, words[skipped:])):
            break
        kept = [word for word in words[skipped:] if not _FILLERS.fullmatch(word)]
        sides = [_SIDES[word] for word in kept if word in _SIDES]
        text = "".join(word for word in kept if word not in _SIDES).removeprefix("mixamorig")
        if text in _KNOWN:
            return (sides[0] if sides else ""), text
        # In one letter case, nothing but the letters sets the side apart.
        for mark, side in _SIDES.items():
            for bare in (text.removeprefix(mark), text.removesuffix(mark)):
                if bare in _KNOWN and not sides:
                    return side, bare
    return "", ""
