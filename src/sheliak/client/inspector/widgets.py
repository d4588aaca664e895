"""The inspector's panels: lists on the left, the answer on the right, the aim clear between."""

from sheliak.gameplay.hud import Markers, Widget

from ..debug.widgets import label, panel, rows
from .browser import ACTOR_ROWS, ANSWER_LINES, QUESTION_ROWS

_BACKGROUND = "#ink @ 0.95"
_TONE = (
    "#ff9a8a if item.tone == 'bad' else #8fe6a4 if item.tone == 'good' "
    "else #accent if item.tone == 'heading' else #text"
)
_HELP = (
    "Left, Right: actor    Enter: the one aimed at",
    "Up, Down: question    [ ]: kind of question",
    "P: pause    Full stop: one tick    F4: close",
)


def inspector_widgets() -> tuple[Widget, ...]:
    tag = panel(
        label("{item.text}", 14, colour="#ink"),
        anchor="bottom",
        offset=(0, -44),
        padding=(6, 2),
        background="#gold if item.chosen else #white",
    )
    return Markers.model_validate({"items": "tags", "row": tag, "limit": 2}), _lists(), _answer()


def _heading(text: str) -> Widget:
    return label(text, 12, weight="bold", tracking=0.12, colour="#accent")


def _choice(*cells: Widget) -> Widget:
    chosen = "#gold if item.chosen else #ink @ 0"
    return panel(*cells, layout="row", width=270, padding=(6, 1), background=chosen)


def _lists() -> Widget:
    text = "#ink if item.chosen else #text"
    topic = label("{item.topic}", 15, width=82, colour="#ink if item.chosen else #muted")
    return panel(
        label("{'Inspector, paused' if paused else 'Inspector'} at {time} s", 18, weight="bold"),
        _heading("ACTOR {actor_count}"),
        rows("actors", _choice(label("{item.text}", 15, colour=text, max_width=258)), ACTOR_ROWS),
        _heading("ASK WHY"),
        rows(
            "questions",
            _choice(topic, label("{item.text}", 15, colour=text, max_width=176)),
            QUESTION_ROWS,
        ),
        *(label(line, 13, weight="regular", colour="#muted") for line in _HELP),
        offset=(10, 10),
        padding=(10, 8),
        gap=4,
        background=_BACKGROUND,
    )


def _answer() -> Widget:
    def place(path: str) -> Widget:
        return label(f"{{{path}}}", 12, colour="#muted", visible=path, max_width=490)

    text = label("{item.text}", 15, weight="regular", colour=_TONE, lines=12, max_width=490)
    reason = panel(
        label("{item.indent}", 15),
        panel(
            panel(text, place("item.beside"), layout="row", gap=10, align="centre"),
            place("item.place"),
        ),
        layout="row",
        padding=(0, 1),
    )
    return panel(
        label("{asked}", 14, colour="#accent", max_width=540),
        label("{verdict}", 19, weight="bold", colour="#gold", lines=3, max_width=540),
        place("place"),
        label("Page Up: {above} more", 13, colour="#gold", visible="above"),
        rows("reasons", reason, ANSWER_LINES),
        label("Page Down: {below} more", 13, colour="#gold", visible="below"),
        anchor="top_right",
        offset=(-10, 10),
        width=570,
        padding=(12, 8),
        gap=4,
        background=_BACKGROUND,
    )
