"""What 32 clients cost a server, and whether its memory stays flat.

The first part is an Elimination fight in real time over QUIC on loopback, with the clients in
another process. The second is play with joins, leaves and loss, in simulated time. It runs
every tick, but to be quick exchanges packets only every sixth, unless given `--stride 1`.

    python run.py bench server [--seconds 30] [--round-trip 0.15] [--lockstep] [--minutes 60]
"""

import argparse
import gc
import multiprocessing
import resource
import sys
import time
from collections import Counter
from math import ceil
from pathlib import Path
from random import Random

from server_clients import Client, play

from sheliak.match import open_catalog
from sheliak.net import Server
from sheliak.net.transport import Identity

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.relay import ROUGH, MemoryNetwork

CLIENTS = 32
TICK_RATE = 30
WARM_UP_TICKS = 6 * TICK_RATE
UDP_AND_IP_BYTES = 28
MOST_CORES, MOST_BYTES, MOST_GROWTH = 0.5, 20_000, 0.05


class TickClock:
    """Stands in for the real one when the two processes take turns."""

    now = 0.0

    def __call__(self):
        return self.now


def run_clients(address, delay, lockstep, pipe):
    clients, due, clock = [], time.monotonic(), TickClock()
    options = {"delay": delay, "clock": clock if lockstep else time.monotonic}
    while True:
        word = pipe.recv() if lockstep or pipe.poll() else "tick"
        if word == "stop":
            return
        if word == "totals":
            pipe.send([c.peer.bytes_received + UDP_AND_IP_BYTES * c.datagrams for c in clients])
            continue
        clock.now += 1 / TICK_RATE
        if len(clients) < CLIENTS:
            clients.append(Client(address, f"P{len(clients)}", decodes=not clients, **options))
        play(clients)
        for client in clients:
            if client.peer.closed is not None:
                sys.exit(f"{client.name} was dropped: {client.peer.closed.reason}")
        if lockstep:
            pipe.send("done")
        else:
            due += 1 / TICK_RATE
            time.sleep(max(due - time.monotonic(), 0))


def load(seconds, round_trip, lockstep):
    def serve(ticks):
        last = server.match.tick + ticks
        while server.match.tick < last:
            if not children.is_alive():
                sys.exit("the clients' process has ended")
            clock.now += 1 / TICK_RATE
            spare = server.poll()
            if lockstep:
                pipe.send("tick")
                pipe.recv()
            else:
                time.sleep(spare)

    catalog = open_catalog((), ["experiences/elimination.rules.EliminationScoring.target=100000"])
    context, clock = multiprocessing.get_context("spawn"), TickClock()
    pipe, their_pipe = context.Pipe()
    options = {"identity": Identity.generate(), "clock": clock if lockstep else time.monotonic}
    with Server("elimination", catalog=catalog, bots=0, wait_for=CLIENTS, **options) as server:
        arguments = (server.address, ceil(round_trip * TICK_RATE), lockstep, their_pipe)
        children = context.Process(target=run_clients, args=arguments, daemon=True)
        children.start()
        their_pipe.close()
        serve(WARM_UP_TICKS)
        heard = Counter()
        for channel in ("Weapon.Fired", "Damage", "Death.Started"):
            server.match.listen(channel, lambda message: heard.update([message.event]))
        pipe.send("totals")
        before = pipe.recv()
        began, cpu, first = time.monotonic(), time.process_time(), server.match.tick
        serve(round(seconds * TICK_RATE))
        wall, cpu = time.monotonic() - began, time.process_time() - cpu
        played, stayed = (server.match.tick - first) / TICK_RATE, len(server.players)
        pipe.send("totals")
        rates = [(b - a) / played for a, b in zip(before, pipe.recv(), strict=True)]
        pipe.send("stop")
        children.join()
    print(f"{stayed} clients, {played:.0f} s of play in {wall:.1f} s, {round_trip:g} s added delay")
    print("  each second:", ", ".join(f"{n / played:.1f} {name}" for name, n in heard.items()))
    print(f"  server: {cpu / played:.2f} of a core (at most {MOST_CORES})")
    print(
        f"  to each client, with IP, UDP and QUIC headers: {sum(rates) / len(rates) / 1000:.1f}"
        f" kB/s, {max(rates) / 1000:.1f} to the busiest (at most {MOST_BYTES / 1000:.0f})"
    )
    return stayed == CLIENTS and cpu / played < MOST_CORES and max(rates) < MOST_BYTES


def memory():
    """Python's live allocations, and the process's peak size in MB."""
    gc.collect()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return sys.getallocatedblocks(), peak / (2**20 if sys.platform == "darwin" else 2**10)


def soak(minutes, stride):
    """Every five seconds someone joins, quits or falls silent. Bots fill the empty slots."""
    network, random, joins, matches, samples = MemoryNetwork(ROUGH), Random(1), 0, [], []
    steps = round(minutes * 60 * TICK_RATE / stride)

    def endpoint():
        return {"socket": network.socket(), "clock": network.clock}

    with Server(
        "elimination",
        identity=Identity.generate(),
        on_match=lambda match: matches.append(match.seed),
        **endpoint(),
    ) as server:
        clients = [Client(server.address, "First", decodes=True, **endpoint())]
        print(f"{minutes:g} simulated minutes with 5 % loss, and packets every {stride} ticks")
        for step in range(1, steps + 1):
            if step % (5 * TICK_RATE // stride) == 0:
                if len(clients) < random.randint(4, 8):
                    joins += 1
                    clients.append(Client(server.address, f"P{joins}", **endpoint()))
                else:
                    clients.pop(random.randrange(1, len(clients))).leave(silently=not joins % 3)
            network.advance(stride / TICK_RATE)
            server.poll()
            play(clients, stride)
            # Allocations swing within a match, so they are compared between matches.
            if len(samples) < len(matches):
                samples.append(memory())
                print(
                    f"  {minutes * step / steps:5.1f} min: {samples[-1][0]} allocations, peak"
                    f" {samples[-1][1]:.0f} MB, {joins} joins, match {len(matches)} begins",
                    flush=True,
                )
        stayed = clients[0].peer.closed is None
    if not (third := len(samples) // 3):
        print("  too few matches to compare: give more --minutes")
        return stayed
    # The first third fills caches and histories.
    columns = zip(*samples, strict=True)
    growth = [max(one[-third:]) / max(one[-2 * third : -third]) - 1 for one in columns]
    print(f"  last third against the middle: allocations {growth[0]:+.1%}, peak {growth[1]:+.1%}")
    return stayed and max(growth) < MOST_GROWTH


def main() -> None:
    gc.set_threshold(20_000)  # As the command does.
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=30, help="of the fight; 0 skips it")
    parser.add_argument("--round-trip", type=float, default=0.15, help="seconds added in the fight")
    parser.add_argument("--minutes", type=float, default=60, help="of simulated play; 0 skips it")
    parser.add_argument("--stride", type=int, choices=range(1, 8), default=6, help="ticks a packet")
    parser.add_argument("--lockstep", action="store_true", help="take turns: for a busy machine")
    options = parser.parse_args()
    gc.set_threshold(20_000)  # As the command line does.
    # Memory goes first, as a process's peak size never falls.
    flat = not options.minutes or soak(options.minutes, options.stride)
    light = not options.seconds or load(options.seconds, options.round_trip, options.lockstep)
    sys.exit(0 if flat and light else 1)


if __name__ == "__main__":
    main()
