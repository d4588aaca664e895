import pytest

from sheliak.motion.matching import build_database
from tests.support import walker


@pytest.fixture(scope="session")
def gaits():
    clips, tags = walker.gaits()
    return build_database(walker.skeleton(), clips, tags=tags)
