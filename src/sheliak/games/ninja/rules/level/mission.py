"""A mission: goals to meet in order, with only so many tries."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field

from sheliak.abilities import Activation, Step
from sheliak.content import Of, Ref
from sheliak.core import (
    Actor,
    Component,
    Cue,
    HandleGroup,
    Message,
    SheliakError,
    Signal,
    replicated,
)
from sheliak.gameplay import (
    Game,
    Health,
    Model,
    Player,
    PlayerRequest,
    Scoring,
    Usable,
    Waypoint,
    Zone,
    on_request,
)

from .goals import Checkpoint, Goal

NINJAS, ENEMIES = 1, 2
DURING = "Game.Playing"
_DOWNED = "Status.Downed"
_Text = Annotated[str, Field(max_length=80)]
_Seconds = Annotated[float, Field(ge=0, le=600)]


class MissionStatus(Component):
    """What every viewer knows of the mission. It is on the game state."""

    objective: str = replicated("")
    objective_id: int | None = replicated(None)
    objectives: tuple[str, ...] = replicated(())
    done: int = replicated(0)
    tries: int = replicated(0)
    """How many more times the band may come back."""
    checkpoint: str = replicated("")
    checkpoint_tick: int = replicated(0)


class Onward(PlayerRequest):
    """Go to the next level now, without waiting for the result screen to end."""


class Mission(Scoring):
    """The ninjas win by meeting every goal. They lose when all are down, with no tries left."""

    tries: Annotated[int, Field(ge=0, le=1000)] = 3
    retry_after: _Seconds = 2.5
    banner_seconds: _Seconds = 3.0
    boss: Annotated[Ref[Any] | None, Of("pawns")] = None
    """Each pawn of this template, or of a child, is a last goal."""
    boss_text: _Text = "Defeat the boss"
    won_text: _Text = "Mission complete"
    lost_text: _Text = "Mission failed"
    next_level: Annotated[Ref[Any] | None, Of("experiences")] = None
    """Where winning leads, with the same ninjas, rested. The last level names itself or none."""

    def on_attach(self) -> None:
        self.goals: list[Goal] = []
        self.checkpoint: Checkpoint | None = None
        self.changed: Signal[Goal | None] = Signal()
        """Emits the goal that has become the current one."""
        self._beaten_at: float | None = None
        self._watching = self.handles.add(HandleGroup())
        self.handles.add(self.scene.get(Game).when_loaded(self._survey))
        super().on_attach()
        self.listen("Death.Started", self._on_defeat)
        self.handles.add(self.game.joined.connect(self._on_join))

    @property
    def status(self) -> MissionStatus:
        return self.actor.get(MissionStatus)

    @property
    def current(self) -> Goal | None:
        return next((goal for goal in self.goals if not goal.done), None)

    def on_reset(self) -> None:
        super().on_reset()
        self._survey()

    def lead_on(self) -> bool:
        """Travel to the next level, if this one is won and there is one."""
        game, level = self.game, self.next_level
        if game.state.winner != NINJAS or level is None or level.id == game.experience.id:
            return False
        game.travel(level.id, carry=["fields"])
        return True

    @on_request
    def hurry_on(self, request: Onward, player: Player) -> None:
        self.lead_on()

    def _survey(self) -> None:
        """Find the map's goals and checkpoints, and start from the first."""
        self._watching.close()
        watching = self._watching = self.handles.add(HandleGroup())
        self.goals, self.checkpoint, self._beaten_at = [], None, None
        for actor in tuple(self.scene.actors.values()):
            if actor.destroyed:
                continue
            if self.boss is not None and self.boss.id in actor.templates and not actor.find(Goal):
                actor.add(Goal(order=1000, text=self.boss_text))
            if goal := actor.find(Goal):
                goal.done = False
                self.goals.append(goal)
                if usable := actor.find(Usable):
                    watching.add(usable.used.connect(partial(self._on_used, goal)))
            if checkpoint := actor.find(Checkpoint):
                watching.add(actor.get(Zone).entered.connect(partial(self._visit, checkpoint)))
                if model := actor.find(Model):
                    model.shown_prop = ""
        if not self.goals:
            raise SheliakError(
                f"{self.game.experience.map.id} has no goals: place an actor with a Goal in it, "
                "or the pawn that the Mission names as its boss"
            )
        self.goals.sort(key=lambda goal: goal.order)
        self.status.tries, self.status.checkpoint = self.tries, ""
        self.status.objectives = tuple(goal.text for goal in self.goals)
        self._show_goal()

    def announce(self, banner: str, detail: str = "") -> None:
        """Show a banner for a moment."""
        state = self.game.state
        state.announce(banner, detail)

        def clear() -> None:
            if (state.banner, state.detail) == (banner, detail) and not state.decided:
                state.announce("")

        self.handles.add(self.scene.clock.call_later(self.banner_seconds, clear))

    def tick(self, dt: float) -> None:
        game = self.game
        if game.state.decided or DURING not in game.state.phases or not game.players:
            return
        standing = [player.pawn for player in game.players.values() if _stands(player)]
        goal, now = self.current, self.scene.clock.now
        if standing:
            self._beaten_at = None
            zone = goal.actor.find(Zone) if goal and goal.kind == "reach" else None
            if goal and zone and any(pawn in zone.occupants for pawn in standing):
                self._meet(goal)
        elif self._beaten_at is None:
            self._beaten_at = now
            self.announce("Caught!")
        elif now >= self._beaten_at + self.retry_after:
            self._retry()

    def _on_used(self, goal: Goal, _user: Actor) -> None:
        self._meet(goal)

    def _on_defeat(self, death: Message) -> None:
        for goal in self.goals:
            if goal.actor.id == death.actor:
                self._meet(goal)

    def _meet(self, goal: Goal) -> None:
        state = self.game.state
        if goal.done or state.decided:
            return
        goal.done = True
        self.scene.messages.send("Mission.Goal", text=goal.text, actor=goal.actor.id)
        self.add_score(NINJAS)
        self._show_goal()
        if (following := self.current) is None:
            state.decide(NINJAS)
        else:
            self.announce(goal.news or "Done", following.text)
            self.scene.cues.send(Cue("Cue.Mission.Goal", position=goal.position))

    def _show_goal(self) -> None:
        current, status = self.current, self.status
        status.objective = "" if current is None else current.text
        status.objective_id = None if current is None else current.actor.id
        status.done = sum(goal.done for goal in self.goals)
        for goal in self.goals:
            if waypoint := goal.actor.find(Waypoint):
                waypoint.status = "current" if goal is current else ""
            if usable := goal.actor.find(Usable):
                usable.enabled = goal is current
            elif goal.kind == "reach" and (model := goal.actor.find(Model)):
                model.visible = goal is current
        self.changed.emit(current)

    def _visit(self, checkpoint: Checkpoint, pawn: Actor) -> None:
        last, actor = self.checkpoint, checkpoint.actor
        if pawn.team != NINJAS or (last is not None and last.order >= checkpoint.order):
            return
        self.checkpoint = checkpoint
        self.status.checkpoint = checkpoint.title
        self.status.checkpoint_tick = self.scene.clock.tick
        if checkpoint.lit_prop is not None and (model := actor.find(Model)):
            model.shown_prop = checkpoint.lit_prop.id
        self.scene.messages.send("Mission.Checkpoint", name=checkpoint.title, actor=actor.id)
        self.scene.cues.send(Cue("Cue.Mission.Checkpoint", position=actor.position))

    def _retry(self) -> None:
        status, self._beaten_at = self.status, None
        self.add_score(ENEMIES)
        if not status.tries:
            self.game.state.decide(ENEMIES)
            return
        status.tries -= 1
        for player in tuple(self.game.players.values()):
            self._bring_back(player)
        self.scene.messages.send("Mission.Retry", tries=status.tries)
        self.scene.cues.send(Cue("Cue.Mission.Retry"))
        self.announce("Try again" if status.tries else "Last try", status.objective)

    def _on_join(self, player: Player) -> None:
        if self.checkpoint is not None:
            self._bring_back(player)

    def _bring_back(self, player: Player) -> None:
        band, checkpoint = list(self.game.players.values()), self.checkpoint
        start = None if checkpoint is None else checkpoint.start_for(band.index(player), len(band))
        self.game.respawn(player, opening=True, at=start)


class AnnounceMission(Step):
    """Shows the level's title and its first goal."""

    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        mission = game.state.actor.get(Mission)
        mission.announce(game.experience.title, mission.status.objective)


class AnnounceOutcome(Step):
    async def run(self, use: Activation) -> None:
        game = use.scene.get(Game)
        mission, won = game.state.actor.get(Mission), game.state.winner == NINJAS
        if won:
            game.state.announce("Victory", mission.won_text)
        else:
            game.state.announce("Defeat", mission.lost_text)
        for player in game.players.values():
            use.scene.cues.send(
                Cue("Cue.Match.Victory" if won else "Cue.Match.Defeat", actor=player.id)
            )


class LeadOn(Step):
    """Ends a won match by travelling to the next level."""

    async def run(self, use: Activation) -> None:
        if use.scene.get(Game).state.actor.get(Mission).lead_on():
            use.end()


def _stands(player: Player) -> bool:
    pawn = player.pawn
    return pawn is not None and pawn.get(Health).alive and _DOWNED not in player.abilities.tags
