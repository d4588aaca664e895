"""Quick ways to read an actor's replicated fields, which a server does for each on every tick."""

import logging
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec

from sheliak.abilities.snapshots import owner_stamp, shared_stamp
from sheliak.core import Actor, Component
from sheliak.gameplay.ability_host import Abilities

from ..frames import UNENCODABLE, encode
from .motion import HAS_GAIT, HAS_PITCH
from .rounding import GAIT, PITCH

log = logging.getLogger("sheliak.server")

decode = msgspec.msgpack.Decoder().decode
_Names = Mapping[str, Collection[str]]
_Getter = Callable[[Component], Any]


class Layout:
    """Which fields an actor with these components has."""

    def __init__(self, names: tuple[str, ...], kinds: tuple[type[Component], ...]) -> None:
        self.all = {n: k.replicated_fields for n, k in zip(names, kinds, strict=True)}
        self.all = {name: fields for name, fields in self.all.items() if fields}
        public = {n: [f for f in fields if not fields[f]] for n, fields in self.all.items()}
        public = {name: fields for name, fields in public.items() if fields}
        # Components with no private fields are listed too, which keeps them all in order.
        self.private = {n: [f for f in fields if fields[f]] for n, fields in self.all.items()}
        self.has_pitch = PITCH[1] in public.get(PITCH[0], ())
        self.has_gait = GAIT[1] in public.get(GAIT[0], ())
        self.besides: list[_Names] = []
        """The public fields apart from those that go as motion, for each choice of those."""
        for lanes in range((HAS_PITCH | HAS_GAIT) + 1):
            apart = (PITCH if lanes & HAS_PITCH else None, GAIT if lanes & HAS_GAIT else None)
            self.besides.append(
                {n: [f for f in fields if (n, f) not in apart] for n, fields in public.items()}
            )
        self.has_abilities = Abilities in kinds
        self.public_getters = [self._getters(names) for names in self.besides]
        self.private_getters = self._getters(self.private)
        order = [*self.private_getters, *[Abilities.name] * self.has_abilities]
        self.parts = [(list(self.private).index(name), name) for name in order]
        """The place and name of each component that has private fields, as they are read."""

    def _getters(self, names: _Names) -> dict[str, _Getter]:
        """Each gives the value of its one field, or a tuple for several."""
        return {
            name: attrgetter(*fields)
            for name, fields in names.items()
            if fields and not (self.has_abilities and name == Abilities.name)
        }


_layout_of = lru_cache(512)(Layout)


class Snapshots:
    """An ability system's two, encoded, and taken again only when their stamps change."""

    __slots__ = ("_owner_stamp", "_private", "_public", "_stamp", "_system")

    def __init__(self, abilities: Abilities) -> None:
        self._system = abilities.system
        self._stamp: object = None
        self._owner_stamp: object = None
        self._public = self._private = b""

    def public(self) -> bytes:
        if (stamp := shared_stamp(self._system)) != self._stamp:
            self._public = encode(self._system.snapshot(owner=False))
            self._stamp, self._owner_stamp = stamp, None
        return self._public

    def private(self, acknowledged: int) -> bytes:
        """Call it after `public`. A key that is the last acknowledged command's goes as None."""
        system = self._system
        key = None if system.prediction_key == acknowledged else system.prediction_key
        if (stamp := (key, owner_stamp(system))) != self._owner_stamp:
            self._private = encode(system.snapshot(owner=True) | {"key": key})
            self._owner_stamp = stamp
        return self._private


class Fields:
    """One actor's. It is kept among the actor's look-ups, which go when its components change."""

    __slots__ = ("layout", "snapshots")

    def __init__(self, actor: Actor) -> None:
        components = actor.components
        self.layout = _layout_of(tuple(components), tuple(map(type, components.values())))
        self.snapshots = Snapshots(actor.get(Abilities)) if self.layout.has_abilities else None
        actor._found[Fields] = self


def fields_of(actor: Actor) -> Fields:
    return actor._found.get(Fields) or Fields(actor)


def sendable_fields(actor: Actor, names: _Names) -> dict[str, dict[str, Any]]:
    """One that is not plain data goes as its default: a slip must not end everyone's match."""
    fields = plain_fields(actor, names)
    for name, values in fields.items():
        for field, value in values.items():
            try:
                encode(value)
            except UNENCODABLE as error:
                _report(f"{name}.{field}", str(error))
                values[field] = _default(type(actor.components[name]), field)
    return fields


def plain_fields(actor: Actor, names: _Names) -> dict[str, dict[str, Any]]:
    return {
        name: {field: getattr(actor.components[name], field) for field in fields}
        for name, fields in names.items()
    }


def _default(kind: type[Component], field: str) -> Any:
    try:
        return decode(encode(getattr(kind, field)))
    except UNENCODABLE:
        return None


@lru_cache(256)
def _report(field: str, cause: str) -> None:
    """Once, and not on every tick."""
    log.error("%s cannot be replicated, so clients get its default: %s", field, cause)
