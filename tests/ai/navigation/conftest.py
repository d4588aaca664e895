import pytest

from sheliak.ai.navigation import bake


@pytest.fixture(autouse=True)
def navmesh_cache(tmp_path, monkeypatch):
    """Every test bakes afresh, and leaves nothing in the user's cache."""
    monkeypatch.setattr(bake, "cache_folder", lambda _name: tmp_path)
    return tmp_path
