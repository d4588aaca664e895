from math import dist

import pytest
from pytest import approx

from sheliak import Command
from sheliak.ai import Perception
from sheliak.core import angles_of, direction_of
from sheliak.gameplay import Health
from sheliak.games.ninja.rules.band import Ninja, is_downed
from sheliak.games.ninja.rules.guards import Guard
from sheliak.physics import Movement
from tests.support.matches import heard, hold, hurt, place
from tests.support.ninja_band import NINJAS, dojo, dummy, press, soldier

USE = Command(held=("Input.Ability.Use",))


def amounts(damage):
    return [message.amount for message in damage]


@pytest.mark.parametrize(("name", "top"), [("tansy", 2.5), ("sorrel", 3.1), ("burdock", 2.2)])
def test_each_ninja_double_jumps_to_its_own_height(name, top):
    with dojo(name) as (match, me):
        heights = []
        for tick in range(45):
            match.step({me: Command(pressed=("Input.Jump",) if tick in (0, 10, 20) else ())})
            heights.append(me.pawn.position.z)
        assert max(heights) == approx(top, abs=0.05)


@pytest.mark.parametrize(("held", "state"), [((), "Heard"), (("Input.Crouch",), "Roam")])
def test_a_guard_hears_a_ninja_run_behind_it_but_not_sneak(held, state):
    with dojo("tansy") as (match, me):
        guard = soldier(match, (2, 2.5, 0))
        hold(match, {me: Command(move=(1, 0), yaw=0, held=held)}, 0.7)
        assert guard.get(Guard).state == state


@pytest.mark.parametrize(
    ("name", "blows"),
    [("tansy", [15, 15, 30]), ("sorrel", [11, 11, 22]), ("burdock", [21, 21, 38])],
)
def test_three_quick_presses_are_kept_and_all_land_on_an_enemy_off_to_the_side(name, blows):
    with dojo(name) as (match, me):
        dummy(match, (2.5, -1, 0))
        damage = heard(match, "Damage")
        for _ in range(3):
            press(match, me, "Combo", 0.04)
        match.run(2.5)
        assert amounts(damage) == blows


@pytest.mark.parametrize(("pause", "blows"), [(0.6, [15, 15, 30]), (1.0, [15, 15, 15])])
def test_the_combo_goes_on_after_a_short_pause_and_starts_again_after_a_long_one(pause, blows):
    with dojo("tansy") as (match, me):
        dummy(match, (0, 1.5, 0))
        damage = heard(match, "Damage")
        for _ in range(3):
            press(match, me, "Combo", pause)
        assert amounts(damage) == blows


def test_the_staff_sweeps_a_crowd_spares_a_partner_and_then_needs_a_rest():
    with dojo("burdock", "tansy") as (match, me, partner):
        place(partner, (0.8, 0.8, 0))
        crowd = [dummy(match, (x, 1.7, 0)) for x in (-1.3, 0, 1.3)]
        damage = heard(match, "Damage")
        press(match, me, "Staff", 1.2)
        press(match, me, "Staff", 1.2)
        assert sorted((hit.actor, hit.amount) for hit in damage) == [(e.id, 60) for e in crowd]


def test_stars_find_an_enemy_near_the_view_run_out_and_come_back():
    with dojo("burdock") as (match, me):
        dummy(match, (1.5, 12, 0))
        damage = heard(match, "Damage")
        press(match, me, "Star", 0.4, yaw=60)
        for _ in range(3):
            press(match, me, "Star", 0.4, yaw=0)
        match.run(0.5)
        assert (amounts(damage), me.abilities["Stars"]) == ([12, 12], 0)
        match.run(1)
        assert me.abilities["Stars"] == 1


