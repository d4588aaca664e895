"""Our navmesh against pynavmesh: baking one level, and finding the same paths on it.

Both get the same triangles, agent and cell size, and ours bakes into an empty cache. It exits
with 1 unless ours is at least 5 times as fast at both.

    python benchmarks/navigation.py [--map ID | --level FILE.obj] [--paths 200] [--rounds 3]
"""

import argparse
import os
import platform
import sys
import tempfile
import time
from itertools import pairwise
from math import dist
from pathlib import Path
from random import Random
from statistics import median

from pathfinder import PathFinder
from pathfinder.navmesh_baker import NavmeshBaker

from sheliak.ai.navigation import AgentSize, bake_navmesh
from sheliak.content import Library
from sheliak.geometry import Mesh, read_obj
from sheliak.match import open_catalog

AGENT = AgentSize(radius=0.6, height=2.0, climb=0.9, slope=45.0, cell_size=0.3)
"""The agent of Recast's demo, which is pynavmesh's default."""
WANTED = 5.0


def timed(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def y_up(point):
    x, y, z = point
    return x, z, -y


def bake_ours(mesh):
    with tempfile.TemporaryDirectory() as empty:
        os.environ["SHELIAK_CACHE"] = empty
        return bake_navmesh(mesh, AGENT)


def bake_theirs(vertices, triangles):
    baker = NavmeshBaker()
    baker.add_geometry(vertices, triangles)
    baker.bake(
        cell_size=AGENT.cell,
        agent_height=AGENT.height,
        agent_radius=AGENT.radius,
        agent_max_climb=AGENT.climb,
        agent_max_slope=AGENT.slope,
    )
    return baker.get_polygonization()


def length(path):
    return sum(dist(a, b) for a, b in pairwise(path))


def shared_queries(ours, theirs, count):
    """Pairs of points between which both find a path, so that both do the whole job."""
    random, anchor, pairs = Random(0), ours.regions()[0][1], []
    for _ in range(count * 10):
        start, end = (ours.random_point(random, anchor) for _ in range(2))
        if len(pairs) < count and theirs.search_path(y_up(start), y_up(end)):
            pairs.append((start, end))
    return pairs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--level", type=Path, help="an OBJ file, Y up, in place of a map")
    # pynavmesh fails on Observatory, with an IndexError.
    parser.add_argument("--map", default="shooter:maps/quarry")
    parser.add_argument("--paths", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.level:
        mesh = read_obj(options.level)
    else:
        mesh = Library(open_catalog()).get(options.map).collision_mesh()
    geometry = [y_up(point) for point in mesh.vertices.tolist()], mesh.triangles.tolist()

    # Loads the kernels before the cache is moved.
    floor = Mesh.of([(-9, -9, 0), (9, -9, 0), (9, 9, 0)], [(0, 1, 2)])
    import sheliak.ai.navigation.baking.stages  # noqa: F401

    bake_ours(floor).find_path((5, 0, 0), (6, 0, 0))
    bakes = []
    for _ in range(options.rounds):
        our_time, ours = timed(bake_ours, mesh)
        their_time, polygons = timed(bake_theirs, *geometry)
        bakes.append((our_time, their_time))
    theirs = PathFinder(*polygons)
    pairs = shared_queries(ours, theirs, options.paths)
    if not pairs:
        sys.exit("pynavmesh found none of the paths")
    turned = [(y_up(start), y_up(end)) for start, end in pairs]
    queries = []
    for _ in range(options.rounds):
        our_time, our_paths = timed(lambda: [ours.find_path(*pair) for pair in pairs])
        their_time, their_paths = timed(lambda: [theirs.search_path(*pair) for pair in turned])
        queries.append((our_time / len(pairs), their_time / len(pairs)))

    print(f"{platform.machine()}, Python {platform.python_version()}; medians of CPU time")
    print(f"{len(mesh.triangles):,} triangles; {len(ours)} polygons, theirs {len(polygons[1])}")
    ratios = []
    for name, times, unit, scale in (("bake", bakes, "ms", 1e3), ("path", queries, "µs", 1e6)):
        mine, peer = (median(column) * scale for column in zip(*times, strict=True))
        ratios.append(peer / mine)
        print(f"{name}: {mine:,.0f} {unit}, pynavmesh {peer:,.0f} {unit}: {ratios[-1]:.1f}×")
    share = sum(map(length, our_paths)) / sum(map(length, their_paths))
    print(f"{len(pairs)} paths; ours are {share:.0%} as long")
    return int(min(ratios) < WANTED)


if __name__ == "__main__":
    sys.exit(main())
