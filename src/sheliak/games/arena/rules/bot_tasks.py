"""The nodes that a bot's tree is written from."""

from typing import Annotated, Literal

from pydantic import Field

from sheliak.ai import Agent, KeyOf, Service, TreeTask
from sheliak.core import Tag, first_of
from sheliak.gameplay import PawnExtension

from .blasts import Blasts
from .bot_queries import reach_of
from .grid import cross, steps_between
from .outlook import Charge, Outlook
from .pilot import GridPilot
from .placing import PlaceBomb


class WatchBoard(Service):
    """Notes whether the bot's own cell is going to burn."""

    danger: Annotated[str, KeyOf("bool")]

    def run(self, agent: Agent) -> None:
        pilot = agent.actor.get(GridPilot)
        agent.blackboard[self.danger] = pilot.outlook.is_threatened(pilot.cell)


class Walk(TreeTask):
    """Sets out for a key's cell. It ends after a step; the bot walks on as it thinks again."""

    goal: Annotated[str, KeyOf("vector")]
    daring: bool = False
    """May cross cells that are going to burn."""
    patience: Annotated[float, Field(gt=0, le=60)] = 0.3

    async def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(GridPilot)
        goal = pilot.outlook.board.grid.cell_at(agent.blackboard[self.goal])
        if not pilot.head_for(goal, daring=self.daring):
            return False
        await first_of(pilot.stepped.wait(), agent.wait(self.patience))
        return True


class DropBomb(TreeTask):
    """Places a bomb here, if that serves its purpose and leaves the bot a way out."""

    input: Tag
    purpose: Literal["dig", "attack"]
    at: Annotated[str, KeyOf("vector")] | None = None
    """Only in this key's cell."""
    margin: Annotated[float, Field(ge=0, le=60)] = 0.4
    """The time to spare on the way out."""
    boldness: Annotated[float, Field(ge=0, le=100)] = 3.0
    """Times `agility`, the chance that it bombs a rival who could still get away."""

    def run(self, agent: Agent) -> bool:
        pilot = agent.actor.get(GridPilot)
        outlook, cell, reach = pilot.outlook, pilot.cell, reach_of(pilot)
        if self.at is not None and outlook.board.grid.cell_at(agent.blackboard[self.at]) != cell:
            return False
        system = pilot.body.get(PawnExtension).abilities
        grant = None if system is None else system.find_grant(PlaceBomb)
        if grant is None or not grant.check():
            return False
        due = outlook.now + agent.actor.scene.get(Blasts).fuse
        after = outlook.supposing(cell, Charge(due, reach))
        if self.purpose == "attack" and not self._threatens(agent, pilot, after, reach):
            return False
        # A rival could shut any of these with a bomb before the bot is through.
        grid, rivals = outlook.board.grid, pilot.rivals if pilot.alert else []
        held = [grid.cell_at(rival.position) for rival in rivals]
        shunned = {near for at in held for near in (at, *grid.neighbours.get(at, ()))}
        if (refuge := after.refuge(pilot.body, self.margin, shunned)) is None:
            return False
        pilot.tap(self.input)
        return bool(pilot.head_for(refuge, daring=True))

    def _threatens(self, agent: Agent, pilot: GridPilot, after: Outlook, reach: int) -> bool:
        board, cell = after.board, pilot.cell
        blast = cross(cell, reach, board.floor, board.obstacles)
        for rival in pilot.rivals:
            there = board.grid.cell_at(rival.position)
            if steps_between(cell, there) > reach + 1 or not after.is_threatened(there):
                continue
            if pilot.alert and after.refuge(rival, self.margin) is None:
                return True
            if there in blast and agent.random.random() < pilot.skill.agility * self.boldness:
                return True
        return False
