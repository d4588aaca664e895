"""A running interaction: its members play in step until it ends for all of them."""

import logging
from collections import deque
from itertools import combinations
from math import hypot
from typing import TYPE_CHECKING

from ...core import Tracer, Triple, Vec3
from .availability import Ending, Result
from .database import InteractionDatabase
from .warping import Warp

if TYPE_CHECKING:
    from .participant import Participant

log = logging.getLogger("sheliak.interactions")

# Walls are felt for with a ball at the waist: above any step, and inside any pawn's capsule.
WAIST, BALL = 0.9, 0.2
# Half the cost of a named tuple's own constructor.
_new = tuple.__new__


class Running:
    """A search may run on any thread, so what it changes is told later, by `announce`."""

    def __init__(
        self, members: list["Participant"], database: InteractionDatabase, entry: int, cost: float
    ) -> None:
        self.members = members
        self._actors = [member.actor for member in members]
        self.ids = tuple([actor.id for actor in self._actors])
        self.eldest = members[self.ids.index(min(self.ids))]
        self.database = database
        self.take, self.time = database.entry(entry)
        self.cost = cost
        self.id = 0
        self.over = False
        self._scene = members[0].scene
        self._partners = [tuple([i for i in self.ids if i != own]) for own in self.ids]
        placements = self._placements()
        self._warp = Warp(database, self.take, self.time, placements)
        self._look_ahead(placements)
        self._news: deque[tuple[Participant, Result | Ending, bool]] = deque()

    def has_room(self) -> bool:
        """Whether the members see each other, and no wall is in the way of their warp."""
        tracer = self._scene.find(Tracer)
        if tracer is None:
            return True
        waists = [member.actor.position + Vec3(z=WAIST) for member in self.members]
        warped = self.time + self.database.warp_seconds
        return all(tracer.clear_line(a, b) for a, b in combinations(waists, 2)) and self._can_reach(
            self._warp.laid(warped)
        )

    def start(self, number: int) -> None:
        self.id = number
        for member in self.members:
            member._running, member.ending = self, None
        self.give_results(first=True)

    def advance(self) -> None:
        """Move on a tick, now that the members have: price continuing, or end."""
        database = self.database
        self.time += self._scene.clock.dt
        if self.time > self._warp.seconds + 1e-6:
            self.end("finished")
            return
        placements, targets = self._placements(), self._next_targets
        misfit = self._warp.misfit(placements, self._next_laid)
        self.cost = misfit + database.cost_bias - database.continuing_bias
        going = self.cost < database.cost_limit
        for role, (x, y, _) in enumerate(placements):
            going = going and hypot(x - targets[role][0], y - targets[role][1]) <= database.max_slip
        self._look_ahead(targets)
        if not (going and self._can_reach(self._next_targets)):
            self.end("blocked")

    def give_results(self, *, first: bool = False) -> None:
        database = self.database
        for role, member in enumerate(self.members):
            (x, y, yaw), (next_x, next_y, next_yaw) = self._targets[role], self._next_targets[role]
            z, last = member.actor.position[2], member.result
            # Reusing the last tick's point keeps a large crowd from waking the garbage collector.
            level = last is not None and last.next_position[2] == z
            fields = (
                database,
                self.take,
                self.time,
                database.roles[role],
                self._partners[role],
                self.ids,
                self.cost,
                self.id,
                last.next_position if last and level else _new(Vec3, (x, y, z)),
                yaw,
                _new(Vec3, (next_x, next_y, z)),
                next_yaw,
            )
            member.result = result = _new(Result, fields)
            if first or member.updated.listeners:
                self._news.append((member, result, first))

    def end(self, reason: str) -> None:
        """End it for everyone. Unless another takes over, they sit out the blend-out."""
        self.over = True
        clock, blend_out = self._scene.clock, self.database.blend_out
        for member in self.members:
            assert member.result is not None
            member.ending = Ending(member.result, reason, blend_out, clock.now)
            member.result = member._running = None
            if reason != "replaced":
                member._free_at = clock.now + max(blend_out, clock.dt / 2)
            self._news.append((member, member.ending, False))

    def announce(self) -> None:
        """Tell the news in order, even if a listener ends the interaction meanwhile."""
        while self._news:
            member, news, first = self._news.popleft()
            try:
                if isinstance(news, Ending):
                    self._send("Interaction.Ended", member, news.result, reason=news.reason)
                    member.ended.emit(news)
                    continue
                if first:
                    self._send("Interaction.Started", member, news)
                    member.started.emit(news)
                if not self.over:
                    member.updated.emit(news)
            except Exception:
                log.exception("a listener to %s failed", member)

    def _send(self, channel: str, member: "Participant", result: Result, **more: str) -> None:
        log.debug("%s: %s as %s in %s %s", channel, member.actor, result.role, self.take, more)
        self._scene.messages.send(
            channel,
            actor=member.actor.id,
            interaction=self.id,
            clip=self.take,
            role=result.role,
            database=self.database.name,
            **more,
        )

    def _look_ahead(self, targets: list[Triple]) -> None:
        soon = self.time + self._scene.clock.dt
        self._targets = targets
        self._next_laid = self._warp.laid(soon)
        self._next_targets = self._warp.targets(soon, self._next_laid)

    def _placements(self) -> list[Triple]:
        return [(actor.position[0], actor.position[1], actor.yaw) for actor in self._actors]

    def _can_reach(self, targets: list[Triple]) -> bool:
        tracer = self._scene.find(Tracer)
        if tracer is None:
            return True
        for member, target in zip(self.members, targets, strict=True):
            x, y, z = member.actor.position
            waist = z + WAIST
            if tracer.sweep_sphere((x, y, waist), (target[0], target[1], waist), BALL) < 1.0:
                return False
        return True
