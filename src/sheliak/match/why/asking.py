"""The questions that can be put to a match."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol, Self

from sheliak.abilities import AbilitySystem
from sheliak.ai import Brain
from sheliak.core import SheliakError, did_you_mean
from sheliak.gameplay.game import Game

from . import abilities
from .answer import Answer, said, section, short
from .attributes import why_attribute
from .components import why_component
from .context import Context
from .history import History
from .interactions import known_interactions, open_search, participant_of
from .readiness import why_ready
from .subjects import Subject, Who, find_subject, subjects
from .tags import why_tag
from .trees import why_state

_TITLES = {
    "ready": "Init states",
    "state": "Tree",
    "ability": "Abilities",
    "attribute": "Attributes",
    "tag": "Tags",
    "interaction": "Interactions",
    "component": "Components",
}
_UNNAMED = ("ready", "state")


class HasGame(Protocol):
    @property
    def game(self) -> Game: ...


class Why:
    """Asks a match or a replica why, and never changes it.

    `who` is a player, an actor, an id, a nickname, or a template that only one actor has.
    """

    def __init__(self, match: HasGame | Game, *, record: bool = False) -> None:
        self._context = Context(match if isinstance(match, Game) else match.game)
        self._history: History | None = None
        if record:
            self.record()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def record(self) -> None:
        """From now on keep failures, changes of branch and the like, for answers to tell of."""
        if self._history is None:
            self._history = self._context.scene.handles.add(History(self._context))

    def close(self) -> None:
        """Stop recording, and forget."""
        history, self._history = self._history, None
        if history is not None:
            history.close()

    def actors(self) -> dict[int, str]:
        """Who can be asked about: names by id, players first."""
        return {one.id: one.name for one in subjects(self._context.game)}

    def questions(self, who: Who) -> list[str]:
        """All that `ask` can answer about what it has now."""
        subject = find_subject(self._context.game, who)
        found = ["ready", *(["state"] if subject.find(Brain) else [])]
        if (system := subject.system) is not None:
            names = [grant.name for grant in system.grants]
            found += [f"ability {name}" for name in _shortened(names)]
            found += [f"attribute {name}" for name in system.attributes]
            found += [f"tag {tag}" for tag in system.tags]
        if participant_of(self._context, subject) is not None:
            found += [f"interaction {one}" for one in _shortened(known_interactions(self._context))]
        found += [f"component {name}" for actor in subject.actors for name in actor.components]
        return list(dict.fromkeys(found))

    def ask(self, who: Who, question: str = "") -> Answer:
        """In words: `ability dash`, `ready`, or a name alone. With none, a line on everything."""
        topic, _, name = question.strip().partition(" ")
        topic, name = topic.lower(), name.strip()
        if topic in _UNNAMED:
            if name:
                raise SheliakError(f"the question {topic!r} takes no name, but has {name!r:.80}")
            return self.ready(who) if topic == "ready" else self.state(who)
        if not name and (not topic or topic in _TITLES):
            return self._overview(who, topic)
        if topic == "interaction" and " with " in name:
            return self.interaction(who, *(part.strip() for part in name.split(" with ", 1)))
        if topic in _TITLES:
            answer: Answer = getattr(self, topic)(who, name)
            return answer
        known = self.questions(who)
        for one in known:
            if not name and one.partition(" ")[2].lower() == topic:
                return self.ask(who, one)
        hint = did_you_mean(topic, [*_TITLES, *(one.rpartition(" ")[2] for one in known)])
        listing = f"; ask {', '.join(_TITLES)}"
        raise SheliakError(f"{question!r:.80} is not a question{hint or listing}")

    def ability(self, who: Who, name: str) -> Answer:
        """Whether it can start now, and why it failed before. Give its name, tag or input tag."""
        with self._about(who) as subject:
            system = _system(subject)
            answers = [
                self._with_past(
                    abilities.why_grant(self._context, subject, grant),
                    self._past(subject, "ability", grant.name, "its last failures:"),
                )
                for grant in abilities.find_grants(system, name)
            ]
            if not answers:
                absent = abilities.why_absent(self._context, subject, system, name)
                known = absent.facts.get("ability", "")
                past = self._past(subject, "ability", known, "its last failures:")
                return self._with_past(absent, past)
            if len(answers) == 1:
                return answers[0]
            return said("several", f"{len(answers)} abilities answer to {name}", answers)

    def attribute(self, who: Who, name: str) -> Answer:
        """Its base, each modifier, the arithmetic and the bounds."""
        with self._about(who) as subject:
            answer = why_attribute(self._context, subject, _system(subject), name)
            past = self._past(subject, "attribute", answer["attribute"], "its last changes:")
            return self._with_past(answer, past)

    def tag(self, who: Who, name: str) -> Answer:
        """Which effects and abilities give it."""
        with self._about(who) as subject:
            system = _system(subject)
            if name not in system.tags:
                name = self._context.places.catalog.tags.resolve(name)
            return why_tag(self._context, system, name)

    def ready(self, who: Who) -> Answer:
        """Which of its components wait for what."""
        with self._about(who) as subject:
            return why_ready(self._context, subject)

    def state(self, who: Who) -> Answer:
        """The branch that its tree runs, and why no higher one does."""
        with self._about(who) as subject:
            past = self._past(subject, "state", "", "its last changes:")
            return why_state(self._context, subject, past)

    def component(self, who: Who, name: str) -> Answer:
        """What added it, or why it is not there."""
        with self._about(who) as subject:
            callers = {} if self._history is None else self._history.callers
            return why_component(self._context, subject, name, callers)

    def interaction(self, who: Who, name: str, partner: Who | None = None) -> Answer:
        """Why it was picked or is not: with `partner`, or with those who come nearest."""
        context = self._context
        with self._about(who) as subject:
            asset = self._interaction_id(name)
            pair = [subject, *([] if partner is None else [find_subject(context.game, partner)])]
            members = [participant_of(context, one) for one in pair]
            past = self._past(subject, "interaction", asset, "earlier:")
            for one, member in zip(pair, members, strict=True):
                if member is None:
                    text = (
                        f"{short(asset)} is not picked: {one.name} has no pawn with an Interactor"
                    )
                    return said("no_interactor", text, (past,), interaction=asset)
            search, (me, *others) = open_search(context), filter(None, members)
            assert search is not None
            return self._with_past(search.why(me, asset, *others), past)

    @contextmanager
    def _about(self, who: Who) -> Iterator[Subject]:
        with self._context.untouched():
            yield find_subject(self._context.game, who)

    def _past(self, subject: Subject, topic: str, name: str, title: str) -> Answer | None:
        return self._history.recall(subject, topic, name, title) if self._history else None

    @staticmethod
    def _with_past(answer: Answer, past: Answer | None) -> Answer:
        return replace(answer, because=(*answer.because, past)) if past else answer

    def _interaction_id(self, name: str) -> str:
        known = known_interactions(self._context)
        for one in known:
            if name.lower() in (one.lower(), short(one).lower()):
                return one
        hint = did_you_mean(name, map(short, known))
        raise SheliakError(f"this experience has no interaction {name!r:.80}{hint}")

    def _overview(self, who: Who, only: str) -> Answer:
        """One topic in full, or the first line of every answer."""
        found: dict[str, list[Answer]] = {}
        for question in self.questions(who):
            if only in ("", topic := question.partition(" ")[0]):
                answer = self.ask(who, question)
                found.setdefault(topic, []).append(answer if only else _in_brief(answer))
        parts = (section(topic, _TITLES[topic], answers) for topic, answers in found.items())
        subject = find_subject(self._context.game, who)
        text = f"{subject.name} at {self._context.scene.clock.now:.2f} s"
        return said("overview", text, parts, actor=subject.id)


def _in_brief(answer: Answer) -> Answer:
    cause = [part for part in answer.because[:1] if part.code == answer.code]
    return replace(answer, because=tuple(cause))


def _shortened(ids: list[str]) -> list[str]:
    """Short names, where those tell them apart."""
    names = [short(one) for one in dict.fromkeys(ids)]
    return [short(one) if names.count(short(one)) == 1 else one for one in ids]


def _system(subject: Subject) -> AbilitySystem:
    if (system := subject.system) is None:
        raise SheliakError(f"{subject.name} has no abilities, attributes or tags")
    return system
