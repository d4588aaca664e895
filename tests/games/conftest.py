import pytest

from tests.support.matches import catalog


@pytest.fixture
def open_range(scenario):
    """Elimination with no phases, on a flat yard whose one wall is at x 16 to 24, y 0."""

    def open_with(*overrides, experience="range", **options):
        return scenario(experience, catalog=catalog(*overrides), **options)

    return open_with


@pytest.fixture
def face_off(open_range):
    """Two enemies on the range, the first looking along +Y at the second."""

    def pose(*overrides, at=(0, 0, 0), other=(0, 10, 0)):
        game = open_range(*overrides)
        ada, bob = game.add_player("Ada", at), game.add_player("Bob", other)
        game.run(0.2)
        game.forget()
        return game, ada, bob

    return pose
