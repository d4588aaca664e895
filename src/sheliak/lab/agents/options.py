"""All that makes one environment differ from another. An environment pickles as this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray
from pydantic import ValidationError

from sheliak.content.faults import InvalidError
from sheliak.core import Command, Message, SheliakError, did_you_mean
from sheliak.gameplay.environment import Environment
from sheliak.gameplay.experience import MAX_PLAYERS
from sheliak.gameplay.players import Player

Vector = NDArray[np.float32]
RewardFunction = Callable[[Player, Sequence[Message], float], float]
"""Takes a player, the step's messages and what the weights came to."""

RENDER_MODES = ["rgb_array"]
SCHEMES = ("discrete", "continuous")
_LARGEST_PICTURE = 4096


class Actions(Protocol):
    @property
    def space(self) -> Space[Any]: ...

    def command(self, player: Player, action: Any) -> Command: ...


class Observations(Protocol):
    @property
    def space(self) -> Space[Any]: ...

    def observe(self, player: Player, sensed: Vector) -> Any: ...


@dataclass(frozen=True)
class Options:
    experience: str
    agents: int | None = None
    teams: Sequence[int] | None = None
    bots: int | None = None
    skill: str | Sequence[str] | None = None
    map: str | None = None
    content: Sequence[str] = ()
    overrides: Sequence[str] = ()
    actions: str | Actions = "discrete"
    observations: Observations | None = None
    reward: RewardFunction | None = None
    render_mode: str | None = None
    render_size: tuple[int, int] = (640, 360)
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Fields of the experience's `Environment` to replace."""

    @classmethod
    def of(cls, experience: str, given: Mapping[str, Any]) -> "Options":
        own = [one.name for one in fields(cls) if one.name not in ("experience", "changes")]
        data = [name for name in Environment.model_fields if name != "id"]
        for name in given:
            if name not in own and name not in data:
                hint = did_you_mean(name, own + data)
                raise SheliakError(f"an environment has no option {name!r}{hint}")
        values = {name: given[name] for name in own if name in given}
        folders = _listed("content", values.get("content"), "a folder", (str, PathLike))
        # A worker may start in another folder.
        values["content"] = tuple(str(Path(folder).absolute()) for folder in folders)
        values["overrides"] = _listed("overrides", values.get("overrides"), "a text", (str,))
        _listed("skill", values.get("skill"), "a skill's name", (str,))
        changes = {name: given[name] for name in data if name in given}
        return cls(experience, changes=changes, **values)

    def __post_init__(self) -> None:
        if not isinstance(self.experience, str):
            raise SheliakError(f"an experience is given by its name, not {self.experience!r:.80}")
        if not isinstance(self.map, str | None):
            raise SheliakError(f"map is a map's name, not {self.map!r:.80}")
        _check_count("agents", self.agents, 1, MAX_PLAYERS)
        _check_count("bots", self.bots, 0, MAX_PLAYERS)
        if (teams := self.teams) is not None:
            if not (isinstance(teams, list | tuple) and teams) or (
                self.agents not in (None, len(teams))
            ):
                raise SheliakError(f"teams must list a team for each agent, not {teams!r:.80}")
            for team in teams:
                _check_count("a team", team, 1, MAX_PLAYERS)
        if self.render_mode not in (None, *RENDER_MODES):
            raise SheliakError(f"render_mode is 'rgb_array' or None, not {self.render_mode!r}")
        if not (isinstance(self.render_size, list | tuple) and len(self.render_size) == 2):
            raise SheliakError(f"render_size is a width and a height, not {self.render_size!r}")
        for side in self.render_size:
            _check_count("a side of render_size", side, 16, _LARGEST_PICTURE)
        if self.actions not in SCHEMES and not _has(self.actions, "command"):
            raise SheliakError(
                "actions is 'discrete', 'continuous', or an object with a `space` and "
                f"`command(player, action)`, not {self.actions!r:.80}"
            )
        if self.observations is not None and not _has(self.observations, "observe"):
            raise SheliakError("observations needs a `space` and `observe(player, sensed)`")
        if self.reward is not None and not callable(self.reward):
            raise SheliakError(
                "reward is a function of (player, messages, weighted); for weights, use `rewards`"
            )

    def settings(self, usual: Environment) -> Environment:
        changes = dict(self.changes)
        if isinstance(rewards := changes.get("rewards"), Mapping):
            changes["rewards"] = _reweighted(usual, rewards)
        try:
            return Environment(**(dict(usual) | changes)) if changes else usual
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        except InvalidError as error:
            cause = str(error.faults[0])
        raise SheliakError(f"the environment's option {cause}")


def _reweighted(usual: Environment, given: Mapping[str, Any]) -> dict[str, Any]:
    """A number is a new weight for a reward of that name. A table is a whole reward."""
    rewards: dict[str, Any] = dict(usual.rewards)
    for name, value in given.items():
        if not isinstance(value, Real):
            rewards[name] = value
        elif name in rewards:
            rewards[name] = dict(rewards[name]) | {"weight": float(value)}
        else:
            raise SheliakError(f"there is no reward {name!r}: they are {', '.join(usual.rewards)}")
    return rewards


def _listed(name: str, given: Any, what: str, kinds: tuple[type, ...]) -> tuple[Any, ...]:
    """One value, several or None, as a tuple."""
    if given is None:
        return ()
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values = tuple(given) if several else (given,)
    if not all(isinstance(value, kinds) for value in values):
        raise SheliakError(f"{name} is {what} or a list of them, not {given!r:.80}")
    return values


def _has(part: object, method: str) -> bool:
    return isinstance(getattr(part, "space", None), Space) and hasattr(part, method)


def _check_count(name: str, value: Any, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
        raise SheliakError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
