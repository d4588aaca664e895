from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheliak.core import SheliakError
from sheliak.motion.matching import SearchIndex


@settings(max_examples=60)
@given(
    seed=st.integers(0, 2**32),
    count=st.sampled_from([1, 2, 16, 17, 256, 257, 1500]),
    width=st.integers(1, 32),
    size=st.sampled_from([1e-20, 1e-3, 1, 1e9]),
    kind=st.sampled_from(["cloud", "curve", "grid", "far", "twins"]),
)
def test_the_search_returns_just_what_the_exhaustive_one_does(seed, count, width, size, kind):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(count, width))
    rows = {
        "cloud": rows,
        "curve": rows.cumsum(0),
        "grid": rows.round(),  # Full of ties.
        "far": rows + 1e4,
        "twins": rows[random.integers(0, min(count, 5), count)] + rows * 1e-7,
    }[kind] * size
    usable, masks = random.random(count) < 0.8, random.integers(0, 4, count)
    usable[0], masks[0] = True, 3
    index = SearchIndex(rows, usable=usable, masks=masks)
    noise = (random.normal(size=(12, width)) * 2).round() / 2 * size
    queries = rows[random.integers(0, count, 12)] + noise * np.repeat((0, 1e-6, 1, 1e3), 3)[:, None]
    for required in (0, 1, 3):
        expected = [index.search_exhaustive(query, required) for query in queries]
        assert [index.search(query, required) for query in queries] == expected
        assert list(zip(*index.search_many(queries, required), strict=True)) == expected


def test_a_tie_goes_to_the_first_row():
    index = SearchIndex([(9, 9)] * 300 + [(3, 4), (-3, 4), (3, 4)] * 200)
    assert index.search((0, 0)) == index.search_exhaustive((0, 0)) == (300, 25.0)


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_threads_can_share_a_database(gaits, threads):
    queries = np.random.default_rng(2).normal(size=(200, 27))
    with ThreadPoolExecutor(threads) as pool:
        assert list(pool.map(gaits.search, queries)) == list(map(gaits.search_exhaustive, queries))


def test_a_query_can_require_tags(gaits):
    frame = gaits.ranges[2].start + 10
    assert gaits.search(gaits.features[frame]) == (frame, 0.0)
    found, _ = gaits.search(gaits.features[frame], ["crouched"])
    assert gaits.range_of(found).name == "sneak"


@pytest.mark.parametrize("method", ["search", "search_exhaustive"])
@pytest.mark.parametrize(
    ("query", "tags", "cause"),
    [
        (np.zeros(26), (), "needs 27 numbers"),
        (np.full(27, np.nan), (), "finite"),
        (np.full(27, 1e30), (), "finite"),
        (np.zeros(27), ["crouch"], "did you mean 'crouched'"),
        (np.zeros(27), ["crouched", "standing"], "no clip has all of the tags"),
    ],
)
def test_a_bad_query_is_refused(gaits, method, query, tags, cause):
    with pytest.raises(SheliakError, match=cause):
        getattr(gaits, method)(query, tags)


@pytest.mark.parametrize("rows", [np.zeros((0, 3)), np.zeros((4, 33)), [[np.inf]], [1, 2]])
def test_bad_rows_are_refused(rows):
    with pytest.raises(SheliakError, match="an index needs"):
        SearchIndex(rows)
