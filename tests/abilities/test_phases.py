import logging

import pytest

from sheliak.abilities import Effect, Phase, Phases
from sheliak.core import forever


@pytest.fixture
def phases(world):
    return Phases(world.add())


def start(phases, *tags):
    for tag in tags:
        phases.start(Phase(tag=tag))


def logic(tag, script):
    class Scripted(Phase):
        async def run(self, use):
            await script(use)

    return Scripted(tag=tag)


def test_starting_a_phase_ends_all_but_its_ancestors(phases):
    start(phases, "Game.Playing", "Game.Playing.CaptureTheFlag", "Game.Playing.PostGame")
    assert phases.active == ("Game.Playing", "Game.Playing.PostGame")
    start(phases, "Game.ShowingScore")
    assert phases.active == tuple(phases.system.tags) == ("Game.ShowingScore",)
    assert len(phases.system.grants) == 1


def test_a_child_does_not_start_its_parent_and_a_running_phase_restarts(phases):
    heard = []
    phases.when_started("A", heard.append, descendants=True)
    phases.when_ended("A.B", lambda tag: heard.append("ended"))
    start(phases, "A.B", "a.b")
    assert (heard, phases.active) == (["A.B", "ended", "a.b"], ("a.b",))


def test_the_order_of_a_transition(phases):
    heard = []

    async def play(use):
        heard.append("logic")
        await forever()

    for tag in ("G.A", "G.A.B"):
        phases.start(Phase(tag=tag), lambda phase: heard.append(f"callback {phase.tag}"))
    phases.when_ended("G", lambda tag: heard.append(f"ended {tag}"), descendants=True)
    phases.when_started("G.C", lambda tag: heard.append(f"started {tag}"))
    phases.start(logic("G.C", play))
    assert heard == [
        *("callback G.A.B", "ended G.A.B", "callback G.A", "ended G.A"),
        *("started G.C", "logic"),
    ]


@pytest.mark.parametrize("place", ["callback", "end observer", "start observer", "logic", "later"])
def test_a_phase_can_be_started_from_anywhere_in_a_transition(world, phases, place):
    heard = []
    world.scene.messages.listen("Phase", lambda m: heard.append(m.phase), descendants=True)

    def jump(here):
        if here == place:
            start(phases, "C")

    async def run(use):
        jump("logic")
        await use.wait(1)
        jump("later")
        await forever()

    phases.start(Phase(tag="A"), lambda phase: jump("callback"))
    phases.when_ended("A", lambda tag: jump("end observer"))
    phases.when_started("B", lambda tag: jump("start observer"))
    phases.start(logic("B", run))
    world.advance(2)
    assert (heard, phases.active, len(phases.system.running)) == (list("AABBC"), ("C",), 1)


def test_observers_match_exactly_or_with_descendants_and_late_ones_fire_at_once(phases, caplog):
    caplog.set_level(logging.DEBUG, "sheliak.phases")
    exact, wide = [], []
    start(phases, "Game.Playing")
    phases.when_started("Game", exact.append)
    phases.when_started("Game", wide.append, descendants=True)
    assert (exact, wide) == ([], ["Game.Playing"])
    assert "Game.Playing" in caplog.text


def test_phases_chain_as_data_and_hold_global_effects(world):
    safe = Effect(duration="infinite", granted_tags=["Safe"])
    assets = {
        "warmup": Phase(tag="Game.Warmup", duration=3, next="playing", global_effects=[safe]),
        "playing": Phase(tag="Game.Playing", duration=5, next="warmup"),
    }
    phases = Phases(world.add(), lambda ref: assets[ref.id])
    phases.start(assets["warmup"])
    player = world.add(player=True)
    world.advance(1)
    assert (phases.remaining("Game.Warmup"), "Safe" in player.tags) == (2, True)
    world.advance(2)
    assert (phases.active, "Safe" in player.tags) == (("Game.Playing",), False)
    phases.end("Game")
    world.advance(9)
    assert phases.active == ()


@pytest.mark.logs_errors
def test_phases_that_chain_without_waiting_do_not_hang(world, caplog):
    loop = Phase(tag="A", next="a")
    Phases(world.add(), lambda ref: loop).start(loop)
    assert "keep starting each other" in caplog.text


def test_a_phase_that_picks_its_successor_overrides_next(world):
    class Skipping(Phase):
        async def run(self, use):
            use.phases.start(Phase(tag="Chosen"))

    phases = Phases(world.add(), lambda ref: Phase(tag="Default"))
    phases.start(Skipping(tag="A", next="default"))
    assert phases.active == ("Chosen",)
