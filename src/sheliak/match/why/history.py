"""What has happened, for the answers that look back. None of this exists until it is asked for."""

import os
import sys
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from sheliak.abilities import AbilitySystem
from sheliak.abilities.health import HealthChange
from sheliak.abilities.outcomes import Outcome
from sheliak.ai import Brain
from sheliak.ai.trees.runner import BranchChange
from sheliak.core import Actor, Component, Handle, HandleGroup, TickStage
from sheliak.gameplay.ability_host import AbilityHosts
from sheliak.motion import interactions

from .abilities import obstacles
from .answer import Answer, number, said, section, short
from .context import Context
from .interactions import open_search
from .subjects import Subject, name_of, name_of_system, subject_of

if TYPE_CHECKING:
    from sheliak.motion.interactions import Ending, Result

KEPT = 8
"""Entries for each question about each actor."""
_SAME_SECONDS = 1.0
_SAMPLE_SECONDS = 0.5
_NEAR_MISSES = ("height", "roles", "tags", "too_few", "cost", "no_room")
_CORE, _ABILITIES = (
    f"{Path(__file__).parents[2] / name}{os.sep}" for name in ("core", "abilities")
)


@dataclass
class _Entry:
    answer: Answer
    likeness: Hashable
    first: float
    last: float
    count: int = 1


