from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from sheliak import Match
from sheliak.match import open_catalog
from tests.support.matches import FEATURES

KEEP = Path(__file__).with_name("keep")


@cache
def _catalog(overrides):
    return open_catalog([FEATURES, KEEP], overrides)


@pytest.fixture
def start():
    """Opens matches of the `keep` feature, and closes them after the test."""
    with ExitStack() as matches:

        def open_match(experience="camp", *overrides, players=("Ada", "Bob"), **options):
            match = Match(experience, players=players, catalog=_catalog(overrides), **options)
            return matches.enter_context(match)

        yield open_match
