"""An experience as a Gymnasium environment: one agent among bots."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import gymnasium

from sheliak.content.ids import split_id
from sheliak.core import SheliakError
from sheliak.gameplay.players import Player
from sheliak.match import Match, open_catalog
from sheliak.match.catalog import Folder

from .options import RENDER_MODES, Vector
from .parallel import VERSION, MatchEnv, parallel_env

NAMESPACE = "sheliak"
_AGENT = "agent_0"
_FRONT_END = "front_end"


class SingleAgentEnv(gymnasium.Env[Any, Any]):  # type: ignore[misc]
    """It takes the options of `parallel_env`, with one `team` in place of `agents` and `teams`."""

    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 7.5}  # noqa: RUF012

    def __init__(self, experience: str, team: int | None = None, **options: Any) -> None:
        if "agents" in options or "teams" in options:
            raise SheliakError("a Gymnasium environment has one agent: for more, use parallel_env")
        teams = None if team is None else [team]
        self._adopt(parallel_env(experience, agents=1, teams=teams, **options))

    def __getstate__(self) -> dict[str, Any]:
        return {"inner": self._inner, "spec": self.spec}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        self._adopt(state["inner"])
        self.spec = state["spec"]

    @property
    def match(self) -> Match:
        return self._inner.match

    @property
    def player(self) -> Player:
        return self._inner.players[_AGENT]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**31))
        observations, infos = self._inner.reset(seed)
        return observations[_AGENT], infos[_AGENT]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observations, rewards, ended, cut, infos = self._inner.step({_AGENT: action})
        return observations[_AGENT], rewards[_AGENT], ended[_AGENT], cut[_AGENT], infos[_AGENT]

    def state(self) -> Vector:
        return self._inner.state()

    def render(self) -> Any:
        return self._inner.render()

    def close(self) -> None:
        self._inner.close()

    def _adopt(self, inner: Any) -> None:
        self._inner: MatchEnv = inner
        self.action_space = inner.action_space(_AGENT)
        self.observation_space = inner.observation_space(_AGENT)
        self.state_space, self.render_mode = inner.state_space, inner.render_mode
        self.action_names, self.observation_names = inner.action_names, inner.observation_names
        self.metadata = {**self.metadata, "render_fps": inner.metadata["render_fps"]}


def register_envs(content: Folder | Iterable[Folder] = ()) -> list[str]:
    """Give Gymnasium an id, such as `sheliak/CaptureTheFlag-v0`, for each experience found.

    Returns the ids. Where two features use one name, each id starts with its feature's.
    """
    folders = [content] if isinstance(content, str | Path) else list(content)  # type: ignore[arg-type]
    options = {"content": [str(Path(folder).absolute()) for folder in folders]} if folders else {}
    found = [split_id(asset) for asset in open_catalog(folders).ids("experiences")]
    names, ids = [name for _, _, name in found], []
    for feature, _, name in found:
        if name == _FRONT_END:
            continue
        words = name if names.count(name) == 1 else f"{feature}_{name}"
        title = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", words))
        ids.append(env_id := f"{NAMESPACE}/{title}-v{VERSION}")
        if env_id not in gymnasium.registry:
            experience = {"experience": f"{feature}:experiences/{name}"}
            gymnasium.register(env_id, f"{__name__}:SingleAgentEnv", kwargs=experience | options)
    return ids
