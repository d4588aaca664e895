"""One guard on a flat yard, and ninjas to show it."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from sheliak import Match
from sheliak.ai import Brain, Perception, Senses
from sheliak.gameplay import PawnExtension
from sheliak.games.ninja.rules.guards import Guard
from sheliak.match import open_catalog
from sheliak.physics import Movement

FEATURE = Path(__file__).parents[1] / "games/ninja/features/guardhouse"
AWAY = (0, -28, 0)


@cache
def catalog(*overrides):
    return open_catalog(FEATURE, overrides)


class Drill:
    """The guard starts at the origin, facing +Y, and by default stands quite still."""

    def __init__(self, *overrides):
        self.match = Match("drill", catalog=catalog(*overrides), players=["Ada", "Bob"])
        self.ada, self.bob = self.match.players
        self.perception = Perception.of(self.match.scene)
        self.messages = defaultdict(list)
        self.match.listen("", lambda message: self.messages[message.event].append(message))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.match.close()

    def cleared(self):
        """Start a new round, which is far quicker than a new match."""
        self.match.game.reset()
        self.messages.clear()
        return self

    def post(self, kind="soldier", position=(0, 0, 0), yaw=0.0, **settings):
        self.pawn = self.match.game.spawn_pawn(
            f"ninja:pawns/{kind}",
            position,
            yaw,
            team=2,
            components={Guard: {"pause": 600, **settings}},
        )
        self.guard = self.pawn.get(Guard)
        self.controller = self.pawn.get(PawnExtension).controller.actor
        self.board = self.controller.get(Brain).blackboard
        self.senses = self.controller.get(Senses)
        self.until("Roam")
        self.match.run(0.2)
        return self

    def heard(self, channel):
        return self.messages[channel]

    @property
    def states(self):
        return [sent.state for sent in self.heard("AI.State") if sent.actor == self.pawn.id]

    @property
    def speed(self):
        return self.pawn.get(Movement).speed

    def wait(self, done, seconds):
        """Step until `done()`, and give the time that took."""
        began = self.match.time
        while not done():
            assert self.match.time - began < seconds, f"still waiting, after {self.states}"
            self.match.step()
        return self.match.time - began

    def until(self, state, seconds=0.25):
        return self.wait(lambda: self.states[-1:] == [state], seconds)

    def put(self, position, player=None):
        (player or self.ada).pawn.get(Movement).teleport(position)

    def show(self, distance=9.0, player=None):
        self.put(self.pawn.position + self.pawn.forward * distance, player)

    def hide(self, player=None):
        self.put(AWAY, player)

    def noise(self, position):
        self.perception.report_noise(self.bob.pawn, position)

    def smoke(self):
        return self.perception.block_sight(self.pawn.position, 4.0)

    def bring_to(self, state):
        """By the shortest way from Roam. Gives the smoke, if that takes any."""
        smoke = self.smoke() if state == "SmokeBombed" else None
        if state == "Heard":
            self.noise((0, 8, 0))
        elif state in ("Spotted", "Search", "Alerted"):
            self.show()
            self.until("Spotted")
            if state == "Search":
                self.hide()
        self.until(state, 2.1)
        return smoke
