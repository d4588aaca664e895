"""Small matches on a flat yard, and ways to pose their players."""

from functools import cache
from pathlib import Path

from sheliak import Command, Match
from sheliak.core import angles_of
from sheliak.gameplay import Hits, QuickBar
from sheliak.match import open_catalog
from sheliak.physics import Movement

ROOT = Path(__file__).parents[2]
FEATURES = Path(__file__).parent / "features"
FIRE = "Input.Weapon.Fire"
STEADY = ("shooter:items/rifle.weapon.spread=0", "shooter:items/pistol.weapon.spread=0")


@cache
def catalog(*overrides):
    return open_catalog(FEATURES, overrides)


def open_match(*overrides, experience="range", **options):
    return Match(experience, catalog=catalog(*overrides), **options)


def heard(match, channel):
    """A list that fills with a channel's messages."""
    messages = []
    match.listen(channel, messages.append, descendants=True)
    return messages


def place(player, position):
    player.pawn.get(Movement).teleport(position)


def face_off(match, distance=10.0):
    """Two enemies, the first looking along +Y at the second."""
    ada, bob = match.join("Ada"), match.join("Bob")
    place(ada, (0, 0, 0))
    place(bob, (0, distance, 0))
    match.run(0.2)
    return ada, bob


def aim(shooter, target, height=1.1, **fields):
    """A command that looks at a point on the target."""
    line = target.pawn.position + (0, 0, height) - shooter.pawn.get(Movement).eye  # noqa: RUF005
    yaw, pitch = angles_of(line)
    return Command(yaw=yaw, pitch=pitch, **fields)


def hold(match, commands, seconds):
    for _ in range(round(seconds * match.tick_rate)):
        match.step(commands)


def hurt(match, victim, amount, by=None):
    """Queue damage, which lands in the next tick."""
    match.scene.get(Hits).deal(victim.pawn, amount, by and by.pawn)


def rounds(player):
    counters = player.pawn.get(QuickBar).item.counters
    return counters.count("Ammo.Magazine"), counters.count("Ammo.Spare")


def set_rounds(player, magazine, spare):
    counters = player.pawn.get(QuickBar).item.counters
    for tag, count in (("Ammo.Magazine", magazine), ("Ammo.Spare", spare)):
        counters.add(tag, count - counters.count(tag))
