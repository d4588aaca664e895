"""Small SVG charts, each the size of a table's cell. The style sheet colours them."""

from collections.abc import Sequence

import numpy as np

from .markup import Markup, tag
from .statistics import WinRate

_WIDTH, _MARGIN = 340, 18
_BINS = 32


def _x(share: float) -> float:
    return round(_MARGIN + share * (_WIDTH - 2 * _MARGIN), 1)


def _svg(height: int, label: str, *shapes: Markup | None) -> Markup:
    return tag("svg", *shapes, width=_WIDTH, height=height, role="img", aria_label=label)


def _bar(start: float, end: float, top: float, height: float, kind: str) -> Markup:
    width = round(_x(end) - _x(start), 1)
    return tag("rect", x=_x(start), y=round(top, 1), width=width, height=height, class_=kind)


def axis(labels: Sequence[str]) -> Markup:
    """Evenly spaced labels, for the head of a column of charts."""
    last = len(labels) - 1
    return _svg(14, "Scale", *(tag("text", t, x=_x(n / last), y=11) for n, t in enumerate(labels)))


def interval_chart(rate: WinRate, fair: float | None) -> Markup | None:
    if rate.rate is None:
        return None
    return _svg(
        26,
        f"Win rate {rate.rate:.1%}",
        _bar(0, 1, 12.5, 1, "rule"),
        _bar(*rate.interval(0.99), 12, 2, "a"),
        _bar(*rate.interval(0.95), 8, 10, "a faint"),
        None if fair is None else tag("path", d=f"M{_x(fair)} 0v26", class_="fair"),
        tag("circle", cx=_x(rate.rate), cy=13, r=4, class_="a"),
    )


def histogram(values: Sequence[float], most: float) -> Markup:
    counts, _ = np.histogram(values, _BINS, (0, most))
    heights = [round(36 * count / max(counts.max(), 1), 1) for count in counts.tolist()]
    bars = [_bar(n / _BINS, (n + 0.88) / _BINS, 38 - h, h, "plain") for n, h in enumerate(heights)]
    return _svg(40, "Histogram of lengths", _bar(0, 1, 38, 1, "rule"), *bars)


def stacked_bar(by_a: float, by_others: float, most: float) -> Markup:
    middle, end = by_a / most, (by_a + by_others) / most
    return _svg(16, "Damage", _bar(0, middle, 1, 14, "a"), _bar(middle, end, 1, 14, "b"))