def test_smoke_costs_a_bomb_and_confuses_a_guard_until_it_clears():
    with dojo("tansy") as (match, me):
        guard = soldier(match, (0, 4, 0), yaw=180)
        press(match, me, "Smoke", 1)
        assert (guard.get(Guard).state, me.abilities["SmokeBombs"]) == ("SmokeBombed", 1)
        assert Perception.of(match.scene).is_obscured(me.pawn.get(Movement).eye)
        place(me, (14, 11, 6.3))
        match.run(7)
        assert guard.get(Guard).state == "SmokeBombed"
        match.run(1)
        assert guard.get(Guard).state == "Roam"


def test_a_noise_maker_draws_a_guard_to_where_it_lands():
    with dojo("tansy") as (match, me):
        guard, noises = soldier(match, (-6, 12, 0)), heard(match, "Ninja.Noise")
        press(match, me, "NoiseMaker", 1.5)
        assert guard.get(Guard).state == "Heard"
        place(me, (14, 11, 6.3))
        press(match, me, "NoiseMaker", 4)
        assert [noise.position for noise in noises] == [approx((0, 9, 0), abs=1.5)] * 3
        assert dist(guard.position, noises[0].position) < 1.5


@pytest.mark.parametrize("name", NINJAS)
def test_the_hook_pulls_a_ninja_round_the_eaves_and_onto_the_roof(name):
    with dojo(name) as (match, me):
        for start in ((14, -3, 0), (7, 2, 0), (14, 6.5, 0), (15, 7.4, 0)):
            place(me, start)
            yaw = angles_of((14 - start[0], 8.5 - start[1], 0))[0]
            hold(match, {me: Command(yaw=yaw)}, 0.2)
            assert me.pawn.get(Ninja).anchor == (14, 7.3, 6.3)
            press(match, me, "Grapple", 2.2)
            assert me.pawn.position == approx((14, 8.5, 6.3), abs=0.5), start
            assert me.pawn.get(Ninja).anchor is None


def test_the_hook_needs_an_anchor_in_reach_in_view_and_in_sight():
    with dojo("tansy") as (match, me):
        used = heard(match, "Ability.Activated")
        for start, yaw in (((14, -9, 0), 0), ((14, 0, 0), 90), ((14, 16, 0), 180)):
            place(me, start)
            press(match, me, "Grapple", 0.2, yaw=yaw)
            assert (me.pawn.get(Ninja).anchor_id, used) == (None, [])


def try_takedown(name, walking, angle, gap, **fields):
    """Whether a guard is knocked out from `angle` degrees off its back."""
    with dojo(name) as (match, me):
        place(me, (14, 11, 6.3))
        guard = soldier(match, (0, 0, 0), waypoints=((0, 18, 0), (0, -9, 0)) if walking else ())
        match.run(0.6)
        assert (guard.get(Movement).speed > 1) == walking
        place(me, guard.position - direction_of(angle) * gap)
        started = heard(match, "Interaction.Started")
        hold(match, {me: Command(yaw=angle, **fields)}, 0.07)
        press(match, me, "Takedown", yaw=angle, **fields)
        hold(match, {me: Command(**fields)}, 1.3)
        knocked_out = not guard.get(Health).alive
        assert len(started) == 2 * knocked_out
        return knocked_out


@pytest.mark.parametrize("walking", [pytest.param(False, marks=pytest.mark.slow), True])
def test_a_takedown_works_from_behind_and_not_from_the_front(walking):
    assert try_takedown("tansy", walking, 0, 1.5, held=("Input.Crouch",))
    assert try_takedown("sorrel", walking, 40, 2.2, move=(0, 1))
    assert not try_takedown("tansy", walking, 180, 1.5)
    assert not try_takedown("tansy", walking, 0, 4)


@pytest.mark.slow
def test_a_takedown_works_from_anywhere_behind_at_any_pace():
    paces = ({}, {"move": (0, 1)}, {"move": (0, 1), "held": ("Input.Crouch",)})
    missed = [
        (name, walking, angle, gap, pace)
        for walking in (False, True)
        for name, angle in zip(NINJAS, (-60, 0, 60), strict=True)
        for gap in (0.9, 2.6)
        for pace in paces
        if not try_takedown(name, walking, angle, gap, **pace)
    ]
    assert missed == []


