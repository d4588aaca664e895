"""When agents sense and think: ten times a second, spread evenly over the ticks between."""

from sheliak.core import Actor, HandleGroup, Scene

THINKS_PER_SECOND = 10


def think_period(tick_rate: int) -> int:
    """Ticks from one think to the next."""
    return max(1, round(tick_rate / THINKS_PER_SECOND))


class Stagger:
    """Gives each agent the least busy phase. An agent's parts share one, so none lags another."""

    def __init__(self, tick_rate: int) -> None:
        self._loads = [0] * think_period(tick_rate)
        self._phases: dict[tuple[str, int], int] = {}
        self._claims: dict[tuple[str, int], int] = {}

    @classmethod
    def of(cls, scene: Scene) -> "Stagger":
        stagger = scene.find(cls)
        if stagger is None:
            stagger = cls(scene.clock.tick_rate)
            scene.provide(cls, stagger)
        return stagger

    def claim(self, actor: Actor, handles: HandleGroup) -> int:
        """The actor's phase (its ticks' remainder by the period), held until `handles` closes."""
        agent = ("actor", actor.id)
        if actor.owner is not None and agent not in self._phases:
            agent = ("player", actor.owner)
        if agent not in self._phases:
            phase = self._phases[agent] = self._loads.index(min(self._loads))
            self._loads[phase] += 1
        self._claims[agent] = self._claims.get(agent, 0) + 1
        handles.on_close(lambda: self._release(agent))
        return self._phases[agent]

    def _release(self, agent: tuple[str, int]) -> None:
        self._claims[agent] -= 1
        if not self._claims[agent]:
            del self._claims[agent]
            self._loads[self._phases.pop(agent)] -= 1
