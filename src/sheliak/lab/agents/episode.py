"""One match, stepped by agents."""

from collections.abc import Mapping
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from sheliak.core import Command, Message, SheliakError
from sheliak.gameplay.players import Player

from .blueprint import Blueprint
from .controls import ActionError, continued
from .rewards import Ledger
from .senses import Senses

Info = dict[str, Any]


class Outcome(NamedTuple):
    observations: dict[str, Any]
    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]
    infos: dict[str, Info]


class Episode:
    def __init__(self, blueprint: Blueprint, names: list[str], seed: int) -> None:
        self._blueprint, settings = blueprint, blueprint.settings
        self.match, players = blueprint.open(seed)
        try:
            blueprint.skip_opening(self.match, players)
        except BaseException:
            self.match.close()
            raise
        self.players: dict[str, Player] = dict(zip(names, players, strict=True))
        self.live = {name: index for index, name in enumerate(names)}
        self._senses = Senses(blueprint.layout, self.match.game, players)
        self._ledger = Ledger(self.match, settings.rewards, players)
        self._first_tick = self.match.tick
        self._ticks = max(round(settings.max_seconds * self.match.tick_rate), 1)
        self._messages: list[Message] = []
        self._anyone_left = False
        self.match.listen("Player.Left", self._note_leaving)
        if blueprint.options.reward is not None:
            self.match.listen("", self._messages.append)

    def close(self) -> None:
        self.live = {}
        self.match.close()

    @property
    def progress(self) -> float:
        return (self.match.tick - self._first_tick) / self._ticks

    def observe(self) -> dict[str, Any]:
        sensed, observation = self._senses.sense(), self._blueprint.observation
        return {name: observation(self.players[name], sensed[n]) for name, n in self.live.items()}

    def infos(self) -> dict[str, Info]:
        players = self.players
        return {
            name: {"kills": players[name].kills, "deaths": players[name].deaths}
            for name in self.live
        }

    def step(self, actions: Mapping[str, Any]) -> Outcome:
        match, game = self.match, self.match.game
        commands, state = self._commands(actions), game.state
        left = self._first_tick + self._ticks - match.tick
        for tick in range(min(self._blueprint.settings.frame_skip, left)):
            if tick == 1:
                commands = {player: continued(command) for player, command in commands.items()}
            if self._anyone_left:
                commands = {p: command for p, command in commands.items() if p.id in game.players}
            match.step(commands)
            if state.decided or state.finished:
                break

        live, over, timed_out = self.live, state.decided or state.finished, self.progress >= 1.0
        ended = {name: over or self.players[name].id not in game.players for name in live}
        cut = {name: timed_out and not ended[name] for name in live}
        outcome = Outcome(self.observe(), self._rewards(), ended, cut, self.infos())
        if timed_out or True in ended.values():
            for name, index in live.items():
                if ended[name] or cut[name]:
                    won = state.winner is not None and state.winner == self.players[name].team
                    outcome.infos[name] |= {"won": won, "earned": dict(self._ledger.totals[index])}
            self.live = {name: n for name, n in live.items() if not (ended[name] or cut[name])}
        return outcome

    def _note_leaving(self, _: Message) -> None:
        self._anyone_left = True

    def _commands(self, actions: Mapping[str, Any]) -> dict[Player, Command]:
        """All are checked before any is obeyed."""
        if not isinstance(actions, Mapping):
            raise ActionError(f"step takes a dict of actions by agent, not {actions!r:.80}")
        if actions.keys() != self.live.keys():
            if unknown := [name for name in actions if name not in self.players]:
                known = ", ".join(self.players)
                raise ActionError(f"there is no agent {unknown[0]!r}: they are {known}")
            if missing := [name for name in self.live if name not in actions]:
                raise ActionError(f"there is no action for {', '.join(missing)}")
        commands, command = {}, self._blueprint.command
        own_scheme = not self._blueprint.action_names
        for name in self.live:
            player = self.players[name]
            try:
                if own_scheme:
                    _check_fits(self._blueprint.actions.space, actions[name])
                commands[player] = command(player, actions[name])
            except ActionError as error:
                raise ActionError(f"{name}: {error}") from None
        return commands

    def _rewards(self) -> dict[str, float]:
        weighted, function = self._ledger.take(), self._blueprint.options.reward
        if function is None:
            return {name: weighted[index] for name, index in self.live.items()}
        messages, rewards = tuple(self._messages), {}
        self._messages.clear()
        for name, index in self.live.items():
            reward = function(self.players[name], messages, weighted[index])
            if not (isinstance(reward, int | float | np.number) and isfinite(reward)):
                raise SheliakError(f"`reward` must return a finite number, not {reward!r:.80}")
            rewards[name] = float(reward)
        return rewards


def _check_fits(space: Any, action: Any) -> None:
    """For a user's own actions. A Box's bounds are theirs to enforce, as is usual."""
    if isinstance(space, spaces.Box):
        try:
            numbers = np.asarray(action, np.float64)
        except (TypeError, ValueError):
            raise ActionError(f"an action holds numbers, not {action!r:.80}") from None
        if numbers.shape != space.shape:
            raise ActionError(f"an action has the shape {space.shape}; this has {numbers.shape}")
        if not np.isfinite(numbers).all():
            raise ActionError(f"an action may hold no NaN or infinity, as {action!r:.80} does")
    elif not space.contains(action):
        raise ActionError(f"the action {action!r:.80} is not in {space}")
