"""Sight blockers, and senses among many."""

from math import dist
from random import Random

import pytest

from sheliak.ai import Perception, Senses, StimuliSource
from sheliak.ai.senses import SightBlocker
from sheliak.core import Scene, SheliakError


def run(scene):
    for _ in range(3):
        scene.step()


@pytest.mark.parametrize(
    ("place", "seen"),
    [
        ((0, 5, 0), False),
        ((0, 0, 0), False),
        ((0, 10, 0), False),
        ((2.5, 5, 0), True),
        ((0, 13, 0), True),
        ((0, -3, 0), True),
    ],
)
def test_no_one_sees_into_out_of_or_through_a_blocker_until_it_goes(place, seen):
    scene, senses = Scene(), Senses()
    scene.spawn(senses, team=1)
    scene.spawn(StimuliSource(), position=(0, 10, 0), team=2)
    smoke = scene.spawn(SightBlocker(radius=2), position=place)
    run(scene)
    assert bool(senses.targets) == senses.can_see((0, 10, 1)) == seen
    smoke.destroy()
    run(scene)
    assert senses.targets[0].visible


@pytest.mark.parametrize("radius", [0, -1, float("nan")])
def test_a_blocker_needs_a_size(radius):
    with pytest.raises(SheliakError, match="radius above 0"):
        Perception(Scene()).block_sight((0, 0, 0), radius)


@pytest.mark.parametrize("seed", range(3))
def test_a_crowd_sees_and_hears_just_what_the_rules_say(seed):
    scene, random = Scene(), Random(seed)
    crowd = [
        scene.spawn(
            Senses(sight_radius=random.uniform(3, 20), half_angle=180, lose_sight_radius=0),
            StimuliSource(heights=(1.6,)),
            position=(random.uniform(-60, 60), random.uniform(-60, 60), 0),
            team=random.choice((1, 1, 2, 2, 3, None)),
        )
        for _ in range(200)
    ]
    noises = {maker: random.uniform(0.2, 2) for maker in crowd[:10]}
    for maker, loudness in noises.items():
        Perception.of(scene).report_noise(maker, maker.position, loudness)
    run(scene)
    for one in crowd:
        senses = one.get(Senses)
        gaps = {
            other: dist(one.position, other.position)
            for other in crowd
            if one.team and other.team and one.team != other.team
        }
        seen = {target.actor for target in senses.targets if target.visible}
        heard = {target.actor for target in senses.targets if "hearing" in target.stimuli}
        assert seen == {other for other, gap in gaps.items() if gap <= senses.sight_radius}
        assert heard == {other for other, gap in gaps.items() if gap <= 20 * noises.get(other, 0)}
    for gone in crowd[:100]:
        gone.destroy()
    assert not any(t.actor.destroyed for one in crowd[100:] for t in one.get(Senses).targets)
