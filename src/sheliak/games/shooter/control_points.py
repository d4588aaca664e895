"""A point that teams take from each other by standing on it."""

from typing import Annotated

from pydantic import Field

from sheliak.core import Actor, Component, Cue, replicated
from sheliak.gameplay import Game, Waypoint, Zone
from sheliak.gameplay.bots import Objective

CAPTURED_CUE = "Cue.Control.Captured"
LOST_CUE = "Cue.Control.Lost"

_Seconds = Annotated[float, Field(gt=0, le=3600)]
# Sums of ticks are inexact: progress this near an end is at it.
_SLACK = 1e-9


class ControlReport(Component):
    """On a player state: what its HUD says of the point underfoot, and of the last to turn."""

    point: str = replicated("", owner_only=True)
    status: str = replicated("", owner_only=True)
    progress: float = replicated(0.0, owner_only=True)
    ours: bool = replicated(False, owner_only=True)
    """Whether the progress is that of the player's team."""
    news: str = replicated("", owner_only=True)
    """`captured`, `lost`, or `taken` by an enemy."""
    news_point: str = replicated("", owner_only=True)


class ControlPoint(Component):
    """Follows a `Zone` and a `Waypoint` on its actor, whose team is the point's holder.

    A lone team wears another's progress down to 0, where any holder loses the point, and then
    builds its own up to 1, where it holds it. The mode's rules call `advance`.
    """

    authority_only = True

    capture_seconds: _Seconds = 5.0
    neutralise_seconds: _Seconds = 3.0
    decay_seconds: _Seconds = 10.0
    """How long a whole bar takes to drift back once everyone has left."""
    helper_bonus: Annotated[float, Field(ge=0, le=100)] = 0.25
    """The share of speed that each pawn after the first adds."""
    alarm: Annotated[float, Field(ge=0, le=100)] = 2.0
    """How much more the holder's bots care while an enemy stands here."""

    def on_attach(self) -> None:
        self.progress = 0.0
        self.claimant: int | None = None
        """The team whose progress it is."""
        self.status = ""
        """`capturing`, `neutralising`, `contested`, or nothing."""
        self._game = self.scene.get(Game)
        self._zone, self._waypoint = self.actor.get(Zone), self.actor.get(Waypoint)
        self._objective = self.actor.find(Objective)
        self._first_holder = self.actor.team or None
        self._settled = False
        self.handles.add(self._zone.entered.connect(self._wake))
        self.handles.add(self._zone.left.connect(self._see_off))
        self.restore()

    def on_detach(self) -> None:
        for pawn in self._zone.occupants:
            self._see_off(pawn)

    @property
    def label(self) -> str:
        return self._waypoint.label

    @property
    def holder(self) -> int | None:
        return self.actor.team

    def restore(self) -> None:
        """Go back to how the map placed it."""
        self.actor.team = self.claimant = self._first_holder
        self.progress = 0.0 if self.holder is None else 1.0
        self.status, self._settled = "", False
        self._show()

    def advance(self, dt: float) -> None:
        if self._settled:
            return
        before = (self.progress, self.status)
        teams = [pawn.team for pawn in self._zone.occupants if pawn.team]
        if not teams:
            self.status = ""
            self._drift(dt / self.decay_seconds)
        elif teams.count(teams[0]) == len(teams):
            self._press(teams[0], dt * (1 + self.helper_bonus * (len(teams) - 1)))
        elif self.status != "contested":
            self.status = "contested"
            self.scene.messages.send("Control.Contested", point=self.label)
        self._settled = before == (self.progress, self.status)
        self._show()

    def _drift(self, share: float) -> None:
        if self.holder is not None:
            self.progress = min(1.0, self.progress + share)
        elif self.progress > share + _SLACK:
            self.progress -= share
        else:
            self.progress, self.claimant = 0.0, None

    def _press(self, team: int, effort: float) -> None:
        if self.claimant in (None, team):
            self.claimant, self.status = team, "capturing"
            self.progress += effort / self.capture_seconds
            if self.progress >= 1 - _SLACK:
                self.progress, self.status = 1.0, ""
                if self.holder is None:
                    self._capture(team)
            return
        self.status = "neutralising"
        self.progress -= effort / self.neutralise_seconds
        if self.progress <= _SLACK:
            self.progress, self.claimant = 0.0, team
            if self.holder is not None:
                self._neutralise(team, self.holder)

    def _capture(self, team: int) -> None:
        self.actor.team = team
        self._flash(CAPTURED_CUE)
        for player in self._game.players.values():
            ours = player.team == team
            self._tell(player.actor, "captured" if ours else "taken")
        self._announce("Control.Captured", team=team)

    def _neutralise(self, team: int, loser: int) -> None:
        self.actor.team = None
        self._flash(LOST_CUE)
        for player in self._game.players.values():
            if player.team == loser:
                self._tell(player.actor, "lost")
        self._announce("Control.Neutralised", team=team, loser=loser)

    def _flash(self, tag: str) -> None:
        x, y, z = self.actor.position
        self.scene.cues.send(Cue(tag, actor=self.actor.id, position=(x, y, z), normal=(0, 0, 1)))

    def _tell(self, player_state: Actor, news: str) -> None:
        if report := player_state.find(ControlReport):
            report.news, report.news_point = news, self.label
        tag = CAPTURED_CUE if news == "captured" else LOST_CUE
        self.scene.cues.send(Cue(tag, actor=player_state.id))

    def _announce(self, event: str, **fields: int) -> None:
        players = [pawn.owner for pawn in self._zone.occupants if pawn.owner is not None]
        self.scene.messages.send(event, point=self.label, **fields, players=players)

    def _show(self) -> None:
        waypoint, holder, progress = self._waypoint, self.holder, round(self.progress, 3)
        waypoint.status, waypoint.progress = self.status, progress
        waypoint.progress_team = self.claimant
        if self._objective is not None:
            threatened = holder is not None and self.status in ("neutralising", "contested")
            self._objective.urgency = {holder: self.alarm} if holder and threatened else {}
        for pawn in self._zone.occupants:
            if report := self._report_of(pawn):
                report.point, report.status, report.progress = self.label, self.status, progress
                report.ours = self.claimant == pawn.team

    def _wake(self, _pawn: Actor) -> None:
        self._settled = False

    def _see_off(self, pawn: Actor) -> None:
        self._settled = False
        if (report := self._report_of(pawn)) and report.point == self.label:
            report.point = ""

    def _report_of(self, pawn: Actor) -> ControlReport | None:
        player = self._game.players.get(pawn.owner or 0)
        return None if player is None else player.actor.find(ControlReport)
