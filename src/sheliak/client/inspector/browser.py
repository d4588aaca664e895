"""What is chosen in the inspector, and the rows that show. It sees only a feed's plain data."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any

ACTOR_ROWS, QUESTION_ROWS, ANSWER_LINES = 7, 19, 29
_LETTERS_A_LINE = 74
_PAGE = 6
_HEADINGS = ("branch", "higher", "history", "settings")
_BAD = """cooldown cost tags custom group owner error input_blocked no_binding fails waits cycle
    missing clamped no_offer radius height roles rival unable too_few no_room no_partner failed"""
_TONES = dict.fromkeys(_BAD.split(), "bad") | dict.fromkeys(_HEADINGS, "heading")
_TONES |= dict.fromkeys(("holds", "reached", "started", "arithmetic", "node"), "good")


class Browser:
    def __init__(
        self, report: Callable[[int | None, str], dict[str, Any]], first: int | None
    ) -> None:
        self._ask = report
        self.actor = first or 0
        self.question = ""
        self.actors: list[dict[str, Any]] = []
        self.model: dict[str, Any] = {}
        self._questions: list[str] = []
        self._scroll = 0
        self.refresh()

    def name_of(self, actor: int) -> str:
        return next((one["name"] for one in self.actors if one["id"] == actor), "")

    def choose(self, actor: int) -> None:
        """The question stays, if it suits the new actor."""
        self.actor, self._scroll = actor, 0
        self.refresh()
        if self.question not in self._questions:
            self.question = self._questions[0]
            self.refresh()

    def press(self, key: str) -> None:
        step = -1 if key in ("up", "left", "page_up", "left_bracket") else 1
        if key in ("left", "right"):
            self.choose(_after([one["id"] for one in self.actors], self.actor, step))
            return
        if key in ("page_up", "page_down"):
            self._scroll += step * _PAGE
        elif key in ("up", "down"):
            self.question, self._scroll = _after(self._questions, self.question, step), 0
        else:
            firsts = {_topic(one): one for one in reversed(self._questions)}
            topics = list(dict.fromkeys(map(_topic, self._questions)))
            self.question, self._scroll = firsts[_after(topics, _topic(self.question), step)], 0
        self.refresh()

    def refresh(self) -> None:
        report = self._ask(self.actor, self.question)
        self.actor, self.question = report["actor"], report["question"]
        self.actors, self._questions = report["actors"], report["questions"]
        answer, ids = report["answer"], [one["id"] for one in self.actors]
        reasons = [row for part in answer["because"] for row in _rows(part, 0)]
        shown = self._page(reasons)
        self.model = {
            "time": f"{report['time']:.2f}",
            "actor_count": f"{ids.index(self.actor) + 1} / {len(ids)}",
            "actors": [
                {"text": self.name_of(one), "chosen": one == self.actor}
                for one in _around(ids, self.actor, ACTOR_ROWS)
            ],
            "questions": [
                {"topic": _topic(one), "text": _name(one), "chosen": one == self.question}
                for one in _around(self._questions, self.question, QUESTION_ROWS)
            ],
            "asked": f"{self.name_of(self.actor)}: {self.question}",
            "verdict": answer["text"],
            "place": _place(answer),
            "reasons": shown,
            "above": self._scroll,
            "below": len(reasons) - self._scroll - len(shown),
        }

    def _page(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        last_page = len(rows) - len(_fitting(rows[::-1]))
        self._scroll = max(0, min(self._scroll, last_page))
        return _fitting(rows[self._scroll :])


def _fitting(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    lines = 0.0
    for count, row in enumerate(rows):
        lines += ceil(len(row["text"]) / _LETTERS_A_LINE) + 0.8 * bool(row["place"]) + 0.15
        if lines > ANSWER_LINES:
            return rows[: max(count, 1)]
    return rows


def _rows(part: dict[str, Any], depth: int) -> Iterator[dict[str, Any]]:
    place = _place(part)
    beside = len(part["text"]) + 0.85 * len(place) + 2 * depth < _LETTERS_A_LINE
    yield {
        "indent": "\xa0" * (1 + 4 * min(depth, 4)),
        "text": part["text"],
        "beside": place if beside else "",
        "place": "" if beside else place,
        "tone": _TONES.get(part["code"], ""),
    }
    for reason in part["because"]:
        yield from _rows(reason, depth + 1)


def _place(part: dict[str, Any]) -> str:
    return part["place"]["short"] if part["place"] else ""


def _topic(question: str) -> str:
    return question.partition(" ")[0]


def _name(question: str) -> str:
    return question.partition(" ")[2] or {"ready": "init states"}.get(question, "behaviour tree")


def _after(items: list[Any], current: Any, step: int) -> Any:
    return items[(items.index(current) + step) % len(items)] if current in items else items[0]


def _around(items: list[Any], current: Any, count: int) -> list[Any]:
    at = items.index(current) if current in items else 0
    first = max(0, min(at - count // 2, len(items) - count))
    return items[first : first + count]
