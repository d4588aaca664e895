"""An experience as a PettingZoo environment, in which all agents act at once."""

from collections.abc import Mapping
from copy import deepcopy
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from sheliak.core import SheliakError
from sheliak.gameplay.players import Player
from sheliak.match import Match

from .blueprint import Blueprint
from .episode import Episode, Info, Outcome
from .film import Film
from .options import RENDER_MODES, Options, Vector

VERSION = 0
"""Goes up when the meaning of actions or observations changes."""
_SEEDS = 2**31


def parallel_env(experience: str, **options: Any) -> "MatchEnv":
    """A PettingZoo environment. By default, an agent takes each of the experience's slots."""
    return MatchEnv(Options.of(experience, options))


class MatchEnv(ParallelEnv):  # type: ignore[misc]
    """Made by `parallel_env`. A copy or a pickle holds only its options, and awaits a reset."""

    def __init__(self, options: Options) -> None:
        self._options = options
        blueprint = self._blueprint = Blueprint(options)
        self._episode: Episode | None = None
        self._seeds = np.random.default_rng()
        self._film = Film(options) if options.render_mode else None
        self.render_mode = options.render_mode
        self.metadata = {
            "name": f"sheliak_{blueprint.experience_id.rpartition('/')[2]}_v{VERSION}",
            "render_modes": RENDER_MODES,
            "render_fps": blueprint.tick_rate / blueprint.settings.frame_skip,
            "is_parallelizable": True,
        }
        names = self.possible_agents = [f"agent_{n}" for n in range(len(blueprint.teams))]
        self.agents: list[str] = []
        # Each has its own, since a space keeps the seed of its samples.
        self.action_spaces = {name: deepcopy(blueprint.actions.space) for name in names}
        self.observation_spaces = {name: deepcopy(blueprint.observation_space) for name in names}
        self.state_space = blueprint.overview.space
        self.action_names = blueprint.action_names
        self.observation_names = blueprint.layout.names
        """Those of the sensed vector, even where `observations` makes something else of it."""
        self.state_names = blueprint.overview.names

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._options,)

    def __enter__(self) -> "MatchEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def match(self) -> Match:
        """That of this episode."""
        return self._current().match

    @property
    def players(self) -> Mapping[str, Player]:
        """Each agent's player in this episode."""
        return self._current().players

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Info]]:
        """Open the match of this seed. With none, the next that the last seed leads to."""
        if seed is None:
            seed = int(self._seeds.integers(_SEEDS))
        elif isinstance(seed, Integral) and seed >= 0:
            self._seeds = np.random.default_rng(seed := int(seed))
        else:
            raise SheliakError(f"a seed is a whole number, 0 or more, not {seed!r}")
        self._end_episode()
        episode = self._episode = Episode(self._blueprint, self.possible_agents, seed)
        self.agents = list(episode.live)
        if self._film is not None:
            self._film.follow(episode.match, episode.players[self.agents[0]])
        return episode.observe(), episode.infos()

    def step(self, actions: Mapping[str, Any]) -> Outcome:
        episode = self._current()
        if not episode.live:
            if actions:
                raise SheliakError("this episode is over: call reset() before the next step")
            return Outcome({}, {}, {}, {}, {})
        outcome = episode.step(actions)
        self.agents = list(episode.live)
        if self._film is not None:
            self._film.take()
        return outcome

    def state(self) -> Vector:
        episode = self._current()
        return self._blueprint.overview.state(episode.match.game, episode.progress)

    def render(self) -> NDArray[np.uint8] | None:
        """What the first agent's window would show, if `render_mode` is `rgb_array`."""
        self._current()
        return None if self._film is None else self._film.picture()

    def close(self) -> None:
        self._end_episode()
        if self._film is not None:
            self._film.close()

    def _current(self) -> Episode:
        if self._episode is None:
            raise SheliakError("this environment has no episode: call reset() first")
        return self._episode

    def _end_episode(self) -> None:
        episode, self._episode, self.agents = self._episode, None, []
        if episode is not None:
            episode.close()
