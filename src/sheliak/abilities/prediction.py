"""What a replica has done ahead of the server, and how that is confirmed or undone.

Each change is stamped with the command that was current when it was made. A snapshot says which
command it includes, and replaces every change up to that one in a single step.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from .active_effect import ActiveEffect, Terms
from .attribute_values import AttributeValue
from .context import EffectContext
from .cue_sender import NEAR_KEYS
from .effects import Application
from .guards import log
from .mirror import Mirror, Swap
from .outcomes import Refusal
from .plans import EffectPlan

if TYPE_CHECKING:
    from .activation import Activation
    from .system import AbilitySystem

Make = Callable[[], Callable[[], object]]


@dataclass(eq=False, slots=True)
class Prediction:
    use: "Activation"
    key: int
    """That of the server's copy, which may have started a command or two away."""
    confirmed: bool = False
    undos: list[Callable[[], object]] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Entry:
    """One change that no snapshot includes yet. Exactly one kind is set."""

    stamp: int
    owner: Prediction | None
    base: AttributeValue | None = None
    tag: str = ""
    amount: float = 0.0
    effect: ActiveEffect | None = None
    dismissed: tuple[int, str] | None = None
    """The key and name of a server's effect that the replica has already taken off."""
    swap: Swap | None = None


@dataclass(eq=False, slots=True)
class Change:
    """Something outside the system that a prediction changed. It is lifted off for each frame."""

    stamp: int
    owner: Prediction
    make: Make
    undo: Callable[[], object] | None


