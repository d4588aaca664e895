"""Events: tagged payloads that trigger abilities and wake waiting ones."""

from collections.abc import Mapping
from typing import Any


class Event(dict[str, Any]):
    """The payload, with the event's `tag`. Read a field as `event.amount` or `event["amount"]`."""

    __slots__ = ("tag",)

    def __init__(self, tag: str, payload: Mapping[str, Any]) -> None:
        super().__init__(payload)
        self.tag = tag

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"the event has no field {name!r}") from None

    def __repr__(self) -> str:
        return f"<{self.tag} {super().__repr__()}>"
