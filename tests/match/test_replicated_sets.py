from sheliak.core import Component, replicated
from sheliak.match import Replica
from tests.support.matches import open_match


class Keyring(Component):
    keys: set[int] = replicated(set())


def test_each_component_has_a_set_of_its_own():
    Keyring().keys.add(1)
    assert Keyring().keys == set()


def test_the_hash_ignores_the_order_of_a_set():
    with open_match() as match:
        ring = match.join("Ada").pawn.add(Keyring())
        # These collide in a small set, so each keeps the order that it was given.
        one, other = set((0, 8)), set((8, 0))  # noqa: C405
        assert list(one) != list(other)
        ring.keys = one
        before = match.hash()
        ring.keys = other
        assert match.hash() == before


def test_a_set_arrives_as_a_set():
    with open_match() as match, Replica(match.catalog, "range") as replica:
        ada = match.join("Ada")
        viewer = match.watch(ada)
        replica.apply(viewer.frame())
        copy = replica.pawn.add(Keyring())
        ada.pawn.add(Keyring()).keys.add(3)
        match.step()
        replica.apply(viewer.frame())
        assert copy.keys == {3}
