"""Opens a window and runs it until the player quits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from sheliak.content import Catalog
from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay.roster import Slot
from sheliak.gameplay.saves.store import user_saves
from sheliak.match import Match
from sheliak.match.recording import numbered
from sheliak.net.passwords import check_password

from .app import App
from .assets import read_body
from .local_feed import not_for_two
from .menu import FRONT_END
from .online.page import address_in
from .settings import SettingsFile
from .window import open_window


def play(
    catalog: Catalog,
    experience: str = FRONT_END,
    *,
    map: str | None = None,
    bots: int | None = None,
    skill: Sequence[str] | None = None,
    seed: int | None = None,
    latency: float = 0.0,
    players: int = 1,
    roster: Sequence[Slot] | None = None,
    name: str | None = None,
    body: Path | None = None,
    saves: Path | None = None,
    record: Path | None = None,
) -> None:
    """Open a window on an experience, and return when the player quits.

    `body` is a character's file, for the first player's pawn to look like. `name` stands in for
    the one in the settings. Each match is recorded to `record`, numbered from the second on.
    A `roster` joins after the window's players, in place of the experience's own and its bots.
    """
    experience = catalog.resolve(experience, "experiences")
    map = map and catalog.resolve(map, "maps")
    if players not in (1, 2):
        raise SheliakError(f"a window holds 1 or 2 players, not {players}")
    if players > 1:
        _check_split_screen(catalog, experience)
    if record is not None and not record.parent.is_dir():
        raise SheliakError(f"{record}: cannot be written: there is no folder {record.parent}")
    with _opened(catalog, name, body, saves, latency) as app:
        app.sessions.recordings = (record and numbered(record, number) for number in count(1))
        app.open(
            experience, map=map, bots=bots, skill=skill, seed=seed, players=players, roster=roster
        )
        app.run()


def play_online(
    catalog: Catalog,
    address: str,
    *,
    password: str | None = None,
    map: str | None = None,
    name: str | None = None,
    body: Path | None = None,
) -> None:
    """Open a window on the server at `HOST:PORT[#FINGERPRINT]`, and return when the player quits.

    Raises if the player never gets in. A later disconnection leads to the menu.
    """
    server = address_in(address)
    map = map and catalog.resolve(map, "maps")
    if password is not None:
        check_password(password)
    with _opened(catalog, name, body) as app:
        app.join(server, password, map)
        app.run()


@contextmanager
def _opened(
    catalog: Catalog,
    name: str | None,
    body: Path | None,
    saves: Path | None = None,
    latency: float = 0.0,
) -> Iterator[App]:
    rig, file = read_body(body), SettingsFile()
    with HandleGroup() as parts:
        display = parts.add(open_window(catalog, file.settings))
        saves = saves or user_saves()
        yield parts.add(App(display, catalog, latency, file, rig, saves, name=name, watch=True))


def _check_split_screen(catalog: Catalog, experience: str) -> None:
    """Before a window opens. A feature's own actions may allow it too, so this loads the game."""
    with Match(experience, bots=0, catalog=catalog) as match:
        if match.game.local_players < 2:
            raise not_for_two(experience)
