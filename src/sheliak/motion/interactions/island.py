"""An island: characters that could interact, their order in the tick, and their one search."""

from math import inf
from typing import TYPE_CHECKING

from ...core import TickStage
from .gathering import Gathering
from .running import Running

if TYPE_CHECKING:
    from .participant import Participant
    from .system import Interactions


class Island:
    """It keeps its places in the tick for as long as the same member has the lowest id."""

    gathering: Gathering
    span: range
    members: list["Participant"]

    def __init__(self, system: "Interactions", first: "Participant") -> None:
        self._system = system
        self.first = first
        self.predicted = self.searched = False
        self._changed: list[Running] = []
        add, name = system.scene.ticker.add, f"island {first.actor.id}"
        self.prediction = add(TickStage.INTERACTIONS, self._predict, f"{name}: prediction")
        self.fence = add(TickStage.INTERACTIONS, self._pass_fence, f"{name}: fence")
        self.prediction.after(system.moved)
        self.fence.after(self.prediction)

    def renew(self, gathering: Gathering, span: range, members: list["Participant"]) -> None:
        self.gathering, self.span, self.members = gathering, span, members
        self.predicted = self.searched = False
        for member in members:
            if member._island is not self:
                member._join(self)

    def close(self) -> None:
        self.prediction.close()
        self.fence.close()

    def search(self, asker: "Participant") -> None:
        """Give every member its result, unless another thread just has."""
        system = self._system
        with system.lock:
            if self.searched:
                system.note("read", asker)
                return
            try:
                self._predict()
                system.note("search", asker)
                self._choose()
            finally:
                self.searched = True

    def _predict(self, _dt: float = 0.0) -> None:
        if self.predicted:
            return
        self.predicted = True
        system = self._system
        self.gathering.predict(self.span, self.members, system.scene.clock.now)
        if system.trace is not None:
            for member in self.members:
                system.note("predict", member)

    def _pass_fence(self, _dt: float) -> None:
        if not self.searched:
            self.search(self.first)
        if self._system.trace is not None:
            self._system.note("fence", self.first)
        if self._changed:
            changed, self._changed = self._changed, []
            for running in changed:
                running.announce()

    def _choose(self) -> None:
        system, gathering = self._system, self.gathering
        running = [one for m in self.members if (one := m._running) and one.eldest is m]
        for one in running:
            one.advance()
            if one.over or not system.exhaustive:
                # Only something cheaper can take a member from it.
                for member in one.members:
                    gathering.set_ceiling(member, -inf if one.over else one.cost)
        rows = system.search(self)
        if not rows and not running:
            return
        self._changed += running
        running = [one for one in running if not one.over]
        if not rows:
            for one in running:
                one.give_results()
            return
        chosen = self._cheapest_first(rows, running)
        if not all(one in chosen for one in running):
            # That frees its other members, whose candidates the ceilings hid.
            for one in running:
                for member in one.members:
                    gathering.set_ceiling(member, inf)
            chosen = self._cheapest_first(system.search(self), running)
        for one in running:
            if one in chosen:
                one.give_results()
            else:
                one.end("replaced")
        for one in chosen:
            if not one.id:
                system.start(one)
                self._changed.append(one)

    def _cheapest_first(
        self, rows: list[list[float]], running: list[Running]
    ) -> dict[Running, None]:
        """Ties go to what is running, and then to the lowest actor ids."""
        gathering, now = self.gathering, self._system.scene.clock.now
        queue = [(one.cost, 0, place) for place, one in enumerate(running)]
        rows.sort()
        queue += [(row[0], 1, place) for place, row in enumerate(rows)]
        queue.sort()
        taken: set[float] = {
            member._place
            for member in self.members
            if member._island is not self or member.actor.destroyed or now < member._free_at
        }
        chosen: dict[Running, None] = {}
        for _, is_new, place in queue:
            if not is_new:
                one = running[place]
                if not taken.isdisjoint([member._place for member in one.members]):
                    continue
            elif taken.isdisjoint(rows[place][1:-2]):
                cost, cast, database, entry = gathering.candidate(rows[place])
                one = Running([gathering.members[m] for m in cast], database, entry, cost)
                if not one.has_room():
                    continue
            else:
                continue
            chosen[one] = None
            taken.update([member._place for member in one.members])
        return chosen
