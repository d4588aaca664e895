"""A batch's report: one HTML file, with no script and nothing to fetch."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from math import ceil

import numpy as np

from sheliak.gameplay.maps import Map

from . import charts
from .heat_maps import HEAT, Overview, heat_picture
from .markup import Markup, joined, table, tag
from .plan import Plan
from .records import Death, Weapon
from .statistics import Group, WinRate, win_rate
from .table import Row

MOST_ROWS = 2000
MOST_HEAT_MAPS = 24
"""Variants."""

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_RATE_HEADS = ("Won", "Lost", "Drawn", "Win rate", "95 % interval", "99 % interval")
_PERCENTS = ("0 %", "25 %", "50 %", "75 %", "100 %")


def report_of(plan: Plan, groups: list[Group], rows: list[Row]) -> str:
    title = (
        f"{plan.variants[0].experience.title or plan.settings.experience}: {len(rows):,} matches"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(files(__package__).joinpath("report.css").read_text("utf-8"))),
    )
    body = tag(
        "body",
        tag("h1", title),
        _settings(plan),
        *(tag("p", text, class_="notice") for text in _notices(plan, groups, rows)),
        *_win_rates(groups),
        *_lengths(groups),
        *_weapons(groups),
        *_deaths(groups),
        *_matches(plan, rows),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _settings(plan: Plan) -> Markup:
    settings = plan.settings
    facts = [
        ("Experience", settings.experience),
        ("Seeds", f"{settings.seed} to {settings.seed + settings.matches - 1}"),
        ("Bots", settings.bots),
        ("Stopped after", None if settings.seconds is None else f"{settings.seconds:g} s"),
        *(("Side", f"{name}={value}") for name, value in settings.sides.items()),
        *(("Sweep", f"{path}={','.join(values)}") for path, values in settings.sweeps),
        *(("Set", text) for text in settings.overrides),
    ]
    return tag("dl", *(joined((tag("dt", k), tag("dd", v))) for k, v in facts if v is not None))


def _notices(plan: Plan, groups: list[Group], rows: list[Row]) -> Iterator[str]:
    if len(rows) < plan.settings.total:
        yield f"{plan.settings.total - len(rows):,} matches are still to play: resume the batch."
    wrong = Counter(p.outcome.status for g in groups for p in g.played if not p.outcome.sound)
    if wrong:
        counts = ", ".join(f"{count:,} {status}" for status, count in wrong.items())
        yield f"Left out of every figure, and listed at the end: {counts}."
    if unsettled := sum(not one.result_for(1) for group in groups for one in group.sound):
        yield f"{unsettled:,} matches ended with no result, and count in no win rate."
    hashes = {tuple(one.outcome.hash for one in group.played) for group in groups}
    if len(groups) > 1 and len(hashes) == 1 and groups[0].sound:
        yield "Every variant played the very same matches: what is swept made no difference."


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f} %"


def span(rate: WinRate, confidence: float) -> str:
    low, high = rate.interval(confidence)
    return "–" if rate.rate is None else f"{100 * low:.1f} to {100 * high:.1f}"


def _rate_cells(rate: WinRate, fair: float | None) -> tuple[object, ...]:
    figures = (tag("b", percent(rate.rate)), span(rate, 0.95), span(rate, 0.99))
    return rate.wins, rate.losses, rate.draws, *figures, charts.interval_chart(rate, fair)


def _win_rates(groups: list[Group]) -> Iterator[Markup]:
    yield tag("h2", "Win rate of side A")
    yield tag(
        "p",
        "Side A plays as each team in turn, and side B as the rest. The band is the 95 % Wilson "
        "interval, the line the 99 %, and the dashes mark what equal sides would win.",
    )
    heads = (*_RATE_HEADS, charts.axis(_PERCENTS))
    rows = [(g.variant.label, *_rate_cells(win_rate(g.played), g.fair_rate)) for g in groups]
    yield table(("Variant", *heads), rows, "figures")
    rows = [
        (
            _within(groups, group, group.variant.experience.teams[team - 1].name),
            *_rate_cells(win_rate(group.played, team), group.fair_rate),
        )
        for group in groups
        for team in (group.variant.overrides if group.fair_rate else ())
    ]
    if rows:
        yield tag("h2", "Win rate by team")
        yield tag("p", "Whichever side played as it. A lead here comes from the map or the rules.")
        yield table(("Team", *heads), rows, "figures")


def _within(groups: list[Group], group: Group, name: str) -> Markup:
    return joined((f"{group.variant.label} · " if len(groups) > 1 else None, tag("b", name)))


def _lengths(groups: list[Group]) -> Iterator[Markup]:
    yield tag("h2", "Match lengths")
    yield tag("p", "Seconds of play until the result, or until a match without one was stopped.")
    lengths = [(g, [one.length or 0.0 for one in g.sound]) for g in groups if g.sound]
    most = 4 * ceil(max((max(values) for _, values in lengths), default=0) / 4) or 4
    scale = charts.axis([f"{most * n // 4} s" for n in range(5)])
    rows = [
        (
            group.variant.label,
            *(f"{value:.1f}" for value in np.percentile(values, (0, 10, 50, 90, 100))),
            charts.histogram(values, most),
        )
        for group, values in lengths
    ]
    yield table(
        ("Variant", "Shortest", "10 %", "Median", "90 %", "Longest", scale), rows, "figures"
    )


def _weapon_means(group: Group) -> list[tuple[str, float, float, float]]:
    """Damage by side A, damage by the others, and kills, for each weapon: the most damage first."""
    sound, uses = group.sound, defaultdict[str, list[Weapon]](list)
    for one in sound:
        for name, weapon in one.outcome.weapons.items():
            uses[name].append(weapon)
    means = [
        (
            name,
            sum(use.damage_by_a for use in used) / len(sound),
            sum(use.damage_by_others for use in used) / len(sound),
            sum(use.kills for use in used) / len(sound),
        )
        for name, used in uses.items()
    ]
    return sorted(means, key=lambda mean: (-mean[1] - mean[2], mean[0]))


def _weapons(groups: list[Group]) -> Iterator[Markup]:
    yield tag("h2", "Damage by weapon")
    means = [(group, _weapon_means(group)) for group in groups]
    most = max((a + b for _, found in means for _, a, b, _ in found), default=0.0)
    if most <= 0:
        yield tag("p", "No damage was dealt.")
        return
    yield tag("p", "Health taken in the mean match.")
    rows = []
    for group, found in means:
        total = sum(a + b for _, a, b, _ in found) or 1.0
        for name, a, b, kills in found:
            label = _within(groups, group, name.partition(":items/")[2] or name)
            figures = (f"{a:,.1f}", f"{b:,.1f}", percent((a + b) / total), f"{kills:.2f}")
            rows.append((label, *figures, charts.stacked_bar(a, b, most)))
    sides = (tag("span", "■ By side A", class_="a"), tag("span", "■ By others", class_="b"))
    yield table(("Weapon", *sides, "Share", "Kills", ""), rows, "figures")


def _deaths_in(group: Group) -> list[Death]:
    return [death for one in group.sound for death in one.outcome.deaths]


def _deaths(groups: list[Group]) -> Iterator[Markup]:
    yield tag("h2", "Heat maps of deaths")
    deadly = [group for group in groups if _deaths_in(group)]
    if not deadly:
        yield tag("p", "Nobody died.")
        return
    colours = ",".join(f"rgb({r} {g} {b}/{a / 255:.2f})" for r, g, b, a in HEAT)
    key = tag("span", class_="heat", style=f"background:linear-gradient(90deg,{colours})")
    yield tag("p", "From above, with +Y up; higher ground is lighter. Few", key, "many.")
    if len(deadly) > MOST_HEAT_MAPS:
        yield tag("p", f"Only the first {MOST_HEAT_MAPS} variants are drawn.")
    deadly, levels = deadly[:MOST_HEAT_MAPS], list[Map]()
    for group in deadly:
        if (level := group.variant.experience.map) not in levels:
            levels.append(level)
            here = [other for other in deadly if other.variant.experience.map == level]
            yield from _heat_maps(level, here, f"map{len(levels)}")


def _heat_maps(level: Map, groups: list[Group], name: str) -> Iterator[Markup]:
    view = Overview(level, [death for group in groups for death in _deaths_in(group)])
    yield tag("style", Markup(f".{name} img{{background-image:url({view.ground()})}}"))
    place = f"{level.title or level.id}, {view.metres[0]:.0f} × {view.metres[1]:.0f} m"
    for group in groups:
        deaths = _deaths_in(group)
        parts = {
            "Everyone": deaths,
            "Side A": [death for death in deaths if death.of_a],
            "The others": [death for death in deaths if not death.of_a],
        }
        whole, *sides = (view.density(part) for part in parts.values())
        # The sides share a scale, so that they can be compared.
        shares = [whole / whole.max(), *(side / np.max(sides) for side in sides)]
        figures = [
            tag(
                "figure",
                tag("img", src=heat_picture(share), alt=f"Where deaths fell: {who}"),
                tag("figcaption", f"{who}: {len(part):,}"),
            )
            for (who, part), share in zip(parts.items(), shares, strict=True)
        ]
        yield tag("p", tag("b", group.variant.label), f" · {place}")
        yield tag("div", *figures, class_=f"maps {name}")


def _matches(plan: Plan, rows: list[Row]) -> Iterator[Markup]:
    def listed(chosen: list[Row], *names: str) -> Iterator[Markup]:
        names = ("match", *(path for path, _ in plan.settings.sweeps), "seed", "status", *names)
        lines = [tag("tr", *(tag("th", name) for name in names))]
        for row in chosen[:MOST_ROWS]:
            lines.append(tag("tr", *(tag("td", row[name]) for name in names)))
            lines.append(tag("tr", tag("td", tag("code", row["replay"]), colspan=len(names))))
        yield tag("div", tag("table", *lines, class_="rows"), class_="scroll")
        if len(chosen) > MOST_ROWS:
            yield tag("p", f"These are the first {MOST_ROWS:,}; matches.csv has them all.")

    if wrong := [row for row in rows if row["error"]]:
        yield tag("h2", "Matches that went wrong")
        yield from listed(wrong, "error")
    yield tag("h2", "Replay a match")
    yield tag(
        "p",
        "Each command plays its row again, to the same hash. To watch it, add ",
        tag("code", "--record match.replay"),
        " and then run ",
        tag("code", "sheliak replay match.replay"),
        ".",
    )
    every = listed(rows, "a_result", "winner_name", "hash")
    yield tag("details", tag("summary", f"{len(rows):,} matches"), *every, open="")
