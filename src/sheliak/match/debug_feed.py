"""The match's half of the debug view: it reports agents and the interaction search, when asked."""

from typing import Any

from sheliak.ai.senses import Perception, Stimulus
from sheliak.core import Handle, HandleGroup, Message, Scene, Task
from sheliak.gameplay.players import Player
from sheliak.motion import interactions

from .debug_agents import describe_agents

ASK, STOP = "Debug.Start", "Debug.Stop"
"""The names of requests."""
REPORT, AGENTS = "Debug.Islands", "Debug.Agents"
_REPORT_SECONDS = 0.1
_MOST_NOISES = 32


class DebugFeed:
    """Reports are messages, which frames carry and hashes leave out. Unasked, it does nothing."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._watchers: set[int | None] = set()
        self._reporting = HandleGroup()
        self._noises: list[Stimulus] = []
        self._listening: Handle = scene.messages.listen("Request", self._on_request)

    def close(self) -> None:
        self._listening.close()
        self._reporting.close()

    def watch(self, player: int | None, wanted: bool) -> None:
        """None is an onlooker, who has no commands to ask in."""
        (self._watchers.add if wanted else self._watchers.discard)(player)
        self._reporting.close()
        self._noises.clear()
        if self._watchers:
            if (perception := self._scene.find(Perception)) is not None:
                self._reporting.add(perception.noise.connect(lambda n: self._noises.append(n[1])))
            self._reporting.add(Task(self._report())).start()

    def _on_request(self, request: Message) -> None:
        if request.name in (ASK, STOP):
            self.watch(request.player, request.name == ASK)

    async def _report(self) -> None:
        scene = self._scene
        while True:
            await scene.clock.wait(_REPORT_SECONDS)
            self._report_agents()
            if (system := scene.find(interactions.Interactions)) is not None:
                scene.messages.send(
                    REPORT, islands=[_plain(scene, one) for one in system.inspect()]
                )

    def _report_agents(self) -> None:
        scene = self._scene
        players = (scene.actors.get(watcher or 0) for watcher in self._watchers)
        pawns = (actor.get(Player).pawn for actor in players if actor is not None)
        noises = [
            {"position": tuple(noise.position), "loudness": noise.strength}
            for noise in self._noises[-_MOST_NOISES:]
        ]
        self._noises.clear()
        agents = describe_agents(scene, [pawn.position for pawn in pawns if pawn is not None])
        scene.messages.send(AGENTS, agents=agents, noises=noises)


def _plain(scene: Scene, island: "interactions.IslandView") -> dict[str, Any]:
    """Each member has its cheapest candidate, or the one that it plays."""
    best: dict[int, dict[str, Any]] = {}
    for found in sorted(island.candidates, key=lambda found: not found.running):
        for actor in found.members:
            if actor not in best:
                best[actor] = {
                    "name": found.database.rpartition("/")[2],
                    "role": _role(scene, actor) if found.running else "",
                    "cost": found.cost,
                    "limit": found.limit,
                    "running": found.running,
                }
    members = [
        {"actor": actor, "trajectory": island.trajectories[actor], "best": best.get(actor)}
        for actor in island.members
    ]
    return {"members": members, "links": island.links}


def _role(scene: Scene, actor_id: int) -> str:
    actor = scene.actors.get(actor_id)
    participant = None if actor is None else actor.find(interactions.Participant)
    return "" if participant is None or participant.result is None else participant.result.role
