"""What field validators may ask of the loader. It reaches them as pydantic's context."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Protocol, TypeVar

_T = TypeVar("_T")


class DeclaredTags(Protocol):
    def resolve(self, name: str) -> str: ...


class Context(ABC):
    """Methods raise `ValueError` with the cause. With no context, only Python's forms validate."""

    implied_type: str = ""
    """Set by `Of`, for the field being validated."""
    bundle: Any = None
    """Set by a `Bundle`, for the field being validated."""

    tags: DeclaredTags | None = None
    """None if any tag will do."""

    @abstractmethod
    def definition(self, cls: type[Any], value: Any) -> Any:
        """The definition that an id or a table stands for."""

    @abstractmethod
    def deferred(self, cls: type[Any] | None, text: str) -> str:
        """The full form of an id, whose asset is not loaded now."""

    @abstractmethod
    def find_class(self, name: str, base: type[_T]) -> type[_T]: ...

    @abstractmethod
    def file(self, text: str) -> Path: ...

    @abstractmethod
    def feature_name(self, text: str) -> str: ...
