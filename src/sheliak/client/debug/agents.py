"""The debug view's picture of agents: sight cones, noises, paths, and one agent's mind."""

from itertools import pairwise
from typing import Any

from sheliak.core import Message, Tracer, Triple, Vec3, angles_of, direction_of
from sheliak.gameplay.hud import Markers, Widget
from sheliak.match import Replica

from ..render.sketch import Sketch
from ..world_view import WorldView
from .widgets import label, panel, rows

CALM, SEEING, AIMED_AT = (1.0, 0.85, 0.25), (1.0, 0.25, 0.25), (1.0, 1.0, 1.0)
PATH, NOISE = (0.25, 1.0, 0.55), (0.35, 0.75, 1.0)
_RAYS = 14
_NOISE_SECONDS = 1.5
_NOISE_METRES = 3.0
"""How far the ripple of a noise of loudness 1 spreads."""
_AIM_METRES = 7.0
_FAR_PENALTY = 0.1
_CHEST, _ABOVE_HEAD = Vec3(z=1.2), Vec3(z=2.0)
_CIRCLE = tuple(direction_of(15.0 * step) for step in range(25))


class Agents:
    """Draws the last report. The agent last aimed at stays chosen until another is."""

    def __init__(self, world: WorldView, replica: Replica, sketch: Sketch) -> None:
        self._world, self._replica, self._sketch = world, replica, sketch
        self._agents: list[dict[str, Any]] = []
        self._rims: dict[int, list[Vec3]] = {}
        self._noises: list[dict[str, Any]] = []
        self._chosen: int | None = None

    def take(self, report: Message) -> None:
        now = self._replica.scene.clock.now
        self._agents = report.agents
        self._rims = {a["actor"]: self._rim(a["sight"]) for a in self._agents if a["sight"]}
        self._noises = [noise for noise in self._noises if now - noise["time"] < _NOISE_SECONDS]
        self._noises += [{**noise, "time": now} for noise in report.noises]

    def draw(self, blend: float) -> dict[str, Any]:
        """Returns what its widgets read."""
        replica, sketch = self._replica, self._sketch
        actors = replica.scene.actors
        agents = {agent["actor"]: agent for agent in self._agents if agent["actor"] in actors}
        places = {key: replica.pose(actors[key], blend)[0] for key in agents}
        self._choose(places)
        for key, agent in agents.items():
            if agent["sight"]:
                self._draw_cone(places[key], self._rims[key], agent["sight"], key == self._chosen)
            if path := [Vec3(*corner) for corner in agent["path"]]:
                sketch.line([places[key], *path], PATH, 0.07)
                self._draw_ring(path[-1], 0.3, PATH, 0.07)
        now = replica.scene.clock.now + blend * replica.scene.clock.dt
        for noise in self._noises:
            if (age := (now - noise["time"]) / _NOISE_SECONDS) < 1.0:
                radius = 0.2 + age * _NOISE_METRES * min(noise["loudness"], 3.0)
                self._draw_ring(Vec3(*noise["position"]), radius, NOISE, 0.16 * (1.0 - age))
        chosen = agents.get(self._chosen or 0)
        return {
            "agents": len(agents),
            "cones": len(self._rims),
            **_mind(chosen),
            "pointer": [] if chosen is None else self._pointer(places[chosen["actor"]]),
        }

    def _choose(self, places: dict[int, Vec3]) -> None:
        """Whoever in sight stands nearest to the line of aim; the far count as farther off it."""
        if (view := self._world.view) is None:
            return
        best, own, tracer = _AIM_METRES, self._replica.pawn, self._replica.scene.get(Tracer)
        aim = direction_of(view.yaw, view.pitch)
        for key, place in places.items():
            line = place + _CHEST - view.position
            if line.dot(aim) <= 0 or (own is not None and key == own.id):
                continue
            miss = line.cross(aim).length + _FAR_PENALTY * line.length
            if miss < best and tracer.clear_line(view.position, place + _CHEST):
                best, self._chosen = miss, key

    def _pointer(self, place: Vec3) -> list[dict[str, float]]:
        point = self._world.stage.project(place + _ABOVE_HEAD)
        return [] if point is None else [{"x": (point[0] + 1.0) / 2, "y": (1.0 - point[1]) / 2}]

    def _rim(self, sight: dict[str, Any]) -> list[Vec3]:
        """From the eye to where level sight ends, at its range or at a wall."""
        tracer, eye, rim = self._replica.scene.get(Tracer), Vec3(*sight["eye"]), []
        yaw = angles_of(Vec3(*sight["facing"]))[0]
        for ray in range(_RAYS + 1):
            way = direction_of(yaw + sight["half_angle"] * (2 * ray / _RAYS - 1))
            hit = tracer.trace(eye, way, sight["radius"], pawns=False)
            rim.append(way * (sight["radius"] if hit is None else hit.distance))
        return rim

    def _draw_cone(self, place: Vec3, rim: list[Vec3], sight: dict[str, Any], chosen: bool) -> None:
        sketch, colour = self._sketch, SEEING if sight["seen"] else CALM
        points = [place + reach for reach in rim]
        for pair in pairwise(points):
            sketch.patch([place, *pair], colour, 0.4 if chosen else 0.2)
        sketch.line([place, *points, place], AIMED_AT if chosen else colour, 0.06)
        for seen in filter(None, map(self._replica.scene.actors.get, sight["seen"])):
            sketch.line([Vec3(*sight["eye"]), seen.position + _CHEST], SEEING, 0.04)

    def _draw_ring(self, centre: Vec3, radius: float, colour: Triple, width: float) -> None:
        self._sketch.line([centre + way * radius for way in _CIRCLE], colour, width)


def _mind(agent: dict[str, Any] | None) -> dict[str, Any]:
    if agent is None:
        return {"name": "", "branch": [], "keys": []}
    branch = agent["branch"]
    return {
        "name": agent["name"],
        "branch": [
            {"text": "  " * depth + name, "leaf": depth == len(branch) - 1}
            for depth, name in enumerate(branch)
        ],
        "keys": [{"key": key, "value": value} for key, value in agent["keys"]],
    }


def agent_widgets() -> tuple[Widget, ...]:
    def heading(text: str) -> Widget:
        return label(text, 11, weight="bold", tracking=0.15, colour="#accent", visible="name")

    unset = "item.value == 'none' or item.value == 'false'"
    key = panel(
        label("{item.key}", 14, weight="regular", width=124),
        label("{item.value}", 14, width=124, colour=f"#muted if {unset} else #gold"),
        layout="row",
    )
    step = label("{item.text}", 14, max_width=248, colour="#gold if item.leaf else #text")
    mind = panel(
        label("{name or 'Aim at someone to read their mind'}", 16, weight="bold"),
        heading("RUNNING BRANCH"),
        rows("branch", step, 12),
        heading("BLACKBOARD"),
        rows("keys", key, 20),
        label("Cone: sight, red while it sees someone.", 12, colour="#muted", visible="cones"),
        label("Green: a path. Blue ripple: a noise.", 12, colour="#muted"),
        anchor="right",
        offset=(-16, -20),
        padding=(12, 8),
        gap=4,
        background="#ink @ 0.85",
        visible="shown and agents",
    )
    tag = panel(
        label("{name}", 12, colour="#ink"),
        anchor="bottom",
        offset=(0, -44),
        padding=(5, 1),
        background="#white",
    )
    pointer = {"items": "pointer", "row": tag, "limit": 1, "visible": "shown"}
    return Markers.model_validate(pointer), mind
