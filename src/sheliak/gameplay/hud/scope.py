"""What bindings read: the model, and the list row that they are in."""

from typing import Any, Protocol


class Model(Protocol):
    """Anything that gives a value for a dotted path, or None. A flat dict will do."""

    def get(self, path: str, /) -> Any: ...


class LiveRow:
    """A row that works out a dotted path when it is asked, instead of holding every value."""

    def get(self, path: str, /) -> Any:
        raise NotImplementedError


class Readings(dict[str, Any]):
    """Asks the model for each path once, until cleared."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __missing__(self, path: str) -> Any:
        value = self[path] = self.model.get(path)
        return value


class Scope:
    """`item` is the nearest list's row, and `outer` the row of the list around that one."""

    __slots__ = ("item", "outer", "readings")

    def __init__(self, model: Model, item: Any = None, outer: "Scope | None" = None) -> None:
        self.readings: Readings = Readings(model) if outer is None else outer.readings
        self.item = item
        self.outer = outer

    def row(self, item: Any = None) -> "Scope":
        return Scope(self.readings.model, item, self)

    def refresh(self) -> None:
        """Forget what was read, so that bindings see the model's present values."""
        self.readings.clear()
