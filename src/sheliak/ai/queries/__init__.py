"""Environment queries: where is a good place to stand?

A `Query` generates points, filters them, sums weighted scores, and picks the best, or one at random
among the near best. It is immutable and shared. All that it knows of the world is in the
`Situation` that it is run on, so it needs no scene; `RunQuery` makes one for an agent of a tree.
Units are metres and degrees.
"""

from .criteria import Angle, Criterion, Distance, Height, Hidden, PathLength, Reachable, Visible
from .generators import GridPoints, NavMeshPoints, PointGenerator, RingPoints
from .query import Query, QueryResult
from .situation import Place, Situation
from .task import RunQuery

__all__ = [
    "Angle",
    "Criterion",
    "Distance",
    "GridPoints",
    "Height",
    "Hidden",
    "NavMeshPoints",
    "PathLength",
    "Place",
    "PointGenerator",
    "Query",
    "QueryResult",
    "Reachable",
    "RingPoints",
    "RunQuery",
    "Situation",
    "Visible",
]
