"""What a replica has done ahead of the server, and how that is confirmed or undone.

Each change is stamped with the command that was current when it was made. A snapshot says which
command it includes, and replaces every change up to that one in a single step.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .active_effect import ActiveEffect, Terms
from .attribute_values import AttributeValue
from .context import EffectContext
from .effects import Application
from .guards import log
from .mirror import Mirror
from .outcomes import Refusal
from .plans import EffectPlan

if TYPE_CHECKING:
    from .activation import Activation
    from .system import AbilitySystem


@dataclass(eq=False, slots=True)
class Prediction:
    use: "Activation"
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


class Journal:
    def __init__(self, system: "AbilitySystem") -> None:
        self._system = system
        self._acknowledged = 0
        self.mirror = Mirror(system, self)
        self.predictions: list[Prediction] = []
        """The activations that this replica ran, until the server is done with them too."""
        self.entries: list[Entry] = []
        self.acting: Activation | None = None
        """Whose changes are being noted."""

    def open(self, use: "Activation") -> None:
        self.predictions.append(Prediction(use))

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
        rejected = []
        for prediction in self.predictions:
            use = prediction.use
            if prediction.confirmed:
                continue
            if (use.key, use.grant.name) in verdicts:
                verdicts.remove((use.key, use.grant.name))
                prediction.confirmed = True
                prediction.undos.clear()
            elif use.key <= acknowledged:
                rejected.append(prediction)
        for prediction in reversed(rejected):
            self._reject(prediction)
        # The server's key stands still while it takes no input, as for a dead player. Whatever it
        # did about the commands acknowledged last time is in a snapshot by now.
        passed = self.take_included(self._acknowledged) if self.mirror.started else []
        self._acknowledged = acknowledged
        if rejected or passed:
            self.mirror.refresh(passed)
        self.mirror.end_finished()
        self._system._cues.forget(acknowledged)

    def take_included(self, key: int) -> list[Entry]:
        """Remove and give the entries that a snapshot made after command `key` replaces."""
        included = [entry for entry in self.entries if entry.stamp <= key]
        if included:
            self.entries = [entry for entry in self.entries if entry.stamp > key]
        return included

    def _reject(self, prediction: Prediction) -> None:
        use = prediction.use
        log.debug("the server rejected %s, key %d", use, use.key)
        self.predictions.remove(prediction)
        use.cancel(force=True)
        for undo in reversed(prediction.undos):
            try:
                undo()
            except Exception:
                log.exception("undoing %s failed", use.grant.name)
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
