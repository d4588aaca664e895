import json
from types import SimpleNamespace

import numpy as np
import pytest
from pydantic import ValidationError

from sheliak.ai import Blackboard, BlackboardSchema
from sheliak.core import SheliakError, Vec3

SCHEMA = BlackboardSchema.of(
    Target="actor",
    Alert="bool",
    Health=1.0,
    Ammo=30,
    Home=[1, 2, 3],
    Mood={"kind": "text", "default": "calm"},
)


def test_keys_start_at_their_defaults_and_ignore_case():
    board = Blackboard(SCHEMA)
    assert [board[key] for key in board] == [None, False, 1.0, 30, Vec3(1, 2, 3), "calm"]
    board["ammo"] = 0
    assert board["AMMO"] == 0
    assert [key for key in board if not board.is_set(key)] == ["Target", "Alert"]


def test_watchers_wake_only_on_a_change():
    board, heard = Blackboard(SCHEMA), []
    with board.watch("health", heard.append):
        for value in (1, 0.5, 0.5, None):
            board["Health"] = value
        board["Ammo"] = 2
        board.reset()
    board["Health"] = 0.1
    assert heard == [0.5, None, 1.0]


def test_an_unknown_key_gives_the_nearest_name():
    with pytest.raises(SheliakError, match="no key 'Helth'; did you mean 'Health'"):
        Blackboard(SCHEMA)["Helth"] = 1


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("Health", float("nan")),
        ("Health", "1"),
        ("Health", True),
        ("Ammo", 1.5),
        ("Ammo", float("inf")),
        ("Alert", 1),
        ("Home", (1, 2)),
        ("Home", (1, 2, float("inf"))),
        ("Mood", 3),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(key, value):
    with pytest.raises(SheliakError, match=f"the key '{key}' holds"):
        Blackboard(SCHEMA)[key] = value


def test_numpy_values_become_plain_ones():
    board = Blackboard(SCHEMA)
    board["Alert"], board["Ammo"], board["Home"] = np.True_, np.int64(3), np.zeros(3)
    assert json.dumps(board.save()).startswith('{"Target": null, "Alert": true')


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"A": "flaot"}, "did you mean 'float'"),
        ({"A": {"kind": "int", "default": "x"}}, "whole number"),
        ({"A": float("nan")}, "finite"),
        ({"A": {"kind": "actor", "default": 1}}, "no default"),
        ({"A": 1, "a": 2}, "differ only in case"),
        ({f"K{n}": 1 for n in range(257)}, "at most 256"),
    ],
)
def test_a_bad_schema_is_refused(keys, cause):
    with pytest.raises(ValidationError, match=cause):
        BlackboardSchema.of(**keys)


def test_a_saved_board_is_json_with_actors_as_ids():
    orc, board, copy = SimpleNamespace(id=7), Blackboard(SCHEMA), Blackboard(SCHEMA)
    board["Target"], board["Home"] = orc, (4, 5, 6)
    saved = json.loads(json.dumps(board.save()))
    assert saved["Target"] == 7
    copy.restore(saved, {7: orc}.get)
    assert [copy[key] for key in copy] == [board[key] for key in board]


@pytest.mark.parametrize("bad", [{"Helth": 1}, {"Health": "x"}, {"Target": [7]}])
def test_a_bad_save_changes_nothing(bad):
    board = Blackboard(SCHEMA)
    with pytest.raises(SheliakError):
        board.restore({"Ammo": 1, **bad}, {}.get)
    assert board["Ammo"] == 30
