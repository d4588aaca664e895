"""Named sections of a save, through which other packages keep their own state in it."""

from typing import Any, Protocol

from ..core import Handle, SheliakError


class Saveable(Protocol):
    def save(self) -> Any:
        """The state, as JSON data."""

    def restore(self, data: Any, /) -> object: ...


class Sections:
    __slots__ = ("_attached", "unclaimed")

    def __init__(self) -> None:
        self._attached: dict[str, Saveable] = {}
        self.unclaimed: dict[str, Any] = {}
        """Loaded data that nothing has attached to yet. Saving again keeps it."""

    def attach(self, name: str, part: Saveable) -> Handle:
        if name in self._attached:
            raise SheliakError(f"a section named {name!r} is attached already")
        if name in self.unclaimed:
            part.restore(self.unclaimed[name])
            del self.unclaimed[name]
        self._attached[name] = part
        return Handle(lambda: self._attached.pop(name, None))

    def save(self) -> dict[str, Any]:
        return self.unclaimed | {name: part.save() for name, part in self._attached.items()}

    def clear(self) -> None:
        self._attached.clear()
