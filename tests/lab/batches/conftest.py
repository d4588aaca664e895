import pytest

from tests.support.batches import write_dice


@pytest.fixture
def dice(tmp_path):
    return write_dice(tmp_path)
