import pytest

from sheliak.geometry.obj import read_obj
from sheliak.physics import CollisionMesh


@pytest.fixture(scope="session")
def dungeon(third_party_file):
    return CollisionMesh(read_obj(third_party_file("levels/recast/dungeon.obj")))
