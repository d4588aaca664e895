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

    def __init__(self, system: "Interactions", first: "Participant") -> None:
        self._system = system
        self.first = first
        self.members: list[Participant] = []
        self.intact = False
        """False once a member has left since the last rebuild."""
        self.predicted = self.searched = False
        self._changed: list[Running] = []
        add, name = system.scene.ticker.add, f"island {first.actor.id}"
        self.prediction = add(TickStage.INTERACTIONS, self._predict, f"{name}: prediction")
        self.fence = add(TickStage.INTERACTIONS, self._pass_fence, f"{name}: fence")
        self.prediction.after(system.moved)
        self.fence.after(self.prediction)

    def renew(self, gathering: Gathering, span: range) -> None:
        self.gathering, self.span = gathering, span
        self.predicted = self.searched = False

    def keep_only(self, members: list["Participant"]) -> None:
        """Let go of those who are not among these, its members from now on."""
        staying = set(members)
        for member in self.members:
            if member not in staying and member._island is self:
                member._join(None)
        self.members = members

    def admit(self) -> None:
        for member in self.members:
            if member._island is not self:
                member._join(self)
        self.intact = True

    def close(self) -> None:
        self.keep_only([])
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
        system = self._system
        running = [one for m in self.members if (one := m._running) and one.eldest is m]
        for one in running:
            one.advance()
            if not system.exhaustive:
                # Only something cheaper can take a member from it.
                self._set_ceilings(one, -inf if one.over else one.cost)
        fresh: list[Running] = []
        replaced: list[Running] = []
        lifted: list[Running] = []
        while rows := system.search(self):
            fresh, replaced = self._cheapest_first(rows)
            # Replacing one frees its other members, whose candidates the ceilings hid.
            hiding = [one for one in replaced if one not in lifted]
            if not hiding or system.exhaustive:
                break
            for one in hiding:
                self._set_ceilings(one, inf)
            lifted += hiding
        for one in replaced:
            one.end("replaced")
        for one in running:
            if not one.over:
                one.give_results()
        for one in fresh:
            system.start(one)
        self._changed += running + fresh

    def _set_ceilings(self, running: Running, cost: float) -> None:
        for member in running.members:
            self.gathering.set_ceiling(member, cost)

    def _cheapest_first(self, rows: list[list[float]]) -> tuple[list[Running], list[Running]]:
        """What is to start, and what that replaces.

        Ties go to what is running, and then to the lowest actor ids.
        """
        gathering, now = self.gathering, self._system.scene.clock.now
        fresh: list[Running] = []
        replaced: list[Running] = []
        taken: set[float] = set()
        for row in sorted(rows):
            if not taken.isdisjoint(row[1:-2]):
                continue
            cost, cast, database, entry = gathering.candidate(row)
            members = [gathering.members[place] for place in cast]
            if any(m._island is not self or m.actor.destroyed or now < m._free_at for m in members):
                continue
            rivals = [m._running for m in members if m._running and m._running not in replaced]
            if any(rival.cost <= cost for rival in rivals):
                continue
            if (one := Running(members, database, entry, cost)).has_room():
                fresh.append(one)
                replaced += dict.fromkeys(rivals)
                taken.update(cast)
        return fresh, replaced
