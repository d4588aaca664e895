"""A bare floor on which to try the ninjas' moves."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path

from sheliak import Command, Match
from sheliak.core import Request
from sheliak.gameplay import Game, PawnExtension, PawnTemplate
from sheliak.games.ninja.rules.guards import Guard
from sheliak.match import open_catalog
from sheliak.physics import Movement

NINJAS = ("tansy", "sorrel", "burdock")


@cache
def catalog():
    return open_catalog(Path(__file__).with_name("ninja_band_dojo"))


def open_dojo(**options):
    return Match("dojo", catalog=catalog(), **options)


def pick(ninja, **values):
    return Command(requests=(Request("pick", {"ninja": ninja, **values}),))


@contextmanager
def dojo(*ninjas):
    """The match, then a player for each ninja, all free to move."""
    with open_dojo(players=list(ninjas)) as match:
        match.step()
        match.step({player: pick(player.nickname) for player in match.players})
        match.run(0.2)
        for index, player in enumerate(match.players):
            player.pawn.get(Movement).teleport((-3.0 * index, 0, 0))
        match.run(0.1)
        yield match, *match.players


def press(match, player, ability, seconds=0.0, **fields):
    match.step({player: Command(pressed=(f"Input.Ability.{ability}",), **fields)})
    match.run(seconds)


def soldier(match, position, yaw=0.0, waypoints=()):
    game = match.scene.get(Game)
    template = game.library.get("ninja:pawns/soldier", PawnTemplate)
    settings = {Guard: {"waypoints": waypoints}}
    return game.spawn_pawn(template, position, yaw, team=2, components=settings)


def dummy(match, position):
    """An enemy with no mind, and health to spare."""
    game = match.scene.get(Game)
    pawn = game.spawn_pawn(game.library.get("ninja:pawns/enemy", PawnTemplate), position, team=2)
    for attribute in ("MaxHealth", "Health"):
        pawn.get(PawnExtension).abilities.set_base(attribute, 1000)
    return pawn
