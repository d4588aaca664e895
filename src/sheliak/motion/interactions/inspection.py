"""Islands, trajectories and costs as plain data, for a debug view."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core import Triple
from . import layout
from .gathering import Gathering
from .running import Running


class CandidateView(NamedTuple):
    database: str
    clip: str
    time: float
    members: tuple[int, ...]
    """Actor ids, by role."""
    cost: float
    limit: float
    running: bool


class IslandView(NamedTuple):
    members: tuple[int, ...]
    positions: dict[int, Triple]
    links: tuple[tuple[int, int], ...]
    """The pairs that could meet."""
    trajectories: dict[int, tuple[Triple, ...]]
    """Where each member is, and then where it is predicted to be."""
    candidates: tuple[CandidateView, ...]
    """Cheapest first: what is running, and the best of each database for each set of members."""


def view_islands(gathering: Gathering, running: Sequence[Running]) -> tuple[IslandView, ...]:
    ids = [member.actor.id for member in gathering.members]
    places = {actor: place for place, actor in enumerate(ids)}
    links: dict[int, list[tuple[int, int]]] = {}
    for a, b in gathering.links():
        links.setdefault(ids[a], []).append((ids[a], ids[b]))
    views = []
    for span, group in gathering.groups():
        members = tuple(member.actor.id for member in group)
        paths = {actor: _trajectory(gathering.states[places[actor]].tolist()) for actor in members}
        best = {
            (r.database, frozenset(r.ids)): CandidateView(
                r.database.name, r.take, r.time, r.ids, r.cost, r.database.cost_limit, True
            )
            for r in running
            if r.ids[0] in paths
        }
        for row in sorted(gathering.search(span, layout.UNLIMITED)):
            cost, cast, database, entry = gathering.candidate(row)
            actors = tuple(ids[place] for place in cast)
            if (key := (database, frozenset(actors))) not in best:
                best[key] = CandidateView(
                    database.name, *database.entry(entry), actors, cost, database.cost_limit, False
                )
        views.append(
            IslandView(
                members,
                {actor: path[0] for actor, path in paths.items()},
                tuple(link for actor in members for link in links.get(actor, ())),
                paths,
                tuple(sorted(best.values(), key=lambda view: view.cost)),
            )
        )
    return tuple(views)


def _trajectory(state: list[float]) -> tuple[Triple, ...]:
    x, y, z, sin, cos = *state[:3], state[layout.SIN], state[layout.COS]
    steps = [0.0, 0.0, *state[layout.FEATURES :][layout.TRAJECTORY : layout.HEADING]]
    return tuple(
        (x + right * cos - ahead * sin, y + right * sin + ahead * cos, z)
        for right, ahead in zip(steps[::2], steps[1::2], strict=True)
    )
