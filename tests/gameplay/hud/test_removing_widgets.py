"""`RemoveWidgets` leaves out what another action adds."""

import pytest

from sheliak.match import Replica
from tests.support.matches import catalog

ADD = '{ type = "AddWidgets", widgets = ["base:hud/score"] }'
REMOVE = '{ type = "RemoveWidgets", widgets = ["base:hud/score"] }'


def shown(*actions):
    with Replica(catalog(f"experiences/range.actions=[{', '.join(actions)}]"), "range") as replica:
        widgets = replica.presentation.widgets
        ids = [widget.id for widget in widgets.members]
    assert widgets.members == []
    return ids


@pytest.mark.parametrize("actions", [(REMOVE,), (REMOVE, ADD)])
def test_only_that_widget_goes_whichever_action_is_first(actions):
    usual = shown()
    usual.remove("base:hud/score")
    assert shown(*actions) == usual
