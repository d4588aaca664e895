"""Whatever is granted returns a handle that takes it back."""

from collections.abc import Callable
from typing import Protocol, Self, TypeVar


class Closable(Protocol):
    def close(self) -> None: ...


_C = TypeVar("_C", bound=Closable)


class Handle:
    """Runs its undo once. Dropping a handle does not close it."""

    __slots__ = ("_undo",)

    def __init__(self, undo: Callable[[], object] | None = None) -> None:
        self._undo = undo

    @property
    def closed(self) -> bool:
        return self._undo is None

    def close(self) -> None:
        undo, self._undo = self._undo, None
        if undo is not None:
            undo()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class HandleGroup:
    """Closes its members in reverse order, all of them even if one fails. It can be refilled."""

    __slots__ = ("_members", "_prune_at")

    def __init__(self) -> None:
        self._members: list[Closable] = []
        self._prune_at = 32

    def __len__(self) -> int:
        return sum(not getattr(member, "closed", False) for member in self._members)

    def add(self, member: _C) -> _C:
        members = self._members
        if len(members) >= self._prune_at:
            # A long-lived owner would otherwise keep every timer and task it ever started.
            members[:] = [kept for kept in members if not getattr(kept, "closed", False)]
            self._prune_at = 2 * len(members) + 32
        members.append(member)
        return member

    def on_close(self, undo: Callable[[], object]) -> Handle:
        return self.add(Handle(undo))

    def move(self) -> "HandleGroup":
        """Hand every member to a new group. In a `with` block, this keeps them only on success."""
        heir = HandleGroup()
        heir._members, self._members = self._members, []
        return heir

    def close(self) -> None:
        failure: Exception | None = None
        while self._members:
            try:
                self._members.pop().close()
            except Exception as error:
                failure = failure or error
        if failure is not None:
            raise failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
