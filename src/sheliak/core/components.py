"""Components: the small parts that an actor is a list of."""

from collections.abc import (
    Callable,
    Coroutine,
    Mapping,
    MutableMapping,
    MutableSequence,
    MutableSet,
)
from copy import deepcopy
from inspect import get_annotations
from typing import TYPE_CHECKING, Any, ClassVar, get_origin

from .errors import SheliakError, did_you_mean
from .handles import Handle, HandleGroup
from .messages import Message
from .replication import Replicated, ReplicatedProperty
from .tasks import Task
from .ticking import TickEntry, TickStage

if TYPE_CHECKING:
    from .actors import Actor
    from .scene import Scene


class Component:
    """A part of an actor.

    Public annotated class attributes are its *settings*, which data and the constructor may set.
    Those marked `replicated` are state that viewers get. Set up other state in `on_attach`, and
    put what it takes in `self.handles`, which closes when the component goes.
    """

    authority_only: ClassVar[bool] = False
    """Its code runs only in the match. If it has replicated fields, replicas get an inert copy."""
    in_replicas: ClassVar[bool] = True
    tick_stage: ClassVar[TickStage] = TickStage.ABILITIES
    """When `tick` runs, if the class overrides it."""
    name: ClassVar[str] = "Component"
    setting_names: ClassVar[tuple[str, ...]] = ()
    replicated_fields: ClassVar[dict[str, bool]] = {}
    """Each replicated field, and whether only the actor's owner gets it."""
    _mutable_defaults: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = cls.__name__
        fields = cls.replicated_fields = dict(cls.replicated_fields)
        for name, value in tuple(vars(cls).items()):
            if isinstance(value, Replicated | ReplicatedProperty):
                fields[name] = value.owner_only
            if isinstance(value, Replicated):
                setattr(cls, name, value.default)
        own = [
            name
            for name, hint in get_annotations(cls).items()
            if not (name.startswith("_") or name in fields or _is_class_variable(hint))
        ]
        cls.setting_names = tuple(dict.fromkeys((*cls.setting_names, *own)))
        cls._mutable_defaults = tuple(
            name for name in (*cls.setting_names, *fields) if _is_mutable(getattr(cls, name, None))
        )
        cls.in_replicas = bool(fields) or not cls.authority_only

    def __init__(self, **settings: Any) -> None:
        self.actor: Actor
        self.scene: Scene
        self.handles = HandleGroup()
        self.attached = False
        self._tick_entry: TickEntry | None = None
        for name in self._mutable_defaults:
            setattr(self, name, _own_copy(getattr(self, name)))
        for name, value in settings.items():
            if name not in self.setting_names:
                hint = did_you_mean(name, self.setting_names)
                raise SheliakError(f"{self.name} has no setting {name!r}{hint}")
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"{self.name} of {self.actor}" if hasattr(self, "actor") else self.name

    @classmethod
    def check_settings(cls, settings: Mapping[str, Any]) -> None:
        """Override to raise `SheliakError` at settings that disagree. Loading gives the line."""

    def on_attach(self) -> None:
        """Called once the actor has all its first components; earlier ones are attached."""

    def on_detach(self) -> None:
        """Called before `handles` closes."""

    def on_replicated(self, changed: tuple[str, ...]) -> None:
        """Called in a replica, after a frame has changed these fields."""

    def on_reload(self, changed: tuple[str, ...]) -> None:
        """Called between ticks, after an edited data file has changed these settings."""

    def tick(self, dt: float) -> None:
        """Override to run every tick. Prefer waiting for a change: an idle component is free."""

    def tick_after(self, other: "Component") -> Handle:
        """Make `other` a tick prerequisite until the handle closes or either one goes."""
        return self._entry().after(other._entry())

    def start(self, coroutine: Coroutine[Any, Any, Any]) -> Task:
        """Run a coroutine until it ends or the component goes."""
        task = self.handles.add(Task(coroutine))
        task.name += f" of {self.actor}"
        return task.start()

    def listen(
        self, channel: str, call: Callable[[Message], object], *, descendants: bool = False
    ) -> Handle:
        """Hear a channel until the component goes."""
        return self.handles.add(self.scene.messages.listen(channel, call, descendants=descendants))

    def _entry(self) -> TickEntry:
        if self._tick_entry is None:
            entry = self.scene.ticker.add(self.tick_stage, self.tick, repr(self))
            self._tick_entry = self.handles.add(entry)
        return self._tick_entry

    def _attach(self) -> None:
        if self.authority_only and not self.scene.authority:
            return
        self.attached = True
        if type(self).tick is not Component.tick:
            self._entry()
        self.on_attach()

    def _assembled(self) -> None:
        """Called when all that were added with it are attached, before any init state."""

    def _detach(self) -> None:
        was_attached, self.attached = self.attached, False
        try:
            if was_attached:
                self.on_detach()
        finally:
            self.handles.close()
            self._tick_entry = None


def _own_copy(value: Any) -> Any:
    """`deepcopy`, but quick for plain data."""
    kind = type(value)
    if kind is dict:
        return {key: _own_copy(item) for key, item in value.items()}
    if kind is tuple or kind is list:
        return kind(map(_own_copy, value))
    return value if kind in (str, float, int, bool) else deepcopy(value)


def _is_mutable(value: object) -> bool:
    """Whether sharing it between instances would be a trap, even from inside a tuple."""
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return isinstance(value, MutableSequence | MutableMapping | MutableSet) or (
        hasattr(value, "tolist") and hasattr(value, "__setitem__")
    )


def _is_class_variable(hint: object) -> bool:
    if isinstance(hint, str):
        return hint.removeprefix("typing.").startswith("ClassVar")
    return hint is ClassVar or get_origin(hint) is ClassVar
