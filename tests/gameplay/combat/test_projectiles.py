from random import Random

import pytest

from sheliak.core import Vec3, direction_of
from sheliak.gameplay.combat import Blast, Credit, Projectile, live_projectiles, solve_pitch
from sheliak.physics import Movement, MovingPlatform
from tests.support.matches import face_off, heard, hurt, open_match, place


def launch(match, position, velocity=(0, 0, 0), by=None, blast=None, **settings):
    owner = {} if by is None else {"team": by.team, "owner": by.id}
    parts = (Projectile(**settings), *(() if blast is None else (Blast(**blast),)))
    projectile = match.scene.spawn(*parts, position=position, **owner).get(Projectile)
    projectile.velocity = Vec3(*velocity)
    if by is not None:
        projectile.credit = Credit(by.abilities, by.pawn, "shooter:items/grenade")
    return projectile


@pytest.mark.parametrize("tick_rate", [20, 60])
def test_an_arc_is_exact_at_any_tick_rate(tick_rate):
    with open_match(tick_rate=tick_rate) as match:
        stone = launch(match, (0, 0, 1), (5, 0, 12), gravity=20)
        match.run(1)
        assert stone.actor.position == pytest.approx((5, 0, 3))


@pytest.mark.parametrize("high", [False, True])
def test_a_solved_pitch_lands_on_the_mark(match, high):
    way = direction_of(0, solve_pitch(20, 22, 12, -2, high=high))
    hits = []
    launch(match, (0, 0, 2), way * 20).impacted.connect(hits.append)
    match.run(3)
    assert hits[0].position == pytest.approx((0, 12, 0), abs=0.02)
    assert solve_pitch(20, 20, 20, 0) == pytest.approx(45)
    assert solve_pitch(20, 20, 20.1, 0) is None


def test_no_speed_takes_it_through_a_wall_or_the_floor(match):
    random = Random(1)
    stones = [
        launch(
            match,
            (20, -1, 1),
            direction_of(random.uniform(-25, 25), random.uniform(-60, 5)) * speed,
            on_level="bounce",
            bounce=random.uniform(0, 0.2),
            friction=5,
        )
        for speed in (10, 30, 300, 2000) * 10
    ]
    for _ in range(60):
        match.step()
        for stone in stones:
            x, y, z = stone.actor.position
            assert abs(y) > 30 or abs(x) > 30 or (y < -0.25 and z > 0)


def test_it_bounces_with_a_share_of_its_speed_then_comes_to_rest(match):
    ball = launch(match, (0, 0, 0.5), (3, 0, -20), gravity=0, bounce=0.5, on_level="bounce")
    ball.friction = 0.05
    match.step()
    assert ball.velocity == pytest.approx((1.5, 0, 10))
    ball.gravity, ball.friction = 22, 0.6
    match.run(4)
    rest = ball.actor.position
    match.run(1)
    assert ball.actor.position == pytest.approx(rest, abs=1e-6) and 0 < rest.z < 0.05


def test_a_rising_platform_carries_it(match):
    lift = MovingPlatform(waypoints=((0, 0, 0), (0, 0, 9)), speed=3, pause=0)
    match.scene.spawn(lift, position=(0, 0, 0.5))
    ball = launch(match, (0, 0, 2), on_level="bounce")
    match.run(2)
    assert ball.actor.position.z == pytest.approx(lift.actor.position.z, abs=0.4)


def test_an_arrow_sticks_in_a_wall_until_its_life_is_over(match):
    arrow = launch(match, (20, -3, 2), (0, 60, 0), on_level="stick", gravity=0, lifetime=1)
    match.run(0.9)
    assert arrow.stuck and arrow.actor.position.y == pytest.approx(-0.25, abs=0.03)
    match.run(0.2)
    assert not live_projectiles(match.scene)


