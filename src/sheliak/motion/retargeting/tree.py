"""Questions about a tree of joints."""

from collections.abc import Sequence

from ...core import SheliakError


class Tree:
    def __init__(self, parents: Sequence[int]) -> None:
        if any(not -1 <= parent < joint for joint, parent in enumerate(parents)):
            raise SheliakError("every joint must come after its parent")
        self.parents = parents

    def above(self, joint: int) -> list[int]:
        """Its ancestors, nearest first."""
        chain = []
        while (joint := self.parents[joint]) >= 0:
            chain.append(joint)
        return chain

    def below(self, joint: int) -> list[int]:
        inside = {joint: None}
        for other in range(joint + 1, len(self.parents)):
            if self.parents[other] in inside:
                inside[other] = None
        return list(inside)[1:]

    def depth(self, joint: int) -> int:
        return len(self.above(joint))

    def fork(self, first: int, second: int) -> int:
        """The nearest joint that both are, or hang from; -1 if there is none."""
        others = {second, *self.above(second)}
        return next((joint for joint in (first, *self.above(first)) if joint in others), -1)

    def path(self, top: int, joint: int) -> list[int]:
        """From just below `top` down to `joint`; empty if it does not hang from there."""
        chain = [joint, *self.above(joint)]
        return chain[: chain.index(top)][::-1] if top in chain else []
