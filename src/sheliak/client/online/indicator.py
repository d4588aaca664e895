"""What every game shows of its connection, and of who comes and goes."""

from collections import deque
from typing import Any

from sheliak.match import Replica

from .visit import Visit

_READING_SECONDS = 0.5
_STALLED_SECONDS = 1.0
_NOTICE_SECONDS = 5.0
_MOST_NOTICES = 5
_GRADES = ((3, 0.1, 0.02), (2, 0.2, 0.08))
"""Bars, and the most latency and loss that earn them."""


class Indicator:
    """It keeps the HUD's paths under `connection.` in `values`."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values
        self._time = self._read_at = 0.0
        self._notices: deque[tuple[float, str]] = deque(maxlen=_MOST_NOTICES)
        self._humans: dict[int, str] | None = None
        self.begin(None)

    def begin(self, visit: Visit | None) -> None:
        """For each match that the window shows."""
        self._humans, self._read_at = None, self._time
        self._notices.clear()
        line = "" if visit is None else visit.join_line
        public = bool(visit and visit.host and visit.host.public)
        self._show(online=visit is not None, join_line=line, public=public, notices=[])
        self._show(latency=0, loss=0, bars=3, stalled=0, between=False)
        if line:
            self.say("You are the host. The menu has the join line.")

    def say(self, text: str) -> None:
        self._notices.append((self._time + _NOTICE_SECONDS, text))

    def update(self, dt: float, visit: Visit) -> None:
        link = visit.connection
        if link is None or link.replica is None:
            return
        self._time += dt
        if self._time >= self._read_at:
            self._read_at = self._time + _READING_SECONDS
            latency, loss = link.latency, link.loss
            bars = next((n for n, most, lost in _GRADES if latency <= most and loss <= lost), 1)
            self._show(latency=round(latency * 1000), loss=round(loss * 100), bars=bars)
            self._follow_players(link.replica)
        while self._notices and self._notices[0][0] < self._time:
            self._notices.popleft()
        silence = int(link.silence) if link.silence >= _STALLED_SECONDS else 0
        over = link.replica.game.state.finished
        self._show(stalled=0 if over else silence, between=over)
        self._show(notices=[{"text": text} for _, text in self._notices])

    def _follow_players(self, replica: Replica) -> None:
        players = replica.game.players
        humans = {key: player.nickname for key, player in players.items() if not player.bot}
        before, self._humans = self._humans, humans
        if before is None:
            return
        for key, name in before.items():
            if humans.get(key) != name:
                self.say(f"{name} left")
        for key, name in humans.items():
            if before.get(key) != name:
                self.say(f"{name} joined")

    def _show(self, **shown: object) -> None:
        self._values.update({f"connection.{name}": value for name, value in shown.items()})
