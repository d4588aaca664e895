"""What agents sense, think and walk towards, as plain data for the debug view."""

from collections.abc import Iterator, Sequence
from math import dist
from typing import Any

from sheliak.ai import Brain, Senses
from sheliak.ai.navigation import Navigator
from sheliak.core import Actor, Scene, Triple
from sheliak.gameplay.controllers import Controller
from sheliak.gameplay.health import is_alive

MOST_AGENTS = 32
_MOST_KEYS = 40
_LONGEST_VALUE = 60


def describe_agents(scene: Scene, watchers: Sequence[Triple]) -> list[dict[str, Any]]:
    """Those nearest to any of the watchers' places."""

    def nearness(agent: tuple[Actor, Actor]) -> float:
        return min((dist(agent[1].position, place) for place in watchers), default=0.0)

    return [_describe(*agent) for agent in sorted(_agents(scene), key=nearness)[:MOST_AGENTS]]


def _agents(scene: Scene) -> Iterator[tuple[Actor, Actor]]:
    """Each mind with its body. They are one actor, or a controller and its pawn."""
    for actor in scene.actors.values():
        if actor.find(Brain) or actor.find(Senses):
            controller = actor.find(Controller)
            body = actor if controller is None else controller.pawn
            if body is not None and is_alive(body):
                yield actor, body


def _describe(mind: Actor, body: Actor) -> dict[str, Any]:
    brain, senses = mind.find(Brain), mind.find(Senses)
    navigator = body.find(Navigator) or mind.find(Navigator)
    keys = [] if brain is None else list(brain.blackboard)[:_MOST_KEYS]
    return {
        "actor": body.id,
        "name": _name(body),
        "sight": None if senses is None else _sight(senses),
        "path": [] if navigator is None else [tuple(corner) for corner in navigator.path],
        "branch": [] if brain is None else list(brain.active_path),
        "keys": [(key, _text(brain.blackboard[key])) for key in keys if brain is not None],
    }


def _sight(senses: Senses) -> dict[str, Any] | None:
    if senses.body is None or senses.all_knowing or not senses.sight_radius:
        return None
    eye, facing = senses.eye()
    return {
        "eye": tuple(eye),
        "facing": tuple(facing),
        "radius": senses.sight_radius,
        "half_angle": senses.half_angle,
        "seen": [target.actor.id for target in senses.targets if target.visible],
    }


def _name(actor: Actor) -> str:
    return f"{actor.template.rpartition('/')[2] or actor.kind} {actor.id}"


def _text(value: object) -> str:
    if isinstance(value, Actor):
        return _name(value)
    if isinstance(value, tuple):
        return ", ".join(f"{part:.1f}" for part in value)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.2f}" if isinstance(value, float) else str(value)[:_LONGEST_VALUE]
