"""Queries in a behaviour tree."""

import logging
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from sheliak.core import Actor, SheliakError, Triple, did_you_mean

from ..senses import Senses
from ..trees import Agent, BlackboardSchema, KeyOf, TreeTask
from ..trees.keys import Location
from .query import Query
from .situation import Situation

log = logging.getLogger("sheliak.queries")


class RunQuery(TreeTask):
    """Puts the point that a query picks in a key. With none, it unsets the key and fails.

    The querier is the body of the actor's `Senses`, or else the actor. With `Senses`, an actor in a
    key is where it was last sensed.
    """

    query: Query
    result: Annotated[str, KeyOf("vector")]
    places: Annotated[dict[str, str | Triple], Field(max_length=64)] = Field(default_factory=dict)
    """A key or a fixed point for each place that the query names; by default, its namesake key."""
    stream: Annotated[str, Field(min_length=1, max_length=100)] = "queries"

    @cached_property
    def _sources(self) -> dict[str, str | Triple]:
        given = {name.lower(): source for name, source in self.places.items()}
        return {name: given.get(name, name) for name in self.query.places}

    def run(self, agent: Agent) -> bool:
        point = None
        if (situation := self.situation(agent)) is not None:
            result = self.query.run(situation)
            point = result.point
            if log.isEnabledFor(logging.DEBUG):
                log.debug("%s: %s: %s", agent.actor, self.query.id or "query", result.explain())
        agent.blackboard[self.result] = point
        return point is not None

    def situation(self, agent: Agent) -> Situation | None:
        """None if a place is unknown. Override it for an agent that is in no scene."""
        actor, board = agent.actor, agent.blackboard
        in_scene = isinstance(actor, Actor)
        senses = actor.find(Senses) if in_scene else None
        body = senses.body if senses else actor
        if body is None:
            return None
        places: dict[str, Triple] = {}
        for name, source in self._sources.items():
            point = _point_of(board[source], senses) if isinstance(source, str) else source
            if point is None:
                return None
            places[name] = point
        if not in_scene:
            return Situation(body.position, places, agent.random, actor=actor)
        situation = Situation.of(actor.scene, body.position, places, self.stream)
        situation.actor = actor
        return situation

    def _misfits(self, schema: BlackboardSchema) -> Iterator[tuple[Location, str]]:
        for name in self.places:
            if name.lower() not in self._sources:
                hint = did_you_mean(name.lower(), self._sources)
                yield ("places", name), f"the query names no place {name!r}{hint}"
        for name, source in self._sources.items():
            if not isinstance(source, str):
                continue
            try:
                kind = schema.keys[schema.spelling(source)].kind
            except SheliakError as error:
                yield ("query",), f"the query needs the place {name!r}, but {error}"
            else:
                if kind not in ("actor", "vector"):
                    yield ("query",), f"the key {source!r} is {kind}, not actor or vector"


def _point_of(value: Any, senses: Senses | None) -> Any:
    if senses is not None and isinstance(value, Actor) and value is not senses.body:
        value = senses.target(value)
    return getattr(value, "position", value)
