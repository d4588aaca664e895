"""The strip along the bottom of a replay: where it is, and which keys do what."""

from typing import Any

from sheliak.gameplay.hud import Panel

from ..render import Display
from ..ui import Screen
from ..ui.screen import VIRTUAL_HEIGHT, VIRTUAL_WIDTH

HEIGHT = 52
_MARGIN = 20
_TRACK = VIRTUAL_WIDTH - 2 * _MARGIN
_KEYS = (
    "Space  pause      Left Right  seek      Up Down  speed      , .  step      "
    "Tab  player      F  free camera      H  hide      Esc  quit"
)
_FREE_KEYS = (
    "Space  pause      Left Right  seek      Up Down  speed      W A S D Q E  fly      "
    "Drag  look      Tab  player      H  hide"
)


def _label(text: str, **look: Any) -> dict[str, Any]:
    return {"type": "Label", "text": text, "size": 15, **look}


def _strip() -> Panel:
    status = [
        _label("{state}", weight="black", tracking=0.06, colour="#accent"),
        _label("{time}"),
        _label("{who}", weight="bold", max_width=260),
    ]
    track = {"width": _TRACK, "height": 7, "offset": (_MARGIN, 9), "colour": "#accent"}
    hints = {"size": 13, "weight": "regular", "anchor": "top_right", "offset": (-_MARGIN, 26)}
    children = [
        {"type": "Bar", "value": "share", "background": "#white @ 0.2", **track},
        {"type": "Panel", "layout": "row", "gap": 16, "offset": (_MARGIN, 24), "children": status},
        _label("{hints}", colour="#text @ 0.75", **hints),
    ]
    inner = {"type": "Panel", "anchor": "bottom", "width": VIRTUAL_WIDTH, "height": HEIGHT}
    return Panel.model_validate(
        {
            "anchor": "bottom",
            "width": "fill",
            "height": HEIGHT,
            "background": "#ink",
            "visible": "shown",
            "children": [{**inner, "children": children}],
        }
    )


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


class Timeline:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._values: dict[str, Any] = {"shown": True}
        self.screen = Screen(display.base, self._values, lambda *_: None)
        self.screen.add(_strip())

    def close(self) -> None:
        self.screen.close()

    @property
    def share_of_window(self) -> float:
        """Of its height."""
        return HEIGHT * self._scale / self._display.size[1]

    def covers(self, y: float) -> bool:
        return y >= self._display.size[1] - HEIGHT * self._scale

    def share_at(self, x: float) -> float:
        """Where a column of the window falls along the track, from 0 to 1."""
        share = (x - self._display.size[0] / 2) / (_TRACK * self._scale) + 0.5
        return min(max(share, 0.0), 1.0)

    def show(self, state: str, now: float, length: float, share: float, who: str | None) -> None:
        """`who` is the player who is followed."""
        self._values |= {
            "state": state,
            "time": f"{_clock(now)} / {_clock(length)}",
            "share": share,
            "who": "Free camera" if who is None else who,
            "hints": _FREE_KEYS if who is None else _KEYS,
        }

    def update(self, dt: float, *, shown: bool) -> None:
        self._values["shown"] = shown
        self.screen.update(dt)

    @property
    def _scale(self) -> float:
        width, height = self._display.size
        return min(width / VIRTUAL_WIDTH, height / VIRTUAL_HEIGHT)
