import pytest

from tests.support.matches import open_match


@pytest.fixture
def match():
    with open_match() as match:
        yield match
