"""The classes that data may name, and the class of each type folder."""

from collections.abc import Iterable
from inspect import isabstract
from typing import TypeVar

from sheliak.core import SheliakError, did_you_mean

from .definition import Definition
from .errors import quoted

_T = TypeVar("_T")


class ClassTable:
    """Classes may share a name: the field's own class narrows them down, then the latest wins."""

    def __init__(self) -> None:
        self.types: dict[str, type[Definition]] = {}
        self._named: dict[str, list[type]] = {}

    def copy(self) -> "ClassTable":
        table = ClassTable()
        table.types, table._named = dict(self.types), dict(self._named)
        return table

    def add(self, classes: Iterable[type], *, replace_defaults: bool) -> None:
        """With `replace_defaults`, a subclass that declares its type again takes the folder."""
        for cls in classes:
            name = cls.__name__.lower()
            if cls not in self._named.get(name, ()):
                self._named[name] = [cls, *self._named.get(name, ())]
            for base in reversed(cls.__mro__):
                if issubclass(base, Definition) and vars(base).get("asset_type"):
                    self._add_type(base, replace_defaults)

    def _add_type(self, cls: type[Definition], replace_defaults: bool) -> None:
        folder = cls.asset_type.lower()
        holder = self.types.setdefault(folder, cls)
        if issubclass(cls, holder):
            self.types[folder] = cls if replace_defaults else holder
        elif not issubclass(holder, _first_to_declare(cls)):
            names = f"{holder.__module__}.{holder.__name__} and {cls.__module__}.{cls.__name__}"
            raise SheliakError(f"{names} both claim the asset type {folder!r}")

    def known(self) -> list[type]:
        return [cls for named in self._named.values() for cls in named]

    def choices(self, base: type) -> list[str]:
        classes = self.known()
        return sorted({c.__name__ for c in classes if issubclass(c, base) and not isabstract(c)})

    def find(self, name: str, base: type[_T]) -> type[_T]:
        """Raises `LookupError` with the cause."""
        named = self._named.get(name.lower(), [])
        for cls in named:
            if issubclass(cls, base):
                return cls
        if name.lower() == base.__name__.lower():
            return base
        choices = self.choices(base)
        listing = f"; choose from {', '.join(choices[:12])}" if choices else ""
        hint = did_you_mean(name, choices) or listing
        if named:
            raise LookupError(f"{named[0].__name__} is not a kind of {base.__name__}{hint}")
        raise LookupError(f"no {base.__name__} class is named {quoted(name)}{hint}")


def _first_to_declare(cls: type[Definition]) -> type:
    return next(b for b in reversed(cls.__mro__) if vars(b).get("asset_type") == cls.asset_type)
