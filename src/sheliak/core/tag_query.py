"""Nested tests on a set of tags."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Discriminator
from pydantic import Tag as Branch

from .tags import Tag, TagCounter

# Without the discriminator, one wrong tag would be reported once per branch of the union.
_Term = Annotated[
    Annotated[Tag, Branch("<tag>")] | Annotated["TagQuery", Branch("<query>")],
    Discriminator(lambda term: "<tag>" if isinstance(term, str) else "<query>"),
]


class TagQuery(BaseModel):
    """True when every list that is given holds. A term is a tag or another query.

    An empty `any` is false; an empty `all` or `none` is true.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    any: tuple[_Term, ...] | None = None
    all: tuple[_Term, ...] = ()
    none: tuple[_Term, ...] = ()
    exact: bool = False
    """Ignore parents: holding `A.B` does not satisfy `A`."""

    def matches(self, tags: TagCounter | Iterable[str]) -> bool:
        held = tags if isinstance(tags, TagCounter) else TagCounter(tags)

        def holds(term: Any) -> bool:
            return held.has(term, exact=self.exact) if type(term) is str else term.matches(held)

        return (
            (self.any is None or any(map(holds, self.any)))
            and all(map(holds, self.all))
            and not any(map(holds, self.none))
        )

    def mentioned(self) -> tuple[str, ...]:
        """Every tag in the query, at any depth."""
        terms = (*(self.any or ()), *self.all, *self.none)
        return tuple(
            tag
            for term in terms
            for tag in ((term,) if isinstance(term, str) else term.mentioned())
        )
