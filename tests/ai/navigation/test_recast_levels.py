"""Real pawns on the Recast project's sample levels, with its agent size."""

from math import dist

from sheliak.ai.navigation import AgentSize
from sheliak.geometry.obj import read_obj
from tests.support.navigation import Walkers, length_of

RECAST = AgentSize(radius=0.6, height=2.0, climb=0.9, slope=45)


def walk(walkers, start, goal):
    """Walk a new pawn there, at no less than two thirds of its running speed."""
    length = length_of(walkers.navmesh.find_path(start, goal))
    pawn = walkers.add((start[0], start[1], start[2] + 0.1), goal)
    walkers.run(1 + length / 4)
    assert pawn.results == [True]
    assert dist(pawn.position, goal) < 1
    walkers.pawns.remove(pawn)
    pawn.destroy()


def test_a_pawn_walks_every_sample_query(third_party_file):
    walkers = Walkers(read_obj(third_party_file("levels/recast/nav_test.obj")), RECAST)
    lines = third_party_file("levels/recast/nav_mesh_test.txt").read_text().splitlines()
    queries = [map(float, line.split()[1:7]) for line in lines if line.startswith("pf")]
    assert len(queries) == 21
    for x, y, z, to_x, to_y, to_z in queries:
        walk(walkers, (x, -z, y), (to_x, -to_z, to_y))


def test_a_pawn_walks_between_the_dungeons_storeys(third_party_file):
    walkers = Walkers(read_obj(third_party_file("levels/recast/dungeon.obj")), RECAST)
    low, high = (-11.0, 1.3, 0.0), (19.8, 46.3, 10.0)
    walk(walkers, low, high)
    walk(walkers, high, low)
