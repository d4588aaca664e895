"""Pays agents for a match's messages, by the weights in data."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import isfinite
from typing import Any

from sheliak.core import Message, SheliakError
from sheliak.gameplay.environment import Reward
from sheliak.gameplay.players import Player
from sheliak.match import Match


class Ledger:
    """It lasts as long as its match."""

    def __init__(
        self, match: Match, rewards: Mapping[str, Reward], players: Sequence[Player]
    ) -> None:
        self._actors, self._players = match.scene.actors, players
        self._owed = [0.0] * len(players)
        self.totals = [dict.fromkeys(rewards, 0.0) for _ in players]
        """What each player has had from each reward."""
        self._fault: str | None = None
        for name, reward in rewards.items():
            if reward.weight:
                match.listen(reward.event, partial(self._hear, name, reward))

    def take(self) -> list[float]:
        """What each player has earned since the last time."""
        if self._fault is not None:
            raise SheliakError(self._fault)
        owed, self._owed = self._owed, [0.0] * len(self._owed)
        return owed

    def _hear(self, name: str, reward: Reward, message: Message) -> None:
        # An error raised in a listener would only be logged, so it waits for `take`.
        fields = message.fields
        for key in (reward.who, reward.team, reward.enemy, reward.times, *reward.where):
            if key is not None and key not in fields:
                self._fault = (
                    f"the reward {name!r} reads the field {key!r}, but {message.event} has only "
                    f"{', '.join(fields) or 'its name'}"
                )
                return
        if any(fields[key] != value for key, value in reward.where.items()):
            return
        factor = 1.0 if reward.times is None else fields[reward.times]
        if not (isinstance(factor, int | float) and isfinite(factor)):
            self._fault = f"the reward {name!r} multiplies by {reward.times}, which is {factor!r}"
            return
        enemy = self._actors.get(fields[reward.enemy]) if reward.enemy else None
        for owner, team in self._subjects(reward, fields):
            if reward.enemy and (enemy is None or enemy.team == team):
                continue
            for index, player in enumerate(self._players):
                if reward.to == "rivals":
                    paid = player.team != team
                elif reward.to == "team" or reward.team:
                    paid = player.team == team
                else:
                    paid = not reward.who or player.id == owner
                if paid:
                    self._owed[index] += reward.weight * factor
                    self.totals[index][name] += reward.weight * factor

    def _subjects(self, reward: Reward, fields: dict[str, Any]) -> list[tuple[int | None, Any]]:
        """The player and the team of each whom the message names."""
        if reward.team:
            return [] if fields[reward.team] is None else [(None, fields[reward.team])]
        if not reward.who:
            return [(None, None)]
        named = fields[reward.who]
        # A player's id is that of an actor which it owns.
        actors = map(self._actors.get, named if isinstance(named, list | tuple) else (named,))
        return [(actor.owner, actor.team) for actor in actors if actor is not None]
