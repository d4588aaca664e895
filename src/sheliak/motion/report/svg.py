"""A plot with axes, as SVG. Whatever text goes in stays text."""

from collections.abc import Iterable
from html import escape
from math import ceil, floor, log10

Span = tuple[float, float]

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 14, 24, 44


def text(value: object) -> str:
    shown = (sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(value))
    return escape("".join(shown))


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Plot:
    """Marks are placed in the units of its axes, and styled by the page's classes."""

    def __init__(self, title: str, size: tuple[int, int], x: Span, y: Span) -> None:
        self._title, self._size, self.x, self.y = title, size, x, y
        self._inner = (size[0] - _LEFT - _RIGHT, size[1] - _TOP - _BOTTOM)
        self._marks: list[str] = []

    @classmethod
    def to_scale(cls, title: str, size: tuple[int, int], x: Span, y: Span) -> "Plot":
        """One whose axes show at least these spans, at the same scale."""
        plot = cls(title, size, x, y)
        scale = max((high - low) / n for (low, high), n in zip((x, y), plot._inner, strict=True))
        plot.x, plot.y = (
            ((low + high - scale * n) / 2, (low + high + scale * n) / 2)
            for (low, high), n in zip((x, y), plot._inner, strict=True)
        )
        return plot

    def axes(self, across: str, upward: str) -> None:
        (left, right), (low, high) = self.x, self.y
        for value in _ticks(self.x, self._inner[0] / 60):
            self.line([(value, low), (value, high)], "grid")
            self.label(value, low, f"{value:g}", dy=17)
        for value in _ticks(self.y, self._inner[1] / 40):
            self.line([(left, value), (right, value)], "grid")
            self.label(left, value, f"{value:g}", "end", dx=-7, dy=4)
        self.label((left + right) / 2, low, across, "axis", dy=37)
        x, y = 13, _TOP + self._inner[1] // 2
        turned = f'transform="translate({x} {y}) rotate(-90)"'
        self._marks.append(f'<text class="axis" {turned}>{text(upward)}</text>')

    def line(self, points: Iterable[Iterable[float]], style: str) -> None:
        places = " ".join("{:.1f},{:.1f}".format(*self._at(*point)) for point in points)
        self._marks.append(f'<polyline class="{style}" points="{places}"/>')

    def box(self, x: Span, y: Span, style: str, tip: str = "", opacity: float = 1.0) -> None:
        (x0, y0), (x1, y1) = self._at(x[0], y[0]), self._at(x[1], y[1])
        corner = f'x="{min(x0, x1):.1f}" y="{min(y0, y1):.1f}"'
        size = f'width="{abs(x1 - x0):.1f}" height="{abs(y1 - y0):.1f}" opacity="{opacity:.2f}"'
        hover = f"<title>{text(tip)}</title>" if tip else ""
        self._marks.append(f'<rect class="{style}" {corner} {size}>{hover}</rect>')

    def dot(self, x: float, y: float, radius: float, style: str) -> None:
        x, y = self._at(x, y)
        self._marks.append(f'<circle class="{style}" cx="{x:.1f}" cy="{y:.1f}" r="{radius}"/>')

    def label(
        self, x: float, y: float, words: object, style: str = "", dx: float = 0, dy: float = 0
    ) -> None:
        x, y = self._at(x, y)
        place = f'x="{x + dx:.1f}" y="{y + dy:.1f}"'
        self._marks.append(f'<text class="{style}" {place}>{text(words)}</text>')

    def __str__(self) -> str:
        box = 'viewBox="0 0 {} {}"'.format(*self._size)
        return (
            f'<svg {box} role="img" aria-label="{text(self._title)}">{"".join(self._marks)}</svg>'
        )

    def _at(self, x: float, y: float) -> tuple[float, float]:
        across = (x - self.x[0]) / (self.x[1] - self.x[0])
        upward = (y - self.y[0]) / (self.y[1] - self.y[0])
        return _LEFT + across * self._inner[0], _TOP + (1 - upward) * self._inner[1]


def _ticks(span: Span, most: float) -> list[float]:
    low, high = sorted(span)
    step = round_step((high - low) / most)
    return [step * index for index in range(ceil(low / step), floor(high / step) + 1)]
