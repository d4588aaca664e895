"""Tools for studying games: scenario tests, batches, and environments for learning agents."""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .agents.controller import policy_controller
    from .agents.controls import ActionError
    from .agents.parallel import MatchEnv, parallel_env
    from .agents.single import SingleAgentEnv, register_envs
    from .batches.running import BatchResult, run_batch
    from .batches.statistics import WinRate
    from .event_log import ScenarioFailure
    from .scenario import Scenario

__all__ = [
    "ActionError",
    "BatchResult",
    "MatchEnv",
    "Scenario",
    "ScenarioFailure",
    "SingleAgentEnv",
    "WinRate",
    "parallel_env",
    "policy_controller",
    "register_envs",
    "run_batch",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "ActionError": ".agents.controls",
        "BatchResult": ".batches.running",
        "MatchEnv": ".agents.parallel",
        "Scenario": ".scenario",
        "ScenarioFailure": ".event_log",
        "SingleAgentEnv": ".agents.single",
        "WinRate": ".batches.statistics",
        "parallel_env": ".agents.parallel",
        "policy_controller": ".agents.controller",
        "register_envs": ".agents.single",
        "run_batch": ".batches.running",
    },
)
