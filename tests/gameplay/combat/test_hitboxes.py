"""Hitboxes on montages and on projectiles."""

import random
from math import dist

import pytest

from sheliak import Command
from sheliak.abilities import Ability, Effect
from sheliak.abilities.steps import PlayMontage, WaitForMontage
from sheliak.core import Vec3
from sheliak.gameplay import ActorTemplate, Health
from sheliak.gameplay.combat import Hitbox, LaunchAt, Projectile, Swing, live_projectiles
from sheliak.gameplay.combat.hitbox import Pose
from sheliak.motion import BodySockets, Montage, Montages
from sheliak.physics import Movement, Physics
from tests.support.matches import face_off, heard, hold, hurt, open_match, place

FIST = {"radius": 0.4, "offset": (0, 0.5, 1.1), "end": (0, 1.5, 1.1), "damage": 7}
POLE = FIST | {"radius": 0.05, "end": (0, 6, 1.1)}


@pytest.fixture
def match():
    with open_match() as match:
        yield match


def swing(player, on=0.3, off=0.6, **hitbox):
    events = ({"time": on, "tag": "Event.Hitbox.On"}, {"time": off, "tag": "Event.Hitbox.Off"})
    montage = Montage(clip="melee", seconds=1.0, events=events)
    steps = (PlayMontage(montage=montage), Swing(hitbox=Hitbox(**FIST | hitbox)), WaitForMontage())
    grant = player.abilities.grant(Ability(steps=steps, predicted=False))
    assert grant.activate()
    return grant


def shoot(player, target, *, on_pawn="burst", gravity=0.0, radius=0.1, **step):
    flight = {"gravity": gravity, "on_pawn": on_pawn, "hitbox": Hitbox(radius=radius, damage=7)}
    template = ActorTemplate(components=[(Projectile, flight)])
    ability = Ability(steps=(LaunchAt(template=template, **step),), predicted=False)
    assert player.abilities.grant(ability).activate(target)


def third(match, like, position):
    player = match.join("Cy", team=like.pawn.team)
    place(player, position)
    match.run(0.1)
    return player


def test_a_swing_hurts_each_victim_once_and_spares_friends(match):
    ada, bob = face_off(match, 1.0)
    cy = third(match, bob, (0, 1.9, 0))
    third(match, ada, (0.72, 1.4, 0))
    damage = heard(match, "Damage")
    for _ in range(2):
        swing(ada)
        match.run(1.1)
    expected = [(bob.pawn.id, ada.pawn.id, 7), (cy.pawn.id, ada.pawn.id, 7)]
    assert [(hit.actor, hit.instigator, hit.amount) for hit in damage] == expected * 2


@pytest.mark.parametrize(("visit", "hits"), [(6, 0), (9, 1), (16, 1), (19, 0)])
def test_it_is_on_only_between_the_events(match, visit, hits):
    ada, bob = face_off(match)
    damage = heard(match, "Damage")
    swing(ada)
    for tick in range(1, 31):
        place(bob, (0, 1.2 if tick == visit else 10, 0))
        match.step()
    assert len(damage) == hits


@pytest.mark.parametrize("after", [0.1, 0.4])
@pytest.mark.parametrize("by", ["montage", "cancel", "death"])
def test_an_interruption_turns_it_off(match, after, by):
    ada, bob = face_off(match)
    damage = heard(match, "Damage")
    grant = swing(ada)
    match.run(after)
    if by == "montage":
        ada.pawn.get(Montages).play(Montage(clip="cheer", seconds=1))
    elif by == "cancel":
        grant.cancel()
    else:
        ada.pawn.get(Health).kill()
    place(bob, (0, 1.2, 0))
    match.run(0.8)
    assert not damage
    assert grant.active is None


def test_a_window_shorter_than_a_tick_still_hits(match):
    ada, _ = face_off(match, 1.2)
    damage = heard(match, "Damage")
    swing(ada, on=0.305, off=0.31)
    match.run(0.5)
    assert len(damage) == 1


def test_a_fast_turn_sweeps_the_whole_arc(match):
    ada, bob = face_off(match)
    place(bob, (-5.5, 0.5, 0))
    third(match, bob, (5.5, 0.5, 0))
    damage = heard(match, "Damage")
    swing(ada, **POLE)
    match.run(0.4)
    hold(match, {ada: Command(yaw=170)}, 0.5)
    assert [hit.actor for hit in damage] == [bob.pawn.id]


def test_it_does_not_reach_through_a_wall(match):
    ada, _ = face_off(match, 1.6)
    damage = heard(match, "Damage")
    with match.scene.get(Physics).add_blocker((0, 0.8, 0), (4, 0.1, 3)):
        swing(ada)
        match.run(1.1)
    assert not damage
    swing(ada)
    match.run(1.1)
    assert len(damage) == 1


