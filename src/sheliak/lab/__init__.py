"""Tools for studying games: scenario tests."""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .event_log import ScenarioFailure
    from .scenario import Scenario

__all__ = ["Scenario", "ScenarioFailure"]

__getattr__ = lazy_exports(__name__, {"Scenario": ".scenario", "ScenarioFailure": ".event_log"})
