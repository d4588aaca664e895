"""Patches count entries, so both ends must agree on the order of every dict."""

import json
from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st

from sheliak.match.deltas.patches import diff, patched

TAGS = st.dictionaries(st.sampled_from("ABC"), st.just(1))


@given(st.lists(st.dictionaries(st.sampled_from("xy"), TAGS), min_size=2, max_size=5))
@example([{"x": {"A": 1, "B": 1}}, {"x": {"B": 1, "A": 1}}, {"x": {"B": 1}}])
@example([{"x": {"A": 1, "B": 1}}, {"x": {"B": 1, "A": 1}, "y": {}}])
def test_a_run_of_patches_keeps_nested_dicts_in_order(states):
    held = states[0]
    for old, new in pairwise(states):
        held = patched(held, diff(old, new))
        assert json.dumps(held) == json.dumps(new)
