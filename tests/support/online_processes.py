"""Programs for tests that need real processes: `sheliak serve` observed, and a scripted client.

Each writes what it saw of every fifth tick, and of the last, to a file of MessagePack.
"""

import random
import sys
import time
from pathlib import Path

import msgspec

from sheliak import Command
from sheliak.cli import main
from sheliak.core import Request
from sheliak.match import open_catalog
from sheliak.match.deltas import rounded
from sheliak.match.frames import Frame, decode_frame, encode, state_of
from sheliak.net import Connection, ConnectionState, Server

INPUTS = ("Input.Weapon.Fire", "Input.Jump", "Input.Ability")


def noteworthy(tick, finished):
    return finished or tick % 5 == 0


def actors_for(scene, me):
    """What a viewer should know, taken from the match itself and not from what was sent."""
    actors = tuple(
        state_of(actor, owner=actor.owner == me)
        for actor in scene.actors.values()
        if actor.owner == me or actor.kind != "controller"
    )
    return encode(rounded(decode_frame(encode(Frame(0, me, actors)))).actors)


def serve(out, *arguments):
    seen, poll = {}, Server.poll

    def observed(server):
        wait, match = poll(server), server.match
        if noteworthy(match.tick, match.finished):
            for player in server.players:
                key = f"{match.seed}/{player.id}/{match.tick}"
                if key not in seen:
                    seen[key] = actors_for(match.scene, player.id)
        return wait

    Server.poll = observed
    sys.argv = ["sheliak", "serve", *arguments]
    try:
        main()
    finally:
        Path(out).write_bytes(encode(seen))


def plain(value):
    return msgspec.msgpack.decode(encode(value))


def strays(replica):
    """The replicated fields of others' actors that do not hold what the last frame says."""
    found = set()
    for state in replica.frame.actors:
        actor = replica.scene.actors[state.id]
        for name, values in state.components.items() if not replica.owns(state.id) else ():
            for field, value in values.items() if name in actor.components else ():
                held = getattr(actor.components[name], field)
                if not isinstance(held, set | frozenset) and plain(held) != plain(value):
                    found.add(f"{name}.{field}")
    return found


def play(out, address, name, content, *overrides):
    """Play the first match to its end, and leave once the next has begun."""
    catalog, dice = open_catalog(content, overrides), random.Random(name)
    inputs = [tag for tag in catalog.tags if tag.startswith(INPUTS)]
    report = {"frames": {}, "strays": set(), "finished": False}
    command, first, due = Command(), None, time.monotonic()
    give_up = due + 400
    with Connection(address, catalog, name=name) as link:
        while link.state is not ConnectionState.CLOSED and time.monotonic() < give_up:
            time.sleep(max(due - time.monotonic(), 0))
            due = max(due, time.monotonic() - 0.2) + 1 / 30 / link.pace
            link.poll()
            if link.state is not ConnectionState.PLAYING:
                continue
            replica, frame = link.replica, link.replica.frame
            if replica is not (first := first or replica):
                report["next"] = link.experience_id
                break
            report["finished"] = finished = replica.game.state.finished
            report["latency"], report["last"] = link.latency, f"{frame.viewer}/{frame.tick}"
            if noteworthy(frame.tick, finished):
                report["frames"][report["last"]] = encode(frame.actors)
                report["strays"] |= strays(replica)
            if dice.random() < 0.1:
                move, held = (dice.uniform(-1, 1), 1), dice.sample(inputs, dice.randrange(2))
                command = Command(move=move, yaw=dice.uniform(0, 360), held=held)
            asks = (Request("pick"),) if dice.random() < 0.05 else ()
            link.send(msgspec.structs.replace(command, requests=asks))
        report["reason"] = link.reason
    Path(out).write_bytes(encode(report))


if __name__ == "__main__":
    {"serve": serve, "play": play}[sys.argv[1]](*sys.argv[2:])
