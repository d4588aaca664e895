import pytest

from sheliak.abilities import World


@pytest.fixture
def world():
    with World() as world:
        yield world