class Journal:
    def __init__(self, system: "AbilitySystem") -> None:
        self._system = system
        self._acknowledged = 0
        self.mirror = Mirror(system, self)
        self.predictions: list[Prediction] = []
        """The activations that this replica ran, until the server is done with them too."""
        self.entries: list[Entry] = []
        self.changes: list[Change] = []
        self.rejections = 0
        self.acting: Activation | None = None
        """Whose changes are being noted."""

    def open(self, use: "Activation") -> None:
        self.predictions.append(Prediction(use, use.key))

    def act_for(self, use: "Activation") -> bool:
        """Note the next changes as this activation's, unless it was rejected."""
        self.acting = use
        return self._find(use) is not None

    def on_reject(self, use: "Activation", undo: Callable[[], object]) -> None:
        prediction = self._find(use)
        if prediction is not None and not prediction.confirmed:
            prediction.undos.append(undo)

    def disown(self, use: "Activation") -> None:
        """Show the server's copy of an activation that the replica cancelled by mistake."""
        prediction = self._find(use)
        if prediction is not None and prediction.confirmed:
            self.predictions.remove(prediction)

    def change(self, use: "Activation", make: Make) -> None:
        if (owner := self._find(use)) is not None:
            stamp = max(self._system.prediction_key, use.key)
            self.changes.append(Change(stamp, owner, make, make()))

    def lift_changes(self) -> None:
        """Go back to what the last frame said, ready for the next."""
        for change in reversed(self.changes):
            _undo(change)

    def remake_changes(self) -> None:
        """After `settle`: make again those that the frame does not include."""
        self.changes = [change for change in self.changes if change.stamp > self._acknowledged]
        for change in self.changes:
            try:
                change.undo = change.undo or change.make()
            except Exception:
                log.exception("a change by %s failed", change.owner.use.grant.name)

    def swap_grants(self, use: "Activation", swap: Swap) -> None:
        """Predict that some sources' grants go, and that others come."""
        running = tuple(self._system._abilities.running)
        self._note(use, swap=swap)
        self.mirror.mirror_grants()
        for ousted in running:
            if ousted.grant.closed:
                self.on_reject(use, partial(self.disown, ousted))

    def change_base(self, use: "Activation | None", value: AttributeValue, base: float) -> None:
        self._note(use, base=value, amount=value.clamp(base) - value.base)
        value.set_base(base)

    def note_effect(self, use: "Activation | None", active: ActiveEffect) -> None:
        self._note(use, effect=active)

    def spend_tag(self, use: "Activation", tag: str, amount: int) -> Callable[[], object]:
        entry = self._note(use, tag=tag, amount=-amount)
        self.mirror.shift_tag(tag, -amount)

        def refund() -> None:
            if entry in self.entries:
                self.entries.remove(entry)
                self.mirror.shift_tag(tag, amount)

        return refund

    def predict_effect(self, plan: EffectPlan, context: EffectContext, terms: Terms) -> Application:
        """A predicted stack is an effect of its own, so that it can be undone alone."""
        effects, stacking, use = self._system._effects, plan.effect.stacking, self.acting
        stacks = sum(active.stacks for active in effects.active if active.name == plan.name)
        if stacking is not None and stacks >= stacking.limit:
            return Application(None if stacking.at_limit == "refresh" else Refusal.STACK_FULL)
        active = effects.make(plan, context, terms)
        self._note(use, effect=active)
        effects.begin(active, cues=stacking is None or not stacks)

        def dismiss() -> None:
            active.close()
            if use is not None and self._find(use) is not None:
                self._note(use, dismissed=(context.key, plan.name))
                self.mirror.refresh()

        return Application(None, active, dismiss)

    def settle(self, acknowledged: int, accepted: Iterable[Iterable[Any]]) -> None:
        verdicts = [tuple(pair) for pair in accepted]
        for prediction in self.predictions:
            verdict = (prediction.key, prediction.use.grant.name)
            if not prediction.confirmed and verdict in verdicts:
                verdicts.remove(verdict)
                _confirm(prediction, prediction.key)
        adopted = [key for key, name in verdicts if self._adopt(key, name, acknowledged)]
        rejected = [p for p in self.predictions if not p.confirmed and p.key <= acknowledged]
        for prediction in reversed(rejected):
            self._reject(prediction)
        # The server's key stands still while it takes no input, as for a dead player. Whatever it
        # did about the commands acknowledged last time is in a snapshot by now.
        passed = self.take_included(self._acknowledged) if self.mirror.started else []
        self._acknowledged = acknowledged
        if rejected or passed or adopted:
            self.mirror.mirror_grants()
            self.mirror.refresh(passed)
        self.mirror.end_finished()
        self._system._cues.forget(acknowledged)

    def take_included(self, key: int) -> list[Entry]:
        """Remove and give the entries that a snapshot made after command `key` replaces."""
        included = [entry for entry in self.entries if entry.stamp <= key]
        if included:
            self.entries = [entry for entry in self.entries if entry.stamp > key]
        return included

    def _adopt(self, key: int, name: str, acknowledged: int) -> bool:
        """Take an activation that the server began a little sooner or later for a prediction's.

        That happens when it repeats or merges late commands, or when a key is held for something
        that the replica has yet to hear is possible, as at a respawn.
        """
        for prediction in self.predictions:
            grant = prediction.use.grant
            near = grant.name == name and abs(prediction.key - key) <= NEAR_KEYS
            # Either way, the prediction's own command cannot start it any more.
            doomed = prediction.key <= acknowledged or self.mirror.runs(grant.number, key)
            if near and doomed and not prediction.confirmed:
                _confirm(prediction, key)
                return True
        return False

    def _reject(self, prediction: Prediction) -> None:
        self.rejections += 1
        use = prediction.use
        log.debug("the server rejected %s, key %d", use, use.key)
        self.predictions.remove(prediction)
        use.cancel(force=True)
        for undo in reversed(prediction.undos):
            try:
                undo()
            except Exception:
                log.exception("undoing %s failed", use.grant.name)
        for change in reversed([change for change in self.changes if change.owner is prediction]):
            self.changes.remove(change)
            _undo(change)
        for entry in reversed([entry for entry in self.entries if entry.owner is prediction]):
            self.entries.remove(entry)
            if entry.effect is not None:
                entry.effect.close()
            elif entry.base is not None and not self.mirror.knows(entry.base):
                entry.base.set_base(entry.base.base - entry.amount)
            elif entry.tag:
                self.mirror.shift_tag(entry.tag, -int(entry.amount))

    def _find(self, use: "Activation | None") -> Prediction | None:
        return next((found for found in reversed(self.predictions) if found.use is use), None)

    def _note(self, use: "Activation | None", **change: Any) -> Entry:
        stamp = max(self._system.prediction_key, use.key if use else 0)
        self.entries.append(entry := Entry(stamp, self._find(use), **change))
        return entry


def _confirm(prediction: Prediction, key: int) -> None:
    prediction.key, prediction.confirmed = key, True
    prediction.undos.clear()


def _undo(change: Change) -> None:
    undo, change.undo = change.undo, None
    try:
        if undo is not None:
            undo()
    except Exception:
        log.exception("undoing a change by %s failed", change.owner.use.grant.name)
