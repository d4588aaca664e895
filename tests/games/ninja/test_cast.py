from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sheliak.generate import Prop
from sheliak.motion import AnimationStyle, Montage
from sheliak.physics.ragdoll import RagdollWorld
from tests.support.characters import Walker
from tests.support.ninja_bodies import CAST, asset, rig
from tests.support.physics import floor

PROPS = ("staff", "star", "club", "bow", "arrow", "smoke_bomb", "noise_maker", "hook")


def walker(name):
    return Walker(rig(name), style=asset(AnimationStyle, name))


@pytest.mark.parametrize("name", CAST)
def test_each_body_is_sound_and_within_its_budget(name):
    mesh = rig(name).mesh
    assert len(mesh.triangles) <= (5200 if name == "cinder" else 4500)
    assert mesh.weights.min() >= 0
    assert_allclose(mesh.weights.sum(1), 1, atol=1e-6)
    a, b, c = mesh.positions[mesh.triangles.T]
    facing = (np.cross(b - a, c - a) * mesh.normals[mesh.triangles].sum(1)).sum(1)
    assert (facing > 0).mean() > 0.99


def test_no_two_look_alike_from_behind():
    def colour(name):
        mesh = rig(name).mesh
        a, b, c = mesh.positions[mesh.triangles.T]
        areas = np.maximum(-np.cross(b - a, c - a)[:, 1], 0)
        return np.average(mesh.colours[mesh.triangles[:, 0]], 0, areas)

    for one, other in combinations(CAST, 2):
        assert np.linalg.norm(colour(one) - colour(other)) > 0.08, (one, other)


@pytest.mark.parametrize("name", PROPS)
def test_props_are_small_enough_to_draw_whole(name):
    assert 40 < len(asset(Prop, name).build().mesh.triangles) < 600


@pytest.mark.slow
def test_cinders_tail_sweeps_a_whole_circle_at_a_ninjas_height_while_it_hurts():
    cinder, swipe = walker("cinder"), asset(Montage, "tail_swipe")
    on, off = (event.time / swipe.seconds for event in swipe.events if "Hitbox" in event.tag)
    tip = cinder.rig.mesh.joints[:, 0] == len(cinder.rig.skeleton) - 1
    path = [cinder.vertices()[tip].mean(0) for share in cinder.play(swipe) if on <= share <= off]
    x, y, z = np.array(path).T
    assert np.degrees(np.ptp(np.unwrap(np.arctan2(y, x)))) > 300
    assert 2.3 < np.median(np.hypot(x, y)) < 2.8
    assert 0.5 < np.median(z) < 1.4


@pytest.mark.slow
@pytest.mark.parametrize("name", CAST)
def test_each_falls_as_a_ragdoll_and_lies_on_the_floor(name):
    body, world = walker(name), RagdollWorld(floor())
    ragdoll = world.add(body.animator.ragdoll_bones(body.world), impulse=(0, 120, 0))
    for _ in range(300):
        world.step(1 / 60)
    body.animator.pose_from_ragdoll(ragdoll.transforms())
    heights = body.vertices()[:, 2] / np.ptp(body.rig.mesh.positions[:, 2])
    assert 0 < np.median(heights) < 0.2
    assert np.percentile(heights, 10) > -0.04
