"""A picture of a bot match, drawn with no display."""

from pathlib import Path

from sheliak.content import Catalog
from sheliak.core import HandleGroup, SheliakError, did_you_mean

from .assets import Assets, read_body
from .audio import Audio
from .local_feed import LocalFeed
from .menu import Menu
from .render import open_display
from .session import Session

_RUN_UP = 1.0
"""Seconds that are animated before the picture, so that poses and effects are in full swing."""


def photograph(
    catalog: Catalog,
    experience: str,
    out: Path,
    *,
    map: str | None = None,
    after: float = 0.0,
    seed: int = 0,
    bots: int | None = None,
    view: str | None = None,
    body: Path | None = None,
    debug: bool = False,
    size: tuple[int, int] = (1280, 720),
) -> None:
    """Look over the first bot's shoulder, with its HUD, or through one of the map's views."""
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise SheliakError(f"{out}: a picture's name must end in .png or .jpg")
    if not out.parent.is_dir():
        raise SheliakError(f"{out}: cannot be written: there is no folder {out.parent}")
    rig = read_body(body)
    with HandleGroup() as parts:
        display = parts.add(open_display(size, offscreen=True, quality="high"))
        audio = parts.add(Audio(display.base, enabled=False))
        menu = parts.add(Menu(catalog))
        menu.load_more(everything=True)
        feed = LocalFeed(Assets(audio), catalog, experience, map=map, seed=seed, bots=bots)
        session = parts.add(Session(audio, feed, body=rig))
        match, views = session.match, session.match.experience.map.views
        if view is not None and view not in views:
            hint = did_you_mean(view, views) or f"; it has {', '.join(views) or 'none'}"
            raise SheliakError(f"{match.experience.map.id} has no view {view!r}{hint}")
        session.replica.game.loader.finish()
        match.run(max(0.0, after - _RUN_UP))
        session.show(display, menu.values, lambda *_: None, menu.picture, view)
        if debug:
            session.toggle_debug()
        clock = match.scene.clock
        while clock.tick < max(2, clock.tick_at(after)):
            session.update(clock.dt / 2)
        # With no run-up, the HUD and the pawns would still be fading in.
        for _ in range(0 if after >= _RUN_UP else 30):
            session.world.update(clock.dt, 1.0)
            session.screen.update(clock.dt)
        if view is not None:
            session.screen.close()
        display.screenshot(out)
