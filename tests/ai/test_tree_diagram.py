"""Diagrams of trees."""

from sheliak.ai import (
    BlackboardSchema,
    Condition,
    Parallel,
    Selector,
    Tree,
    Wait,
    tree_diagram,
)


def test_a_diagram_has_each_node_with_its_conditions_in_order():
    hide = Wait(name="Hide", seconds=1, conditions=(Condition(key="Fear", above=2, abort="both"),))
    idle = Parallel(main=Wait(seconds=1), background=Wait(name="Hum", seconds=1))
    tree = Tree(blackboard=BlackboardSchema.of(Fear=0.0), root=Selector(children=(hide, idle)))
    assert [line.strip() for line in tree_diagram(tree).splitlines()] == [
        "flowchart LR",
        'n0["Selector"]',
        'n1("<b>Hide</b>: Wait<br><i>if Fear #62; 2.0 (interrupts, aborts itself)</i>")',
        "n0 --> n1",
        'n2["Parallel"]',
        'n3("Wait")',
        "n2 --> n3",
        'n4("<b>Hum</b>: Wait")',
        "n2 -.-> n4",
        "n0 --> n2",
    ]


def test_a_nodes_name_stays_text_in_a_diagram():
    text = tree_diagram(Tree(root=Wait(name='"]\n<script>', seconds=1)))
    assert text.splitlines()[1:] == ['    n0("<b>#34;#93;#10;#60;script#62;</b>: Wait")']