def test_it_misses_its_thrower_and_hurts_whom_it_hits_by_the_spot(match):
    ada, bob = face_off(match)
    damage = heard(match, "Damage")
    for height in (1.65, 1.0):
        launch(match, (0, 0, height), (0, 90, 0), ada, gravity=0, damage=20, weak_spots={"head": 2})
        match.run(0.3)
    assert [(hit.actor, hit.amount, hit.weak) for hit in damage] == [
        (bob.pawn.id, 40, True),
        (bob.pawn.id, 20, False),
    ]


def test_a_first_impact_shortens_the_fuse(match):
    blasts = heard(match, "Blast")
    bomb = launch(match, (0, 0, 3), blast={"radius": 4}, on_level="bounce", fuse=3, impact_fuse=1)
    match.run(0.4)
    assert (bomb.fuse_left, bomb.blast_radius) == (pytest.approx(2.6), 4)
    match.run(2)
    assert [blast.time for blast in blasts] == [pytest.approx(1.53, abs=0.04)]


def test_a_blast_falls_off_and_hurts_its_owner_but_no_teammate(match):
    ada, bob = face_off(match, 3.35)
    mate, far = match.join("Cy", team=ada.team), match.join("Di", team=bob.team)
    place(mate, (1, 0, 0))
    place(far, (0, -6, 0))
    place(ada, (-1.35, 0, 0))
    match.run(0.2)
    blast = {"radius": 5, "damage": 100, "own_damage": 0.5, "knock_back": 10}
    bomb = launch(match, (0, 0, 0.5), by=ada, blast=blast, fuse=0, gravity=0)
    assert [bomb.threatens(p.pawn) for p in (ada, bob, mate)] == [True, True, False]
    match.run(0.07)
    health = [player.abilities["Health"] for player in (ada, bob, mate, far)]
    assert health == pytest.approx([60, 60, 100, 100], abs=0.01)
    assert bob.pawn.get(Movement).velocity.y == pytest.approx(4, abs=0.01)
    assert mate.pawn.get(Movement).speed == 0


def test_a_wall_shields_from_a_blast(match):
    ada, bob = face_off(match)
    place(bob, (20, 1, 0))
    launch(match, (20, -1, 0.1), by=ada, blast={}, fuse=0.1)
    match.run(0.5)
    assert bob.abilities["Health"] == 100


def test_a_thrower_who_has_died_is_still_credited(match):
    ada, bob = face_off(match)
    deaths = heard(match, "Death.Started")
    launch(match, (0, 10.5, 1), by=ada, blast={"damage": 200}, fuse=6, gravity=0)
    hurt(match, ada, 100)
    match.run(6.1)
    assert (deaths[-1].player, deaths[-1].killer) == (bob.id, ada.id)
    assert deaths[-1].item == "shooter:items/grenade" and ada.kills == 1


def test_the_blast_of_a_player_who_has_left_still_spares_their_team(match):
    ada, bob = face_off(match)
    mate = match.join("Cy", team=ada.team)
    place(mate, (1, 10, 0))
    # Not a projectile, which would go with her.
    mine = match.scene.spawn(Blast(damage=50), position=(0.5, 11, 1), team=ada.team, owner=ada.id)
    credit = Credit(ada.abilities, ada.pawn)
    match.leave(ada)
    match.run(1)
    mine.get(Blast).detonate(credit)
    match.step()
    assert bob.abilities["Health"] < mate.abilities["Health"] == 100


def test_a_reset_clears_the_air(match):
    blasts = heard(match, "Blast")
    launch(match, (0, 0, 5), blast={})
    match.game.reset()
    match.run(2)
    assert not blasts and not live_projectiles(match.scene)


def test_it_goes_when_its_thrower_leaves_or_the_match_finishes(match):
    ada, bob = face_off(match)
    _, bobs = (launch(match, (5, 5, 1), by=by, on_level="bounce", fuse=2) for by in (ada, bob))
    match.leave(ada)
    match.step()
    assert list(live_projectiles(match.scene)) == [bobs]
    match.scene.messages.send("Match.Finished", winner=None)
    match.step()
    assert not live_projectiles(match.scene)
