"""One run of one ability: what its coroutine can do and wait for."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ..core import (
    Closable,
    Handle,
    HandleGroup,
    MontagePlayer,
    Scene,
    SheliakError,
    Signal,
    Task,
    Triple,
    Wait,
    tag_matches,
)
from .ability import Ability, Step
from .cue_sender import avatar_id
from .effect import Effect
from .effects import Application
from .events import Event
from .fields import EMPTY
from .guards import count_tags, emit, log
from .montages import Playing
from .outcomes import Aborted, Outcome, Refusal
from .paying import commit

if TYPE_CHECKING:
    from .grants import Grant
    from .phases import Phases
    from .system import AbilitySystem
    from .world import World

_C = TypeVar("_C", bound=Closable)
# Not None: a shot that hit nobody must not hurt whoever fired it.
_OWNER = object()


class Activation:
    """When it ends, its waits stop, `finally` blocks run, and then all that it holds is closed."""

    __slots__ = (
        "_actor",
        "_blocks",
        "_coroutine",
        "_event",
        "_held",
        "_input",
        "_stopping",
        "_tags",
        "_task",
        "cancelled",
        "closed",
        "grant",
        "key",
        "level",
        "playing",
        "source",
        "system",
        "target",
    )

    def __init__(self, grant: "Grant", target: Any, event: Event | None, key: int) -> None:
        self.grant = grant
        self.system: AbilitySystem = grant.system
        self.source = grant.source
        self.level = grant.level
        self.target = target
        self.key = key
        """The number of the command that started it, or 0."""
        self.closed = False
        self.cancelled = False
        self.playing: Playing | None = None
        """The montage that it played last."""
        self._event = event
        self._stopping = False
        self._task: Task | None = None
        self._coroutine: object = None
        self._held: HandleGroup | None = None
        self._input: Signal[bool] | None = None
        self._tags: tuple[str, ...] = ()
        self._blocks: tuple[str, ...] = ()
        self._actor: int | None = None

    def __repr__(self) -> str:
        return f"<a run of {self.grant.name} by {self.system}>"

    @property
    def ability(self) -> Ability:
        return self.grant._plan.ability

    @property
    def avatar(self) -> Any:
        return self.system._avatar

    @property
    def world(self) -> "World":
        return self.system.world

    @property
    def scene(self) -> Scene:
        return self.system.scene

    @property
    def authority(self) -> bool:
        """False while it is only a prediction: do no damage and spawn nothing."""
        return self.system.scene.authority

    @property
    def event(self) -> Event:
        """The payload that it was started with; empty if there was none."""
        if self._event is None:
            self._event = Event("", EMPTY)
        return self._event

    @property
    def input_held(self) -> bool:
        return self.system._input.is_held(self.grant.input)

    @property
    def phases(self) -> "Phases":
        """The match's phases."""
        phases = self.system._phases or self.world._phases
        if phases is None:
            raise SheliakError("this world has no Phases")
        return phases

    def commit(self) -> None:
        """Pay the cost and start the cooldown. If that fails, the ability ends here."""
        if commit(self) is not None:
            self.abort()

    def try_commit(self) -> Outcome:
        failure = commit(self)
        return Outcome(self.grant, None, "", self) if failure is None else failure

    def wait(self, seconds: float = 0.0) -> Wait[None]:
        return self.system.scene.clock.wait(seconds)

    def wait_until(self, time: float) -> Wait[None]:
        """Wait for an exact time. A loop that adds up its own times never drifts."""
        return self.system.scene.clock.wait_until(time)

    def wait_press(self) -> Wait[None]:
        return Wait(lambda resume: self._on_input(True, resume))

    def wait_release(self) -> Wait[None]:
        """Go straight on if the input is not held."""
        return Wait(lambda go: self._on_input(False, go) if self.input_held else go(None))

    def wait_event(self, tag: str) -> Wait[Event]:
        """Wait for this tag or a descendant, from `send_event` or from an ability's montage."""
        return self.system._abilities.events.wait(lambda event: tag_matches(event.tag, tag))

    def wait_attribute(self, name: str) -> Wait[float]:
        """Wait for a change, and give the new value."""
        value = self.system._values.get(name)
        return Wait(lambda resume: value.changed.connect(lambda change: resume(change[0])))

    def wait_tag(self, tag: str, present: bool = True) -> Wait[None]:
        """Wait until the owner holds the tag, or lacks it. Go straight on if that is so now."""
        tags = self.system.tags

        def subscribe(resume: "Callable[[None], None]") -> "Closable | None":
            if (tag in tags) != present:
                return tags.watch(tag, lambda n: resume(None) if bool(n) == present else None)
            resume(None)
            return None

        return Wait(subscribe)

    def play(self, montage: Any, rate: float = 1.0) -> Playing:
        """Play a montage until the ability ends. With no player, it counts as interrupted."""
        player = self.avatar
        if not isinstance(player, MontagePlayer):
            find = getattr(player, "find", None)
            player = find(MontagePlayer) if find and not isinstance(player, str) else None
        playback = None if player is None or self._stopping else player.play(montage, rate)
        events = self.system._abilities.events
        self.playing = self.hold(Playing(playback, lambda tag: emit(events, Event(tag, EMPTY))))
        return self.playing

    def apply(
        self,
        effect: Effect | type[Effect],
        target: Any = _OWNER,
        *,
        values: Mapping[str, float] | None = None,
        context: Mapping[str, Any] | None = None,
        level: float | None = None,
    ) -> Application:
        """Apply an effect to a system or an avatar; by default, to the owner.

        It outlasts the ability unless you `hold` it. A prediction applies nothing to others.
        """
        system = self.system
        receiver = system if target is _OWNER else system.world.system_of(target)
        if receiver is None:
            return Application(Refusal.NO_TARGET)
        journal = receiver._journal
        if journal is not None and (receiver is not system or not journal.act_for(self)):
            return Application(Refusal.AUTHORITY)
        level = self.level if level is None else level
        result = receiver._apply(effect, system, level, values, context, self.key)
        if result.reason is Refusal.ERROR:
            self.cancel(force=True)
        return result

    def cue(
        self,
        tag: str,
        *,
        target: Any = None,
        position: Triple | None = None,
        normal: Triple | None = None,
        magnitude: float = 0.0,
    ) -> None:
        """Send an *executed* cue, on the avatar or on `target`."""
        system = self.system
        if system.scene.cues.watched:
            actor = own = avatar_id(system)
            if target is not None:
                actor = getattr(getattr(target, "avatar", target), "id", None)
            system._cues.make(tag, "executed", actor, own, position, normal, magnitude, self.key)

    def add_cue(self, tag: str, *, magnitude: float = 0.0) -> Handle:
        """Send *added* now, and *removed* when the handle closes or the ability ends."""
        cues, actor = self.system._cues, avatar_id(self.system)
        added = cues.make(tag, "added", actor, actor, None, None, magnitude, self.key)
        return self.hold(Handle(lambda: cues.remove(added)))

    def grant_tags(self, *tags: str) -> Handle:
        """Own more tags, until the handle closes or the ability ends."""

        def revoke() -> None:
            kept = list(self._tags)
            for tag in tags:
                kept.remove(tag)
            self._tags = tuple(kept)
            count_tags(self.system.tags, tags, -1)

        self._tags += tags
        count_tags(self.system.tags, tags, 1)
        return self.hold(Handle(revoke))

    def send_event(self, tag: str, /, **payload: Any) -> int:
        """Send an event to the owner. What a predicted ability triggers is predicted too."""
        key = self.system.prediction_key if self.key else 0
        return self.system._abilities.send(Event(tag, payload), key)

    def hold(self, handle: _C) -> _C:
        """Close `handle` when the ability ends. An effect or grant held so is not saved."""
        if self.closed:
            handle.close()
            return handle
        if (mark := getattr(handle, "_mark_held", None)) is not None:
            mark()
        if self._held is None:
            self._held = HandleGroup()
        return self._held.add(handle)

    def on_reject(self, undo: Callable[[], object]) -> None:
        """Call `undo` if this is a prediction and the server rejects it."""
        if self.system._journal is not None:
            self.system._journal.on_reject(self, undo)

    def change(self, make: Callable[[], Callable[[], object]]) -> None:
        """Change replicated state that is not the ability system's. `make` returns its undo.

        A replica calls it again over each frame, until one comes that includes the change.
        """
        if self.system._journal is None:
            make()
        else:
            self.system._journal.change(self, make)

    def set(self, target: object, field: str, value: Any) -> None:
        """`change` for one field."""

        def make() -> Callable[[], object]:
            before = getattr(target, field)
            setattr(target, field, value)
            return lambda: setattr(target, field, before)

        self.change(make)

    async def run_steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if self._stopping:
                raise Aborted
            await step.run(self)

    def end(self) -> None:
        """End it. Code of the ability that is running now stops at its next `await`."""
        if self._stopping:
            return
        self._stopping = True
        if self._task is not None:
            self._task.close()

    close = end

    def cancel(self, *, force: bool = False) -> bool:
        if self._stopping or not (force or self.ability.cancellable):
            return False
        self.cancelled = True
        self.end()
        return True

    def abort(self) -> NoReturn:
        """Cancel the ability from inside `run`, and go no further."""
        self.cancel(force=True)
        if not getattr(self._coroutine, "cr_running", False):
            raise SheliakError(f"{self.grant.name} was stopped from outside its run")
        raise Aborted

    def _on_input(self, pressed: bool, resume: Callable[[None], None]) -> Handle:
        if self._input is None:
            self._input = Signal()
        return self._input.connect(lambda down: resume(None) if down == pressed else None)

    def _start(self) -> None:
        grant, system = self.grant, self.system
        plan, rules, abilities = grant._plan, grant._rules, system._abilities
        grant.active = self
        self._blocks = rules.blocks
        abilities.running.append(self)
        if system._journal is not None:
            system._journal.open(self)
        elif self.key:
            system._accepted.append((self.key, plan.label))
        if (rules.cancels or plan.exclusive) and len(abilities.running) > 1:
            abilities.make_way(self)
        if plan.owned_tags:
            self._tags = plan.owned_tags
            count_tags(system.tags, plan.owned_tags, 1)
        actor = self._actor = avatar_id(system)
        if actor is not None:
            system.scene.messages.send("Ability.Activated", actor=actor, ability=plan.label)
        if system.activated.listeners:
            emit(system.activated, self)
        if self._stopping:
            self._finish(None)
        else:
            self._coroutine = coroutine = self._run()
            self._task = Task(coroutine, plan.label, self._finish)
            self._task.start()

    async def _run(self) -> None:
        try:  # noqa: SIM105 - on every activation, where suppress() would cost a microsecond
            await self.grant._plan.ability.run(self)
        except Aborted:
            pass

    def _finish(self, task: Task | None) -> None:
        grant, system = self.grant, self.system
        self.closed = self._stopping = True
        self._task = self._coroutine = None
        if task is not None and task.error is not None:
            self.cancelled = True
        if self._held is not None:
            try:
                self._held.close()
            except Exception:
                log.exception("%s failed in its clean-up", grant.name)
        system._abilities.running.remove(self)
        if self._tags:
            tags, self._tags = self._tags, ()
            count_tags(system.tags, tags, -1)
        grant.active = None
        if self._actor is not None:
            ability, cancelled = grant._plan.label, self.cancelled
            system.scene.messages.send(
                "Ability.Ended", actor=self._actor, ability=ability, cancelled=cancelled
            )
        if system.ended.listeners:
            emit(system.ended, self)
