"""Behaviour trees and blackboards, written as data or in Python.

A `Tree` is immutable and shared. Each agent has a `TreeRunner`, which holds a `Blackboard` and a
few bytes for each running node. Nobody ticks a tree: tasks are coroutines on a `Clock`, the next
starts when the last ends, and all else (services, aborts, restarts) happens in *thinks*, at most
ten a second and only when there is cause. Advance the clock yourself, or give an actor a `Brain`.
Times are in seconds.
"""

from .agent import Agent
from .blackboard import Blackboard, BlackboardSchema
from .brain import Brain
from .composites import Parallel, RandomSelector, Selector, Sequence
from .decorators import Cooldown, Inverter, Repeat, Succeed, TimeLimit
from .diagram import tree_diagram
from .keys import Key, KeyOf
from .node import Condition, Node, Service
from .runner import BranchChange, TreeRunner
from .tasks import SetKey, TreeTask, Wait
from .tree import Subtree, Tree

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
    "RandomSelector",
    "Repeat",
    "Selector",
    "Sequence",
    "Service",
    "SetKey",
    "Subtree",
    "Succeed",
    "TimeLimit",
    "Tree",
    "TreeRunner",
    "TreeTask",
    "Wait",
    "tree_diagram",
]
