"""Trials of how online play feels, judged only by what a client can see.

Each takes a `Pair`, so the same one runs over a link, over simulated packets, and in real time:
`python -m tests.support.trials ADDRESS` prints the figures of them all as JSON.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from math import dist
from pathlib import Path
from random import Random

from sheliak import Command, Match
from sheliak.core import Vec3, angles_of
from sheliak.gameplay import QuickBar
from sheliak.match import Replica, open_catalog
from sheliak.motion import Montages
from sheliak.net import Connection, ConnectionState, Link, Server
from sheliak.physics import Movement
from tests.support.relay import ROUGH, MemoryNetwork

GALLERY = Path(__file__).with_name("gallery")
FIRE = "Input.Weapon.Fire"
IDLE = Command()
HARMLESS = tuple(
    f"shooter:items/{gun}.weapon.{field}"
    for gun in ("rifle", "pistol")
    for field in ("spread=0", "damage=0.01", "spare=900", "max_spare=900")
)
NO_REWIND = "gallery:experiences/gallery.max_rewind=0"


@cache
def catalog(*overrides):
    return open_catalog(GALLERY, (*HARMLESS, *overrides))


@dataclass
class Pair:
    """The player under trial, and a second whom the trial also drives."""

    replica: Replica
    step: Callable[[Command, Command], None]
    match: Match | None = None

    def run(self, ticks, command=IDLE, other=IDLE):
        for _ in range(ticks):
            self.step(command, other)

    @property
    def other(self):
        """The second's pawn, as the first knows it."""
        replica = self.replica
        return next(p for p in replica.game.players.values() if p is not replica.player).pawn


@contextmanager
def linked(*overrides, latency=0.15, jitter=0.04, loss=0.05, seed=0):
    """With no latency, as a window plays locally."""
    content = catalog(*overrides)
    with (
        Match("gallery", catalog=content) as match,
        Replica(content, "gallery", predict=latency > 0) as replica,
    ):
        ada, bob = match.join("Ada"), match.join("Bob")
        faults = {"jitter": jitter, "loss": loss, "seed": seed} if latency else {}
        link, given = Link(match, replica, ada, latency, **faults), [IDLE]
        bob.controller.pilot = lambda _dt: given[0]

        def step(command, other):
            given[0] = other
            link.tick(command)

        pair = Pair(replica, step, match)
        pair.run(30)
        yield pair


def _connected(links, clock, idle, match=None):
    """Each connection ticks at its own pace; `idle` lets a moment pass."""
    deadline = clock() + 120
    while any(link.state is not ConnectionState.PLAYING for link in links):
        assert clock() < deadline and not any(link.reason for link in links), links[0].reason
        idle()
        for link in links:
            link.poll()
    due = [clock()] * len(links)

    def step(*commands):
        while True:
            for index, link in reversed(list(enumerate(links))):
                link.poll()
                assert not link.reason, link.reason
                if clock() >= due[index]:
                    due[index] = max(due[index], clock() - 0.25) + 1 / (30 * link.pace)
                    link.send(commands[index])
                    if index == 0:
                        return
            idle()

    pair = Pair(links[0].replica, step, match)
    pair.run(90)
    return pair


@contextmanager
def served(*overrides, conditions=ROUGH):
    """A real server and two real connections, on a network and a clock that are simulated."""
    content, network = catalog(*overrides), MemoryNetwork(conditions)
    with ExitStack() as stack:
        server = stack.enter_context(
            Server("gallery", catalog=content, clock=network.clock, socket=network.socket())
        )
        links = [
            stack.enter_context(
                Connection(
                    server.address, content, name=name, clock=network.clock, socket=network.socket()
                )
            )
            for name in ("Ada", "Bob")
        ]

        def idle():
            network.advance(1 / 120)
            server.poll()

        yield _connected(links, network.clock, idle, server.match)


def heard(pair, channel):
    """The match's messages about the first player's deeds, as they reach the replica."""
    messages, me = [], pair.replica.pawn.id

    def note(message):
        if message.fields.get("instigator", message.fields.get("actor")) == me:
            messages.append(message)

    pair.replica.scene.messages.listen(channel, note)
    return messages


