"""Capture the flag."""

from sheliak import Actor, Player, Scoring, Script, Vec3, Zone, replicated


class Flag(Script):
    """An enemy's touch takes it, and a friend's returns it or scores."""

    return_after: float = 15.0
    on_back: tuple[float, float, float] = (-0.12, -0.25, 0.6)

    state: str = replicated("home")  # or "taken", or "dropped"
    carrier_id: int | None = replicated(None)
    return_tick: int = replicated(0)

    def on_start(self) -> None:
        self.home = self.actor.position
        self.every(0.1, self.watch)

    def on_reset(self) -> None:
        self.state, self.carrier_id = "home", None
        self.game.move(self.actor, self.home)

    @property
    def other(self) -> "Flag":
        return next(flag for flag in self.game.find(Flag) if flag is not self)

    def watch(self) -> None:
        clock = self.scene.clock
        if not self.game.phases.is_active("Game.Playing"):
            return
        if self.state == "taken" and self.game.carrier_of(self.actor) is None:
            self.state, self.carrier_id = "dropped", None
            self.return_tick = clock.tick_at(clock.now + self.return_after)
            self.tell("Dropped")
        elif self.state == "dropped" and clock.tick >= self.return_tick:
            self.go_home("Returned")
        for pawn in self.game.living():
            if self.actor.get(Zone).holds(pawn):
                self.touch(pawn)

    def touch(self, pawn: Actor) -> None:
        if pawn.team != self.actor.team:
            if self.state != "taken":
                self.state, self.carrier_id = "taken", pawn.id
                self.game.attach(self.actor, pawn, self.on_back)
                self.tell("Taken")
        elif self.state == "dropped":
            self.go_home("Returned")
        elif self.state == "home" and self.other.carrier_id == pawn.id:
            self.other.go_home("Captured")
            self.game.find(Scoring)[0].add_score(pawn.team)
            self.game.state.announce(f"{self.game.player_of(pawn).nickname} scores")

    def go_home(self, why: str) -> None:
        self.tell(why)
        self.on_reset()

    def tell(self, what: str) -> None:
        self.game.send(f"Flag.{what}", team=self.actor.team)
        self.game.cue(f"Cue.Flag.{what}", self.actor.position)


class Captain(Script):
    """One of each team guards its flag, and the rest fetch the other, or escort its carrier."""

    think_every: float = 1.0
    guard_range: float = 4.0

    def on_start(self) -> None:
        self.every(self.think_every, self.plan)

    def plan(self) -> None:
        for ours in self.game.find(Flag):
            team = [p for p in self.game.players.values() if p.team == ours.actor.team]
            for player in team:
                guards = len(team) > 1 and player is team[-1]
                self.game.set_goal(player, self.goal(player, ours, guards))

    def goal(self, player: Player, ours: Flag, guards: bool):
        theirs = ours.other
        if theirs.state == "taken" and theirs.carrier_id == player.pawn_id:
            return ours.home
        if ours.state != "home" and (guards or theirs.state == "taken"):
            return ours.actor
        if not guards and theirs.state != "taken":
            return theirs.actor
        ward = ours.home if guards else theirs.actor.position
        draw, far = self.scene.random["guards"].uniform, self.guard_range
        return ward + Vec3(draw(-far, far), draw(-far, far), 0)
