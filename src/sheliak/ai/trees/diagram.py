"""A tree as a Mermaid flowchart, which GitHub and MkDocs draw."""

from itertools import count

from .composites import Parallel
from .node import Condition, Node
from .tree import Tree

_ABORTS = {
    "none": "",
    "self": " (aborts itself)",
    "lower_priority": " (interrupts)",
    "both": " (interrupts, aborts itself)",
}


def tree_diagram(tree: Tree) -> str:
    """Mermaid text: a box for each node, in order from top to bottom, with rounded leaves."""
    lines = ["flowchart LR"]
    numbers = count()

    def draw(node: Node) -> str:
        box, children = f"n{next(numbers)}", node._children()
        if isinstance(node, Parallel):
            children = (node.main, node.background)
        lines.append(f'    {box}["{_label(node)}"]' if children else f'    {box}("{_label(node)}")')
        for index, child in enumerate(children):
            beside = isinstance(node, Parallel) and index == 1
            lines.append(f"    {box} {'-.->' if beside else '-->'} {draw(child)}")
        return box

    draw(tree.root)
    return "\n".join(lines)


def _label(node: Node) -> str:
    kind = type(node).__name__
    rows = [f"<b>{_text(node.name)}</b>: {kind}" if node.name else kind]
    rows += [f"<i>{_text(_asks(condition))}</i>" for condition in node.conditions]
    rows += [f"every {s.interval:g} s: {type(s).__name__}" for s in node.services]
    return "<br>".join(rows)


def _asks(condition: Condition) -> str:
    return f"if {condition.describe()}{_ABORTS[condition.abort]}"


def _text(words: str) -> str:
    """Names come from data, and must not be read as Mermaid or as HTML."""
    return "".join(c if c.isalnum() or c in " _.,()=-" else f"#{ord(c)};" for c in words)