def test_an_alerted_guard_cannot_be_taken_down():
    with dojo("tansy", "sorrel") as (match, me, decoy):
        place(me, (14, 11, 6.3))
        guard = soldier(match, (-3, -5, 0))
        match.run(3)
        assert guard.get(Guard).state == "Alerted"
        place(me, guard.position - guard.forward * 1.2)
        match.run(0.2)
        assert me.pawn.get(Ninja).victim_id is None
        press(match, me, "Takedown", 1.3)
        assert guard.get(Health).alive
        assert decoy.abilities["Health"] < 75


def test_a_downed_ninja_stays_down_helpless_and_unnoticed():
    with dojo("tansy") as (match, me):
        pawn = me.pawn
        hurt(match, me, 500)
        match.step()
        guard = soldier(match, (0, 4, 0), yaw=180)
        hold(match, {me: Command(move=(0, 1), held=("Input.Ability.Star", "Input.Jump"))}, 3)
        assert (me.pawn, is_downed(pawn), "Status.Downed" in me.abilities.tags) == (pawn, 1, 1)
        assert (pawn.position, me.abilities["Stars"]) == (approx((0, 0, 0), abs=0.01), 5)
        assert guard.get(Guard).state == "Roam"
        match.game.respawn(me)
        match.step()
        assert (me.abilities["Health"], is_downed(me.pawn)) == (100, False)
        assert not me.abilities.tags.has_any(("Status.Downed", "Status.Rooted", "Status.Immune"))


def test_a_partner_revives_by_holding_use_nearby_and_it_can_happen_again():
    with dojo("tansy", "sorrel") as (match, me, partner):
        fallen = me.pawn.get(Ninja)
        hurt(match, me, 500)
        hold(match, {partner: USE}, 1)
        assert fallen.revive_progress == 0
        place(partner, (-1.5, 0, 0))
        hold(match, {partner: USE}, 1.25)
        assert fallen.revive_progress == approx(0.5, abs=0.04)
        match.run(0.2)
        assert (fallen.revive_progress, partner.pawn.get(Ninja).fallen_id) == (0, me.pawn_id)
        hold(match, {partner: USE}, 2.3)
        assert fallen.downed
        hold(match, {partner: USE}, 0.3)
        hurt(match, me, 500)
        match.run(2.6)
        assert (fallen.downed, me.abilities["Health"]) == (False, 50)
        hold(match, {me: Command(move=(0, 1))}, 0.5)
        assert me.pawn.position.y > 2
        hurt(match, me, 500)
        match.step()
        assert fallen.downed


@pytest.mark.parametrize("cause", ["downed", "respawned"])
def test_a_pull_that_is_cut_short_drops_the_ninja_and_leaves_no_hook(cause):
    with dojo("tansy") as (match, me):
        place(me, (14, -3, 0))
        match.run(0.1)
        actors = len(match.scene.actors)
        press(match, me, "Grapple", 0.8, yaw=0)
        assert (me.pawn.position.z > 1, len(match.scene.actors)) == (True, actors + 1)
        if cause == "downed":
            hurt(match, me, 500)
        else:
            match.game.respawn(me)
        match.run(1.5)
        assert (me.pawn.position.z, len(match.scene.actors)) == (approx(0, abs=0.01), actors)
        assert me.pawn.position.y < 4


def test_a_throw_faces_the_view_and_then_the_ninja_faces_its_way_again():
    with dojo("tansy") as (match, me):
        sideways = {"move": (1, 0), "yaw": 0}
        hold(match, {me: Command(**sideways)}, 0.2)
        press(match, me, "Star", **sideways)
        hold(match, {me: Command(**sideways)}, 0.1)
        assert me.pawn.yaw == 0
        hold(match, {me: Command(**sideways)}, 0.5)
        assert me.pawn.yaw == approx(270)
