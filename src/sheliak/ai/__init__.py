"""What bots are made of: behaviour trees, blackboards and senses.

Each part loads on first use, and works without the others. Finding a way through a level is in
`sheliak.ai.navigation`, and choosing a place in `sheliak.ai.queries`.
Units are metres, seconds and degrees.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .senses import Perception, Senses, StimuliSource, Stimulus, Target
    from .trees import (
        Agent,
        Blackboard,
        BlackboardSchema,
        Brain,
        BranchChange,
        Condition,
        Cooldown,
        Inverter,
        Key,
        KeyOf,
        Node,
        Parallel,
        RandomSelector,
        Repeat,
        Selector,
        Sequence,
        Service,
        SetKey,
        Subtree,
        Succeed,
        TimeLimit,
        Tree,
        TreeRunner,
        TreeTask,
        Wait,
        tree_diagram,
    )

__all__ = [
    "Agent",
    "Blackboard",
    "BlackboardSchema",
    "Brain",
    "BranchChange",
    "Condition",
    "Cooldown",
    "Inverter",
    "Key",
    "KeyOf",
    "Node",
    "Parallel",
    "Perception",
    "RandomSelector",
    "Repeat",
    "Selector",
    "Senses",
    "Sequence",
    "Service",
    "SetKey",
    "StimuliSource",
    "Stimulus",
    "Subtree",
    "Succeed",
    "Target",
    "TimeLimit",
    "Tree",
    "TreeRunner",
    "TreeTask",
    "Wait",
    "tree_diagram",
]

_SENSES = ("Perception", "Senses", "StimuliSource", "Stimulus", "Target")
__getattr__ = lazy_exports(
    __name__, {name: ".senses" if name in _SENSES else ".trees" for name in __all__}
)
