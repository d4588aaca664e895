"""Why a bot is in its state: what runs, and why each higher branch does not."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from sheliak.ai import Brain
from sheliak.ai.trees.agent import Agent
from sheliak.ai.trees.blackboard import Blackboard
from sheliak.ai.trees.composites import Endless, Parallel, RandomSelector, Selector
from sheliak.ai.trees.keys import key_fields
from sheliak.ai.trees.node import Condition
from sheliak.ai.trees.plan import Plan
from sheliak.ai.trees.runner import TreeRunner
from sheliak.ai.trees.tree import Subtree
from sheliak.ai.trees.visit import Visit
from sheliak.core import Actor
from sheliak.gameplay.health import is_alive

from .answer import Answer, Place, number, said, section, time_left
from .context import Context
from .subjects import Subject, name_of

_Address = tuple[str, tuple[str | int, ...]]


def why_state(context: Context, subject: Subject, changes: Answer | None) -> Answer:
    brain = subject.find(Brain)
    if brain is None:
        return said("no_tree", f"{subject.name} has no Brain, so no tree drives it")
    board = brain.blackboard
    values = {key: shown(board[key]) for key in board}
    listing = ", ".join(f"{key} = {text}" for key, text in values.items())
    keys = said("keys", f"keys: {listing or 'none'}", values=values)
    if brain.runner is None:
        cause = "it has no tree" if brain.tree is None else "it was stopped, or never started"
        if brain.tree is not None and (subject.body is None or not is_alive(subject.body)):
            cause = "it has no living pawn"
        return said("stopped", f"{subject.name}'s Brain is not running: {cause}", (changes, keys))
    reading, path = _Reading(context, brain.runner), brain.active_path
    root = brain.runner._visits[0]
    parts = (
        section("branch", "the running branch:", reading.running(root)),
        section("higher", "higher branches that are not running:", reading.passed_over(root)),
        changes,
        keys,
    )
    text = f"{subject.name} is in {' > '.join(path)}"
    if not path:
        text = f"{subject.name} is between branches: its tree starts at the next think"
    tree = brain.runner.tree.id
    return said("state", text, parts, context.places.of(tree, "root"), path=path, tree=tree)


def shown(value: object) -> str:
    if isinstance(value, Actor):
        return name_of(value)
    if isinstance(value, tuple):
        return f"({', '.join(f'{part:.1f}' for part in value)})"
    if value is None or isinstance(value, bool):
        return "unset" if value is None else str(value).lower()
    return number(value) if isinstance(value, float) else str(value)[:60]


class _Reading:
    def __init__(self, context: Context, runner: TreeRunner) -> None:
        self._places, self._runner = context.places, runner
        # Conditions get copies, so that one which writes or draws changes nothing.
        board = Blackboard(runner.blackboard.schema)
        board._values = list(runner.blackboard._values)
        self._agent = Agent(runner.agent.actor, board, runner.agent.clock, Random(0))
        self._addresses: dict[Plan, _Address] = {}
        self._locate(runner._visits[0].plan, runner.tree.id, ("root",))

    def running(self, visit: Visit | None, prefix: str = "") -> Iterator[Answer]:
        asides = []
        while visit is not None:
            plan = visit.plan
            if not isinstance(plan.node, Endless):
                conditions = (self._since_entry(plan, i) for i in range(len(plan.conditions)))
                yield said("node", prefix + plan.name, conditions, self._at(plan), node=plan.name)
            asides += [visit.beside] if visit.beside else []
            visit = visit.child
        for aside in asides:
            yield from self.running(aside, "meanwhile: ")

    def passed_over(self, visit: Visit) -> Iterator[Answer]:
        plan = visit.plan
        if isinstance(plan.node, Selector):
            for index, child in enumerate(plan.children[: visit.index]):
                reasons = self._hindrances(child) or [self._unhindered(plan, index)]
                yield said("not_running", child.name, reasons, self._at(child), node=child.name)
        for below in filter(None, (visit.child, visit.beside)):
            yield from self.passed_over(below)

    def _hindrances(self, plan: Plan) -> list[Answer]:
        """Why it could not start now; nothing if it could."""
        tests = (self._condition(plan, index) for index in range(len(plan.conditions)))
        found = [test for test in tests if test.code == "fails"]
        if self._runner._is_cooling(plan):
            clock = self._agent.clock
            left = ((self._runner._cooling or {})[plan] - clock.tick) * clock.dt
            text = f"it is cooling down: {time_left(left)}"
            found.append(said("cooldown", text, place=self._at(plan, "seconds"), remaining=left))
        if found:
            return found
        chooses = isinstance(plan.node, Selector | RandomSelector)
        openers = plan.children if chooses else plan.children[:1]
        inner = [(child, self._hindrances(child)) for child in openers]
        if not all(reasons for _, reasons in inner):
            return []
        return [said("inner", f"{c.name} cannot start", why, self._at(c)) for c, why in inner]

    def _unhindered(self, selector: Plan, index: int) -> Answer:
        if not any(interrupt.child == index for interrupt in selector.interrupts):
            text = "it could start now, but no condition of it aborts lower branches, so it waits"
            return said("no_abort", text)
        if self._runner._stale:
            return said("next_think", "it could start now; keys have changed since the last think")
        text = "it could start now, but interrupts only when its conditions newly come to hold"
        return said("spent", text)

    def _since_entry(self, plan: Plan, index: int) -> Answer:
        answer = self._condition(plan, index)
        if answer.code == "holds":
            return answer
        aborts = plan.conditions[index] in plan.guards
        fate = "the next think aborts it" if aborts else "it held on entry, and does not abort"
        return replace(answer, code="lapsed", text=f"{answer.text}; {fate}")

    def _condition(self, plan: Plan, index: int) -> Answer:
        condition, board = plan.conditions[index], self._runner.blackboard
        keys = {key: shown(board[key]) for _, key, _ in key_fields(condition)}
        values = ", ".join(f"{key} = {value}" for key, value in keys.items())
        holds, asks = self._holds(condition), condition.describe()
        text = f"{asks}: {'yes' if holds else 'no'}" + (f" ({values})" if values else "")
        place = self._at(plan, "conditions", index)
        return said("holds" if holds else "fails", text, (), place, condition=asks, keys=keys)

    def _holds(self, condition: Condition) -> bool:
        try:
            return bool(condition.check(self._agent))
        except Exception:
            return False  # As the runner takes it, which also logs it.

    def _at(self, plan: Plan, *path: str | int) -> Place | None:
        tree, above = self._addresses[plan]
        return self._places.of(tree, *above, *path)

    def _locate(self, plan: Plan, tree: str, path: tuple[str | int, ...]) -> None:
        self._addresses[plan], node = (tree, path), plan.node
        for index, child in enumerate(plan.children):
            if isinstance(node, Subtree) and node.tree.id:
                self._locate(child, node.tree.id, ("root",))
            elif isinstance(node, Subtree):
                self._locate(child, tree, (*path, "tree", "root"))
            elif isinstance(node, Endless):
                self._locate(child, tree, path)
            elif isinstance(node, Parallel):
                self._locate(child, tree, (*path, ("main", "background")[index]))
            elif hasattr(node, "children"):
                self._locate(child, tree, (*path, "children", index))
            else:
                self._locate(child, tree, (*path, "child"))
