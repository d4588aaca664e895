from itertools import combinations

import numpy as np
import pytest

from sheliak import Command, Match
from sheliak.ai import Perception, Senses
from sheliak.core import Cue
from sheliak.gameplay import Health
from sheliak.gameplay.character import ContextEffects
from sheliak.match import Replica
from sheliak.motion import Montage, Montages
from sheliak.net import Link
from sheliak.physics import Movement
from tests.support.matches import catalog, face_off, heard, hold, hurt, open_match, place

RUN = Command(move=(0, 1), yaw=0)
SNEAK = Command(move=(0, 1), yaw=0, held="Input.Crouch")
JUMP = Command(pressed="Input.Jump")


def paved(surface):
    return f'range:maps/yard.materials.ground.surface="{surface}"'


def cues_of(match):
    tags = []
    match.scene.cues.tap.connect(lambda cue: tags.append(cue.tag))
    return tags


@pytest.mark.parametrize("tick_rate", [20, 30, 60])
def test_steps_come_from_distance_at_any_tick_rate_and_not_from_standing(tick_rate):
    with open_match(tick_rate=tick_rate) as match:
        ada, steps = match.join("Ada"), heard(match, "Footstep")
        place(ada, (0, -28, 0))
        match.run(2)
        assert not steps
        hold(match, {ada: RUN}, 5)
        # Nearly 30 m, in strides of 1.89 m.
        assert len(steps) == 16
        assert {(s.actor, s.kind, s.surface) for s in steps} == {(ada.pawn.id, "Walk", "Default")}


def test_running_into_a_wall_or_through_the_air_makes_no_steps():
    with open_match() as match:
        ada = match.join("Ada")
        place(ada, (20, -1, 0))
        hold(match, {ada: RUN}, 0.5)
        steps = heard(match, "Footstep")
        hold(match, {ada: RUN}, 2)
        place(ada, (0, 0, 20))
        hold(match, {ada: RUN}, 1.2)
        assert not steps


@pytest.mark.parametrize(
    ("surface", "suffix"),
    [
        ("Concrete", ".Concrete"),
        ("glass", ".Glass"),
        ("Metal", ".Metal"),
        ("Default", ""),
        ("Wet moss", ""),
    ],
)
def test_walking_and_landing_give_the_surfaces_cue_or_else_the_default(surface, suffix):
    with open_match(paved(surface)) as match:
        ada, _ = face_off(match)
        steps, cues = heard(match, "Footstep"), cues_of(match)
        hold(match, {ada: RUN}, 0.25)
        match.run(0.3)
        match.step({ada: JUMP})
        match.run(1)
        assert [(step.kind, step.surface) for step in steps] == [
            ("Walk", surface),
            ("Land", surface),
        ]
        assert cues == [f"Cue.Pawn.Footstep{suffix}", "Cue.Pawn.Jump", f"Cue.Pawn.Land{suffix}"]


def test_every_step_and_landing_has_a_sound_and_a_visual_of_its_own():
    with Replica(catalog(), "range") as replica, open_match() as match:
        Link(match, replica, match.join("Ada"))
        from_cues = []
        replica.presentation.played.connect(lambda played: from_cues.append(played[0]))
        for kind in ("Footstep", "Land"):
            for suffix in ("", ".Concrete", ".Glass", ".Metal"):
                replica.scene.cues.send(Cue(f"Cue.Pawn.{kind}{suffix}"))
        library = replica.game.library
        assert len(from_cues) == len({library.get(h.visual).layers for h in from_cues}) == 8
        sounds = [library.get(handler.sound).render()[:4000] for handler in from_cues]
        spectra = [np.abs(np.fft.rfft(sound, 4000)) for sound in sounds]
        assert max(np.corrcoef(a, b)[0, 1] for a, b in combinations(spectra, 2)) < 0.97


@pytest.mark.parametrize(
    ("command", "distance", "audible"),
    [
        (RUN, 9, True),
        (RUN, 10, False),
        (SNEAK, 2.6, True),
        (SNEAK, 3.2, False),
        (JUMP, 13, True),
        (JUMP, 16, False),
    ],
)
def test_a_bot_hears_steps_on_concrete_within_9_6_m_and_crouched_ones_within_2_9(
    command, distance, audible
):
    with open_match(paved("Concrete")) as match:
        ada, bob = face_off(match)
        place(bob, (distance, 0.5, 0))
        senses = bob.pawn.add(Senses(sight_radius=0, lose_sight_radius=0, hearing_range=32))
        hold(match, {ada: command}, 0.4)
        match.run(1)
        target = senses.target(ada.pawn)
        assert (set(target.stimuli) if target else set()) == ({"hearing"} if audible else set())


def test_a_dead_pawn_that_falls_and_slides_makes_no_sound():
    with open_match() as match:
        ada, _ = face_off(match)
        place(ada, (0, 0, 3))
        ada.pawn.get(Health).kill()
        steps, cues = heard(match, "Footstep"), cues_of(match)
        ada.pawn.get(Movement).launch((8, 0, 0), 1.5)
        match.run(2)
        assert ada.pawn.position.x > 8 and ada.pawn.get(Movement).grounded
        assert ada.pawn.get(ContextEffects).fire("AnimEffect.Footstep.Walk") is None
        assert not steps and not cues


def test_a_montages_event_fires_a_context_effect():
    stamp = Montage(
        clip="place", seconds=0.5, events=[{"time": 0.2, "tag": "AnimEffect.Footstep.Land"}]
    )
    with open_match(paved("Glass")) as match:
        ada, _ = face_off(match)
        cues = cues_of(match)
        ada.pawn.get(Montages).play(stamp)
        match.run(1)
        assert cues == ["Cue.Pawn.Land.Glass"]


def test_only_the_match_reports_damage_and_noise(monkeypatch):
    reports = []
    for name in ("report_damage", "report_noise"):
        monkeypatch.setattr(
            Perception,
            name,
            lambda self, actor, *_, name=name: reports.append((name, actor.scene.authority)),
        )
    with open_match() as match, Replica(catalog(), "range", predict=True) as replica:
        ada, bob = face_off(match)
        link = Link(match, replica, ada, 0.1)
        for tick in range(30):
            if tick == 10:
                hurt(match, ada, 30, by=bob)
            link.tick(RUN)
        assert replica.player.abilities["Health"] == 70
        assert reports.count(("report_damage", True)) == 1
        assert set(reports) == {("report_damage", True), ("report_noise", True)}
        # Not even damage that the replica's own system announces.
        changes = []
        ada.abilities.damaged.connect(changes.append)
        hurt(match, ada, 1, by=bob)
        match.step()
        replica.player.abilities.damaged.emit(changes[0])
        assert ("report_damage", False) not in reports
        assert reports.count(("report_damage", True)) == 2


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 11))]
)
def test_in_elimination_bots_walk_and_land_on_two_surfaces_and_the_dead_are_silent(seed):
    with Match("elimination", seed=seed, catalog=catalog()) as match:
        surfaces, dead, ghosts = {"Walk": set(), "Land": set()}, set(), []

        def note(step):
            surfaces[step.kind].add(step.surface)
            ghosts.extend({step.actor} & dead)

        match.listen("Footstep", note)
        match.listen("Death.Started", lambda death: dead.add(death.actor))
        match.run()
        assert min(map(len, surfaces.values())) >= 2, surfaces
        assert dead and not ghosts