class History:
    def __init__(self, context: Context) -> None:
        self._context, self._scene = context, context.scene
        self.callers: WeakKeyDictionary[Component, tuple[str, int]] = WeakKeyDictionary()
        self._entries: dict[int, dict[tuple[str, str], deque[_Entry]]] = {}
        self._heard: dict[Actor, tuple[HandleGroup, set[object]]] = {}
        self._next_sample = 0.0
        scene, keep = self._scene, (handles := HandleGroup()).add
        self._handles = handles
        keep(scene.injector.inserted.connect(self._note_caller))
        keep(scene.get(AbilityHosts).added.connect(self._listen_to_system))
        keep(scene.removing.connect(self._forget))
        # Before abilities and before trees, so that a newcomer's first deeds are heard.
        keep(scene.ticker.add(TickStage.COMMANDS, self._listen_to_all, "why: actors"))
        keep(scene.ticker.add(TickStage.PERCEPTION, self._listen_to_all, "why: brains"))
        keep(scene.ticker.add(TickStage.TREES, self._sample_misses, "why: interactions"))
        self._listen_to_all(0.0)

    def close(self) -> None:
        self._handles.close()
        for actor in tuple(self._heard):
            self._forget(actor)

    def recall(self, subject: Subject, topic: str, name: str, title: str) -> Answer | None:
        """Newest first."""
        entries = self._entries.get(subject.id, {}).get((topic, name), ())
        return section("history", title, map(_dated, reversed(entries)))

    def _add(
        self, actor: Actor, key: tuple[str, str], make: Callable[[], Answer], like: Hashable = None
    ) -> None:
        """Entries that are `like` the last one, and follow it closely, only count."""
        if actor.destroyed:
            return
        now, topics = self._scene.clock.now, self._entries.setdefault(subject_of(actor).id, {})
        entries = topics.setdefault(key, deque(maxlen=KEPT))
        last = entries[-1] if entries else None
        if last and like is not None and last.likeness == like and now - last.last < _SAME_SECONDS:
            last.last, last.count = now, last.count + 1
        else:
            entries.append(_Entry(make(), like, now, now))

    def _forget(self, actor: Actor) -> None:
        self._entries.pop(actor.id, None)
        if actor in self._heard:
            self._heard.pop(actor)[0].close()

    def _note_caller(self, component: Component) -> None:
        self.callers[component] = _caller()

    def _note_tag(self, system: AbilitySystem, counts: dict[str, int], tag: str) -> None:
        before, counts[tag] = counts.get(tag, 0), system.tags.count(tag, exact=True)
        if counts[tag] > before and not (caller := _caller())[0].startswith(_ABILITIES):
            self._context.tag_callers.setdefault(system, {})[tag] = caller

    def _listen_to_system(self, actor: Actor) -> None:
        hosts = self._scene.get(AbilityHosts)
        system = hosts.systems[actor]
        if hosts.holders.get(system) is actor and (keep := self._first_time(actor, system)):
            keep(system.failed.connect(partial(self._failed, actor)))
            keep(system.damaged.connect(partial(self._health, actor, -1)))
            keep(system.healed.connect(partial(self._health, actor, 1)))
            note = partial(self._note_tag, system, system.tags.as_dict())
            keep(system.tags.changed.connect(note))
            keep(Handle(partial(self._context.tag_callers.pop, system, None)))

    def _listen_to_all(self, _dt: float) -> None:
        scene = self._scene
        for system, actor in scene.get(AbilityHosts).holders.items():
            self._listen_to_system(actor)
            for value in system._values:
                if value is not system._health and (keep := self._first_time(actor, value)):
                    keep(value.changed.connect(partial(self._changed, actor, value.name)))
        searching = open_search(self._context) is not None
        for actor in scene.actors.values():
            if (brain := actor.find(Brain)) and (keep := self._first_time(actor, brain)):
                keep(brain.branch_changed.connect(partial(self._branched, actor)))
            member = actor.find(interactions.Participant) if searching else None
            if member and (keep := self._first_time(actor, member)):
                keep(member.started.connect(partial(self._started, actor)))
                keep(member.ended.connect(partial(self._ended, actor)))

    def _first_time(self, actor: Actor, source: object) -> Callable[[Any], object] | None:
        if actor not in self._heard:
            self._heard[actor] = HandleGroup(), set()
        handles, sources = self._heard[actor]
        if source in sources:
            return None
        sources.add(source)
        return handles.add

    def _failed(self, actor: Actor, outcome: Outcome) -> None:
        def explain() -> Answer:
            with self._context.untouched():
                reasons = obstacles(self._context, outcome)
            return said("failed", "it failed", reasons, reason=outcome.reason)

        self._add(actor, ("ability", outcome.grant.name), explain, (outcome.reason, outcome.detail))

    def _health(self, actor: Actor, sign: int, change: HealthChange) -> None:
        source: AbilitySystem | None = change.source
        by, effect = name_of_system(source, self._context.game), change.effect
        text = f"{'healing' if sign > 0 else 'damage'} of {number(change.amount)}"
        text += "" if source is None else f" from {by}"
        text += f", by the effect {short(effect.id)}" if effect and effect.id else ""
        answer = said("change", text, by=sign * change.amount, source=by)
        self._add(actor, ("attribute", "Health"), lambda: answer, text)

    def _changed(self, actor: Actor, name: str, change: tuple[float, float]) -> None:
        new, old = change
        answer = said("change", f"from {number(old)} to {number(new)}", by=new - old)
        # Equal steps, such as those of regeneration, must not crowd out the rest.
        self._add(actor, ("attribute", name), lambda: answer, round(new - old, 6))

    def _branched(self, actor: Actor, change: BranchChange) -> None:
        text = f"{' > '.join(change.path) or 'idle'} ({change.reason})"
        answer = said("change", text, path=change.path, reason=change.reason)
        self._add(actor, ("state", ""), lambda: answer)

    def _started(self, actor: Actor, result: "Result") -> None:
        partners = " and ".join(name_of(self._scene.actors.get(one)) for one in result.partners)
        text = f"picked as {result.role} with {partners}, at a cost of {number(result.cost)}"
        answer = said("started", text, cost=result.cost, role=result.role)
        self._add(actor, ("interaction", result.database.name), lambda: answer)

    def _ended(self, actor: Actor, ending: "Ending") -> None:
        answer = said("ended", f"it ended: {ending.reason}", reason=ending.reason)
        self._add(actor, ("interaction", ending.result.database.name), lambda: answer)

    def _sample_misses(self, _dt: float) -> None:
        """An offer may be gone by the time that anyone asks."""
        now = self._scene.clock.now
        if now < self._next_sample or (search := open_search(self._context)) is None:
            return
        self._next_sample = now + _SAMPLE_SECONDS
        for member in (one for one in search.offers if one._island and one.result is None):
            for asset in dict.fromkeys(offer.database.name for offer in search.offers[member]):
                miss = search.why(member, asset).because[0]
                if miss.code in _NEAR_MISSES:
                    self._add(member.actor, ("interaction", asset), partial(_same, miss), miss.code)


def _caller() -> tuple[str, int]:
    """The line outside `core` that set off the signal whose listener calls this."""
    frame = sys._getframe(2)
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_CORE):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def _same(answer: Answer) -> Answer:
    return answer


def _dated(entry: _Entry) -> Answer:
    answer = entry.answer
    again = "" if entry.count == 1 else f" ({entry.count} times, until {entry.last:.2f} s)"
    text = f"at {entry.first:.2f} s: {answer.text}{again}"
    facts = {**answer.facts, "time": entry.first, "count": entry.count}
    return Answer(answer.code, text, answer.because, answer.place, facts)
