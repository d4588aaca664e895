"""The scene's system: it rebuilds the islands at the end of each tick."""

from concurrent.futures import ThreadPoolExecutor
from threading import RLock
from typing import NamedTuple

from ...core import Message, Scene, SheliakError, TickStage
from . import layout
from .catalogue import Catalogue
from .gathering import Gathering
from .inspection import IslandView, view_islands
from .island import Island
from .participant import Participant
from .running import Running

# An island is shared among threads in parts of at least this many members.
MEMBERS_PER_THREAD = 4


class RunningView(NamedTuple):
    interaction: int
    database: str
    clip: str
    members: tuple[int, ...]


class Interactions:
    """Get the scene's with `scene.get(Interactions)`. The first `Participant` makes one."""

    def __init__(self, scene: Scene, threads: int | None = None) -> None:
        """Without `threads`, it follows `scene.threads`."""
        if threads is not None and threads < 1:
            raise SheliakError(f"interactions need 1 or more threads, not {threads}")
        if scene.find(Interactions) is not None:
            raise SheliakError("this scene has its Interactions already")
        self.scene = scene
        self.threads = threads
        self.exhaustive = False
        """Try every entry frame for every cast. It finds the same, slowly."""
        self.trace: list[tuple[int, str, int]] | None = None
        """Set to a list to get each step's tick, name and actor id."""
        self.lock = RLock()
        self.publishers: dict[int, Participant] = {}
        self._catalogue = Catalogue()
        self._gathering: Gathering | None = None
        self._searched: Gathering | None = None
        self._islands: dict[Participant, Island] = {}
        self._running: list[Running] = []
        self._first_id = self._next_first_id = 1
        self._pool: ThreadPoolExecutor | None = None
        keep, add = scene.handles.add, scene.ticker.add
        carrying = keep(add(TickStage.MOVEMENT, self._carry, "interactions: carrying"))
        self.moved = keep(add(TickStage.INTERACTIONS, lambda _dt: None, "interactions: moved"))
        """A prerequisite of every island: the point in the tick at which all have moved."""
        self.moved.after(carrying)
        keep(add(TickStage.END, self._rebuild, "interactions: islands"))
        keep(scene.messages.listen("Death.Started", self._on_death))
        scene.handles.on_close(self._close)
        scene.provide(Interactions, self)

    @property
    def islands(self) -> tuple[tuple[int, ...], ...]:
        """The actor ids in each island that is to be searched next."""
        return tuple(
            tuple(member.actor.id for member in island.members if member._island is island)
            for island in self._islands.values()
        )

    @property
    def running(self) -> tuple[RunningView, ...]:
        views = (
            RunningView(r.id, r.database.name, r.take, r.ids) for r in self._running if not r.over
        )
        return tuple(sorted(views))

    def inspect(self) -> tuple[IslandView, ...]:
        """The last tick's islands, for a debug view. It searches them again, without limits."""
        if self._searched is None:
            return ()
        return view_islands(self._searched, [one for one in self._running if not one.over])

    def note(self, step: str, member: Participant) -> None:
        if self.trace is not None:
            self.trace.append((self.scene.clock.tick, step, member.actor.id))

    def search(self, island: Island) -> list[list[float]]:
        """An island's candidates, in no order."""
        search, span = island.gathering.search, island.span
        mode = layout.EXHAUSTIVE if self.exhaustive else layout.PRUNED
        threads = self.threads or self.scene.threads
        if threads < 2 or (parts := min(threads, len(span) // MEMBERS_PER_THREAD)) < 2:
            return search(span, mode)
        if self._pool is None:
            self._pool = ThreadPoolExecutor(threads - 1, "interactions")
        others = [self._pool.submit(search, span[part::parts], mode) for part in range(1, parts)]
        return search(span[::parts], mode) + [row for other in others for row in other.result()]

    def start(self, running: Running) -> None:
        # Each place in a gathering has its own id, so the order in which islands ask is no matter.
        assert self._gathering is not None
        self._next_first_id = self._first_id + len(self._gathering.members)
        running.start(self._first_id + running.eldest._place)
        self._running.append(running)

    def _carry(self, _dt: float) -> None:
        for running in self._running:
            for member in () if running.over else running.members:
                if member.carried and (result := member.result) is not None:
                    member.actor.position, member.actor.yaw = result.next_position, result.next_yaw

    def _rebuild(self, _dt: float) -> None:
        before = self._searched = self._gathering
        if before is None and not self.publishers:
            return
        self._end_lapsed()
        self._first_id = self._next_first_id
        members = self._collect()
        room = before.link_count if before else 0
        self._gathering = Gathering(members, self._catalogue, room) if members else None
        self._regroup(self._gathering)

    def _regroup(self, gathering: Gathering | None) -> None:
        old, self._islands = self._islands, {}
        changed = []
        for span, group in gathering.groups() if gathering else ():
            first = group[0]
            island = self._islands[first] = old.pop(first) if first in old else Island(self, first)
            assert gathering is not None
            island.renew(gathering, span)
            if not (island.intact and island.members == group):
                island.keep_only(group)
                changed.append(island)
        for island in old.values():
            island.close()
        # Only now, so that no prerequisite from the last tick makes a new one seem a cycle.
        for island in changed:
            island.admit()

    def _end_lapsed(self) -> None:
        self._running.sort(key=lambda running: running.id)
        for running in self._running:
            for role, member in enumerate(running.members):
                if running.over:
                    break
                if member.actor.destroyed:
                    member.leave("removed")
                elif member._published != member._standing and not any(
                    one.database is running.database and one.role_mask >> role & 1
                    for one in member._published
                ):
                    running.end("lapsed")
                    running.announce()
        self._running = [running for running in self._running if not running.over]

    def _collect(self) -> list[Participant]:
        """Take what was published in this tick, in the order of actor ids."""
        publishers, self.publishers = self.publishers, {}
        members = []
        for actor_id in sorted(publishers):
            member = publishers[actor_id]
            published, member._published = member._published, []
            if published != member._standing:
                member._standing, member._offers = published, self._catalogue.offers(published)
            if member._running is not None or not member.actor.destroyed:
                members.append(member)
        return members

    def _on_death(self, message: Message) -> None:
        actor = self.scene.actors.get(message.fields.get("actor", 0))
        if actor is not None and (participant := actor.find(Participant)) is not None:
            participant.leave("died")

    def _close(self) -> None:
        for island in self._islands.values():
            island.close()
        self._islands.clear()
        self._gathering = self._searched = None
        if self._pool is not None:
            self._pool.shutdown()
