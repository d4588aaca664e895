"""Bake a navmesh from your own triangles, and find the way round a pit."""

from sheliak.ai.navigation import AgentSize, Navigation, Navigator, NavObstacle, bake_navmesh
from sheliak.core import Scene
from sheliak.geometry.mesh import Mesh

PLAN = """\
....##....
.S..##..G.
....##....
....##....
..........
..........""".splitlines()

corners, triangles, places = [], [], {}
for y, row in enumerate(PLAN):
    for x, cell in enumerate(row):
        places[cell] = (x + 0.5, y + 0.5, 0)
        if cell != "#":
            n = len(corners)
            corners += [(x, y, 0), (x + 1, y, 0), (x + 1, y + 1, 0), (x, y + 1, 0)]
            triangles += [(n, n + 1, n + 2), (n, n + 2, n + 3)]

scene = Scene()
Navigation(scene, bake_navmesh(Mesh.of(corners, triangles), AgentSize()))
walker = scene.spawn(NavObstacle(), Navigator())
walker.position += places["S"]
navigator = walker.get(Navigator)
navigator.go_to(places["G"])

trail = [list(row) for row in PLAN]
while navigator.moving:
    scene.step()
    east, north = navigator.direction  # It only points the way: moving is up to your game.
    walker.position += (east * 0.1, north * 0.1, 0)
    x, y = int(walker.position.x), int(walker.position.y)
    trail[y][x] = trail[y][x].replace(".", "o")
print("\n".join(map("".join, trail)))
