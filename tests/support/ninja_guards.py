"""One guard on a flat yard, and ninjas to show it."""

from pathlib import Path

from sheliak.ai import Brain, Perception, Senses
from sheliak.gameplay import PawnExtension
from sheliak.games.ninja.rules.guards import Guard
from sheliak.lab import Scenario
from sheliak.physics import Movement

FEATURE = Path(__file__).parents[1] / "games/ninja/features/guardhouse"
AWAY = (0, -28, 0)


class Drill(Scenario):
    """The guard starts at the origin, facing +Y, and by default stands quite still."""

    def __init__(self, *overrides):
        super().__init__("drill", content=FEATURE, overrides=overrides, players=["Ada", "Bob"])
        self.ada, self.bob = self.players
        self.perception = Perception.of(self.scene)

    def cleared(self):
        """Start a new round, which is far quicker than a new match."""
        for player in self.players:
            self.stop(player)
        self.game.reset()
        self.forget()
        return self

    def post(self, kind="soldier", position=(0, 0, 0), yaw=0.0, **settings):
        self.pawn = self.game.spawn_pawn(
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
        self.run(0.2)
        return self

    @property
    def states(self):
        return [sent.state for sent in self.events("AI.State", actor=self.pawn)]

    @property
    def speed(self):
        return self.pawn.get(Movement).speed

    def until(self, state, seconds=0.25):
        return self.wait_until(lambda: self.states[-1:] == [state], within=seconds)

    def put(self, position, player=None):
        self.place(player or self.ada, position)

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
