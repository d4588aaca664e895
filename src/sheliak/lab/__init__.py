"""Tools for studying games: scenario tests, and environments for learning agents."""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .agents.controller import policy_controller
    from .agents.controls import ActionError
    from .agents.parallel import MatchEnv, parallel_env
    from .agents.single import SingleAgentEnv, register_envs
    from .event_log import ScenarioFailure
    from .scenario import Scenario

__all__ = [
    "ActionError",
    "MatchEnv",
    "Scenario",
    "ScenarioFailure",
    "SingleAgentEnv",
    "parallel_env",
    "policy_controller",
    "register_envs",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "ActionError": ".agents.controls",
        "MatchEnv": ".agents.parallel",
        "Scenario": ".scenario",
        "ScenarioFailure": ".event_log",
        "SingleAgentEnv": ".agents.single",
        "parallel_env": ".agents.parallel",
        "policy_controller": ".agents.controller",
        "register_envs": ".agents.single",
    },
)
