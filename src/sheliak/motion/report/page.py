"""Puts the report together."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from ...core import SheliakError
from ...core.storage import atomic_write
from ..matching import Database
from . import plots
from .coverage import REASONS, ClipFigures, Need, clip_figures, needs, top_speed, travels
from .route import Run, drive
from .svg import text

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_BAR_PIXELS = 170


def write_report(database: Database, path: str | PathLike[str], title: str = "Motion") -> None:
    """Write one HTML page about the speeds and turns that it covers, its gaps and foot slide."""
    page = "\n".join(_page(database, title))
    try:
        with atomic_write(Path(path)) as stream:
            stream.write(page.encode())
    except OSError as error:
        raise SheliakError(f"{path}: cannot be written: {error.strerror}") from None


def _page(database: Database, title: str) -> Iterator[str]:
    clips, wanted, run = clip_figures(database), needs(database), drive(database)
    frames = sum(clip.frames for clip in clips)
    slide = sum(clip.slide * clip.frames for clip in clips) / max(frames, 1)
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    yield '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    yield f"<title>Motion report: {text(title)}</title><style>\n{style}</style></head><body>"
    yield f"<h1>Motion report: {text(title)}</h1>"
    rate, mirrored = database.settings.rate, ", mirrored" * database.settings.mirror
    tiles = {
        f"clips, {frames / rate:.0f} s in all": len(clips),
        f"frames{mirrored}": f"{len(database):,}",
        "top speed": f"{top_speed(database):.1f} m/s",
        "gaps": sum(not need.met for need in wanted),
        "slide, in the clips": f"{slide * 100:.2f} cm",
        "slide, steered": f"{run.slide() * 100:.2f} cm",
    }
    yield '<div class="tiles">'
    yield from (f"<div><b>{value}</b>{label}</div>" for label, value in tiles.items())
    yield "</div>"
    if not travels(database):
        yield '<p class="alert">These clips stay in place. Motion matching needs clips that'
        yield "travel: export them with their root motion.</p>"
    yield from _coverage(database)
    yield from _gaps(wanted)
    yield from _route(run, slide)
    yield from _clips(database, clips, slide)
    yield "</body></html>\n"


def _coverage(database: Database) -> Iterator[str]:
    yield "<h2>Speeds and turns covered</h2>"
    yield "<p>Seconds of motion that a search can land on. Blank cells have none."
    for level, words in enumerate(
        (f"under {plots.SHADES[0]:g}", *map("{:g}+".format, plots.SHADES))
    ):
        yield f'<span class="key main" style="opacity:{plots.shade(level):.2f}"></span>{words} s'
    both = f"{plots.speeds_and_turns(database)}{plots.directions(database)}"
    yield f'</p><div class="pair">{both}</div>'


def _gaps(wanted: Sequence[Need]) -> Iterator[str]:
    def row(need: Need) -> tuple[str, ...]:
        return text(need.movement), f"{need.seconds:.1f}&nbsp;s", f"{need.wanted:.1f}&nbsp;s"

    yield "<h2>Gaps</h2>"
    if gaps := [(*row(need), text(need.advice)) for need in wanted if not need.met]:
        yield "<p>Where there is too little, the character bends the nearest clip to fit, and its"
        yield "feet suffer. Ignore what your game never asks for.</p>"
        yield _table(("Movement", "Has", "Needs", "What to capture"), gaps)
    else:
        yield "<p>None: it has enough of every common movement.</p>"
    if met := [row(need) for need in wanted if need.met]:
        yield f"<details><summary>Well covered: {len(met)} of {len(wanted)}</summary>"
        yield _table(("Movement", "Has", "Needs"), met) + "</details>"


def _route(run: Run, source: float) -> Iterator[str]:
    yield "<h2>Foot slide over a steered route</h2>"
    yield f"<p>Slide is how far a planted toe moves in a frame, at {run.rate:g} frames a second."
    yield f"Orange bars are above the clips' own mean. The body kept within {run.farthest:.2f} m"
    yield 'of its capsule.</p><p><span class="key ink"></span>capsule'
    yield '<span class="key main"></span>left foot<span class="key other"></span>right foot</p>'
    slides = [run.slide(frames) for _, frames in run.legs]
    rows = [
        (
            f"{number}. {leg.name}",
            f"{leg.speed:.1f}",
            f"{np.mean(run.costs[frames]):.1f}",
            _bar(slide, max(*slides, source), source),
        )
        for number, ((leg, frames), slide) in enumerate(zip(run.legs, slides, strict=True), 1)
    ]
    legs = _table(("Leg", "m/s", "Cost", "Slide, cm"), rows)
    yield f'<div class="pair">{plots.route_map(run)}{legs}</div>'
    yield '<p><span class="key ink"></span>the capsule\'s speed'
    yield f'<span class="key main"></span>that of the frames chosen</p>{plots.route_speeds(run)}'
    yield "<p>The cost rises where no frame is like what was asked for.</p>"
    yield str(plots.route_costs(run))


def _clips(database: Database, clips: Sequence[ClipFigures], mean: float) -> Iterator[str]:
    toes = " and ".join(text(database.skeleton.names[toe]) for toe in database.joints.toes)
    yield "<h2>Foot slide in each clip</h2>"
    yield f"<p>Worst first, measured at {toes}. Orange bars are over twice the mean.</p>"
    worst = max((clip.slide for clip in clips), default=0.0)
    rows = [
        (
            text(clip.name),
            f"{clip.seconds:.1f}",
            f"{clip.slowest:.1f} to {clip.fastest:.1f}",
            f"{abs(clip.turn):.0f}° {'left' if clip.turn > 0 else 'right'}" * (abs(clip.turn) > 10),
            _bar(clip.slide, worst, 2 * mean),
        )
        for clip in sorted(clips, key=lambda clip: -clip.slide)
    ]
    yield _table(("Clip", "Seconds", "Speed, m/s", "Turn", "Slide, cm"), rows)
    if database.skipped:
        yield "<h2>Left out</h2>"
        cuts = [
            (text(name), f"{start:.2f} to {end:.2f}", text(REASONS.get(reason, reason)))
            for name, start, end, reason in database.skipped
        ]
        yield _table(("Clip", "Seconds", "Why"), cuts)


def _bar(slide: float, longest: float, high: float) -> str:
    width = _BAR_PIXELS * slide / (longest or 1.0)
    style = "bar high" if slide > high else "bar"
    return f'<span class="{style}" style="width:{width:.0f}px"></span>{slide * 100:.3f}'


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Its cells are already HTML."""
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(head)}</th></tr>\n{body}</table>"