def played(replica):
    """Counts the cues that it plays, by tag."""
    counts = Counter()
    replica.scene.cues.tap.connect(lambda cue: counts.update([cue.tag]))
    return counts


def rounds(pawn):
    return pawn.get(QuickBar).item.counters.count("Ammo.Magazine")


def respond(pair):
    """What of a step and a shot shows after one tick, a tenth of the way to the next."""
    replica = pair.replica
    pair.run(20)
    cues, start, loaded = played(replica), replica.pose(replica.pawn, 1)[0], rounds(replica.pawn)
    pair.step(Command((1, 0), yaw=0, pitch=60, pressed=FIRE), IDLE)
    shown = {
        "moved": replica.pose(replica.pawn, 0.1)[0].x - start.x > 0.001,
        "spent": rounds(replica.pawn) == loaded - 1,
        "flashed": cues["Cue.Weapon.Fire.Rifle"] == cues["Cue.Weapon.Tracer"] == 1,
    }
    pair.run(20)
    return shown


def wander(pair, ticks, seed=1):
    """The share of ticks whose correction is under 1 cm, while it runs, jumps and dashes alone."""
    replica, random, good = pair.replica, Random(seed), 0
    # Away from the other, since bumping into a pawn cannot be predicted.
    home = replica.pawn.position * 3
    for tick in range(ticks):
        if tick % 8 == 0:
            held = random.choice([(), "Input.Crouch", "Input.Jump", "Input.Ability.Dash"])
            yaw = angles_of(home - replica.pawn.position)[0] + random.uniform(-80, 80)
            command = Command((random.uniform(-1, 1), 1), yaw, held=held)
        before = replica.prediction.corrected
        pair.step(command, IDLE)
        good += replica.prediction.corrected - before < 0.01
    pair.run(30)
    return good / ticks


def shoot(pair, ticks, seed=1):
    """Hold the trigger, aimed dead at where a strafing target is drawn, through its reloads."""
    replica, random, side = pair.replica, Random(seed), 1
    shots, hits, cues = heard(pair, "Weapon.Fired"), heard(pair, "Damage"), played(replica)
    for tick in range(ticks):
        if tick % 15 == 0:
            side = -side
            replica.blend = random.uniform(0.3, 1) if replica.prediction else 1.0
        mark = replica.pose(pair.other, replica.blend)[0] + Vec3(z=1.0)
        yaw, pitch = angles_of(mark - replica.pawn.get(Movement).eye)
        pair.step(Command(yaw=yaw, pitch=pitch, held=FIRE), Command((side, 0), yaw=0))
    pair.run(30)
    return {
        "shots": len(shots),
        "hits": len(hits),
        "flashes": cues["Cue.Weapon.Fire.Rifle"],
        "tracers": cues["Cue.Weapon.Tracer"],
    }


def be_rejected(pair):
    """Dash and strike just after the match has rooted the pawn. Gives what is left over."""
    replica = pair.replica
    pair.run(100)
    pawn, system = replica.pawn, replica.player.abilities

    def state():
        return {
            "tags": system.tags.as_dict(),
            "effects": [effect.name for effect in system.effects],
            "running": [use.grant.name for use in system.running],
            "montages": [montage.id for montage, _ in pawn.get(Montages).showing()],
            "place": [round(value, 2) for value in replica.pose(pawn, 1)[0]],
        }

    before, start = state(), pawn.position
    pair.step(Command(pressed="Input.Trip"), IDLE)
    pair.step(Command(pressed=("Input.Weapon.Melee", "Input.Ability.Dash")), IDLE)
    shown = "Cooldown.Melee" in system.tags and dist(pawn.position, start) > 0.1
    pair.run(45)
    return {"shown": shown, "left": {k: v for k, v in state().items() if v != before[k]}}


def all_trials(pair, moving=900, firing=600):
    return {
        "respond": respond(pair),
        "shoot": shoot(pair, firing),
        "rejected": be_rejected(pair),
        "wander": wander(pair, moving),
    }


if __name__ == "__main__":
    with (
        Connection(sys.argv[1], catalog(), name="Ada") as ada,
        Connection(sys.argv[1], catalog(), name="Bob") as bob,
    ):
        print(
            json.dumps(
                all_trials(_connected([ada, bob], time.monotonic, lambda: time.sleep(0.002)))
            )
        )
