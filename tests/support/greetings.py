"""Matches on an empty square, whose players walk up to each other."""

from functools import cache
from math import cos, radians, sin

from sheliak import Command, Match
from sheliak.gameplay.interactions import Interactor, Offer
from sheliak.match import open_catalog

from .matches import ROOT, place

FEATURES = ROOT / "tests/gameplay/interactions/features"


@cache
def catalog(*overrides):
    return open_catalog(FEATURES, overrides)


def open_square(*overrides, **options):
    return Match("square", catalog=catalog(*overrides), **options)


def interactor(player):
    return player.pawn.get(Interactor)


def offer(match, player, name, **fields):
    """Offer it until the pawn starts any interaction."""
    asset = match.game.library.get(f"base:interactions/{name}")
    handle = interactor(player).offer(Offer(interaction=asset, **fields))
    interactor(player).started.connect(lambda _: handle.close())


def arrive(match, *places):
    """A player at each (x, y, yaw), and the commands that walk them straight on."""
    players = [match.join(f"P{len(match.players)}") for _ in places]
    for player, (x, y, yaw) in zip(players, places, strict=True):
        place(player, (x, y, 0))
        match.step({player: Command(yaw=yaw)})
    match.run(0.1)
    return players, {player: Command(move=(0, 1)) for player in players}


def ring(count, radius=2.5, skew=0.0, centre=(0, 0)):
    """Places around a circle, facing its middle but for `skew`."""
    yaws = [360 * index / count for index in range(count)]
    x, y = centre
    return [(x + radius * sin(radians(a)), y - radius * cos(radians(a)), a + skew) for a in yaws]


def approach(match, name, skew=0.0):
    """Players who offer an interaction and are about to walk into it, and their commands."""
    if name == "takedown":
        players, commands = arrive(match, (0.2, -3, skew), (0, 0, 0))
        offer(match, players[0], name, roles=("attacker",))
        offer(match, players[1], name, roles=("victim",))
        return players, {players[0]: commands[players[0]]}
    players, commands = arrive(match, *ring(3 if name == "cheer" else 2, skew=skew))
    for player in players:
        offer(match, player, name)
    return players, commands


def until(match, commands, done, seconds=8.0):
    for _ in range(round(seconds * match.tick_rate)):
        match.step(commands)
        if done():
            return True
    return False
