"""The classes of this package that data may name."""

from .agent_size import AgentSize
from .components import Navigator, NavObstacle

CLASSES = (AgentSize, NavObstacle, Navigator)