def test_it_rides_its_socket(match):
    ada, _ = face_off(match, 4.0)
    ada.pawn.get(BodySockets).offsets["far"] = (0.0, 4.0, 1.0)
    damage = heard(match, "Damage")
    swing(ada, socket="far", offset=(0, 0, 0), end=None)
    match.run(0.7)
    assert len(damage) == 1


@pytest.mark.parametrize(
    ("tag", "health", "thrown"),
    [
        ("Status.Aiming", 93, True),
        ("Status.Immune.Knock", 93, False),
        ("Status.Immune.Damage", 100, False),
        ("Status.Reloading", 100, False),
    ],
)
def test_what_it_does_to_a_victim(match, tag, health, thrown):
    ada, bob = face_off(match, 1.2)
    bob.abilities.tags.add(tag)
    daze = Effect(duration=5, granted_tags=("Status.Dazed",))
    swing(ada, knock_back=6, extra_effects=(daze,), spares=("Status.Reloading",))
    match.run(0.9)
    assert bob.abilities["Health"] == health
    assert ("Status.Dazed" in bob.abilities.tags) == (health < 100)
    assert (bob.pawn.position.y > 2) == thrown


def test_overlaps_agree_with_dense_sampling(match):
    _, bob = face_off(match, 1.0)
    draw, body, verdicts = random.Random(1), bob.pawn.get(Movement), set()
    x, y, z = bob.pawn.position
    low, high = z + body.radius, z + body.height - body.radius
    for _ in range(300):
        start, end = (Vec3(*(draw.uniform(-2, 3) for _ in "xyz")) for _ in "ab")
        hitbox, pose = Hitbox(radius=draw.uniform(0.1, 1), offset=start, end=end), Pose(Vec3(), 0)
        points = (start.lerp(end, i / 100) for i in range(101))
        gap = min(dist(p, (x, y, min(max(p.z, low), high))) for p in points)
        gap -= hitbox.radius + body.radius
        if abs(gap) > 0.01:
            verdicts.add(gap < 0)
            assert any(hitbox.touches(bob.pawn, pose, pose)) == (gap < 0)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("speed", "gravity"), [(20, 0), (18, 12), (1500, 0)])
def test_a_projectile_is_launched_at_its_target_and_breaks_on_it(match, speed, gravity):
    ada, bob = face_off(match)
    place(bob, (-7, -6, 0))
    damage = heard(match, "Damage")
    shoot(ada, bob.pawn, speed=speed, gravity=gravity)
    match.run(0.8)
    assert [(hit.actor, hit.instigator) for hit in damage] == [(bob.pawn.id, ada.pawn.id)]
    assert not live_projectiles(match.scene)


@pytest.mark.parametrize(("radius", "hits"), [(0.1, 0), (0.5, 1)])
def test_a_projectile_is_as_wide_as_its_hitbox(match, radius, hits):
    ada, _ = face_off(match)
    damage = heard(match, "Damage")
    shoot(ada, (0.75, 10, 1.1), speed=300, radius=radius)
    match.run(0.2)
    assert len(damage) == hits


@pytest.mark.parametrize("cover", ["wall", "friend"])
def test_a_projectile_breaks_on_anything_else(match, cover):
    ada, bob = face_off(match)
    if cover == "wall":
        match.scene.get(Physics).add_blocker((0, 9.5, 0), (4, 0.1, 3))
    else:
        third(match, ada, (0, 5, 0))
    damage = heard(match, "Damage")
    shoot(ada, bob.pawn, radius=0.8)
    match.run(0.7)
    assert not damage
    assert not live_projectiles(match.scene)


@pytest.mark.parametrize(("on_pawn", "victims"), [("burst", 1), ("pass", 2)])
def test_only_a_piercing_projectile_hurts_more_than_the_first(match, on_pawn, victims):
    ada, bob = face_off(match)
    cy = third(match, bob, (0, 8, 0))
    damage = heard(match, "Damage")
    shoot(ada, bob.pawn, speed=600, on_pawn=on_pawn)
    match.run(0.2)
    assert [hit.actor for hit in damage] == [cy.pawn.id, bob.pawn.id][:victims]


@pytest.mark.parametrize("lead", [0, 1])
def test_lead_meets_a_runner(match, lead):
    ada, bob = face_off(match)
    running = {bob: Command(move=(1, 0), yaw=0)}
    hold(match, running, 0.3)
    damage = heard(match, "Damage")
    shoot(ada, bob.pawn, lead=lead)
    hold(match, running, 0.8)
    assert len(damage) == lead


def test_health_that_is_not_fatal_reports_each_emptying_once(match):
    ada, bob = face_off(match)
    bob.pawn.get(Health).fatal = False
    grant = bob.abilities.grant(Ability(triggers=("Event.Health.Empty",), predicted=False))
    started = []
    bob.abilities.activated.connect(lambda use: started.append(use.grant))
    for _ in range(2):
        hurt(match, bob, 500, ada)
        match.run(0.2)
        assert bob.pawn.get(Health).alive
        bob.abilities.set_base("Health", 40)
    assert started.count(grant) == 2
