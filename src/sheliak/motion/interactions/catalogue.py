"""The databases and availabilities that a scene has met, as arrays for the kernels."""

from collections.abc import Sequence
from struct import Struct

import numpy as np

from ...core import tag_matches
from .availability import Availability
from .database import InteractionDatabase
from .layout import OFFER_WIDTH

_OFFER = Struct(f"{OFFER_WIDTH}d")
_Tags = tuple[Sequence[str], Sequence[str]]


class Catalogue:
    """Every database lies in one array, so that one call searches them all."""

    def __init__(self) -> None:
        self.databases: list[InteractionDatabase] = []
        self.numbers = np.zeros(0)
        self.table = np.zeros((0, 8), np.int64)
        self.agreeable = np.zeros((0, 0), np.bool_)
        """Whether two kinds of availability offer what each other requires."""
        self._kinds: dict[_Tags, int] = {}

    def offers(self, availabilities: Sequence[Availability]) -> bytes:
        return b"".join(
            [
                _OFFER.pack(
                    self._number_of(one.database),
                    one.role_mask,
                    self._kind_of((one.offers, one.requires)),
                    one.radius,
                    one.database.max_height,
                )
                for one in availabilities
            ]
        )

    def _number_of(self, database: InteractionDatabase) -> int:
        if database not in self.databases:
            scale, rows, boxes, leaves = database.index
            blocks = (np.array([database.cost_limit, database.cost_bias]), scale, rows, boxes)
            starts = np.cumsum([len(self.numbers), *(block.size for block in blocks[:-1])])
            line = (len(database.roles), len(scale), len(rows), leaves, *starts)
            self.table = np.vstack((self.table, line))
            self.numbers = np.concatenate((self.numbers, *(block.ravel() for block in blocks)))
            self.databases.append(database)
        return self.databases.index(database)

    def _kind_of(self, tags: _Tags) -> int:
        kind = self._kinds.get(tags)
        if kind is None:
            kind = self._kinds[tags] = len(self._kinds)
            self.agreeable = np.pad(self.agreeable, (0, 1))
            self.agreeable[kind] = self.agreeable[:, kind] = [
                _satisfies(tags, other) and _satisfies(other, tags) for other in self._kinds
            ]
        return kind


def _satisfies(giver: _Tags, taker: _Tags) -> bool:
    return all(any(tag_matches(held, wanted) for held in giver[0]) for wanted in taker[1])
