import pytest

from tests.support.content import Disk


@pytest.fixture
def disk(tmp_path):
    return Disk(tmp_path)
