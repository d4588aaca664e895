from math import acos, degrees
from random import Random

import pytest

from sheliak import Command
from sheliak.core import Curve, direction_of
from sheliak.gameplay import QuickBar, Weapon
from tests.support.matches import (
    FIRE,
    STEADY,
    aim,
    face_off,
    heard,
    hold,
    open_match,
    place,
    rounds,
    set_rounds,
)

HOT = Weapon(
    spread=Curve([(0, 1), (10, 6)]),
    heat_per_shot=Curve([(0, 2), (10, 4)]),
    cooling=Curve(4),
    cooling_delay=0.5,
    aiming_spread=0.5,
    still_spread=0.8,
    crouching_spread=0.6,
    airborne_spread=2,
)


def test_curves_turn_heat_into_spread_and_more_heat():
    assert (HOT.cone(0), HOT.cone(5), HOT.cone(10)) == (1, 3.5, 6)
    assert (HOT.heat_after_shot(0), HOT.heat_after_shot(5), HOT.heat_after_shot(9)) == (2, 8, 10)


def test_cooling_starts_a_delay_after_the_last_shot():
    left = [HOT.heat_after_rest(10, seconds) for seconds in (0.5, 1.5, 60)]
    assert left == pytest.approx([10, 6, 0])


def test_stances_multiply_the_spread():
    assert HOT.cone(10, aiming=True, still=True, crouching=True) == pytest.approx(6 * 0.24)
    assert HOT.cone(10, airborne=True) == 12


def test_a_pellet_deviates_by_half_the_cone_times_a_power_of_the_roll():
    weapon, ahead, random = Weapon(spread_exponent=2), direction_of(30, 20), Random(1)
    assert weapon.deviation(8, 0.5) == 1
    pellets = [weapon.scatter(ahead, 8, random) for _ in range(2000)]
    angles = sorted(degrees(acos(min(1, pellet.dot(ahead)))) for pellet in pellets)
    assert 3.9 < angles[-1] <= 4
    assert angles[1000] == pytest.approx(1, abs=0.1)


def test_damage_is_base_times_distance_curve_times_weak_spot():
    weapon = "shooter:items/rifle.weapon"
    tuned = (
        f"{weapon}.damage=20",
        f"{weapon}.falloff=[[1, 1], [5, 0.75]]",
        f"{weapon}.weak_spots.head=2",
    )
    with open_match(*STEADY, *tuned) as match:
        ada, bob = face_off(match)
        damage = heard(match, "Damage")
        for height in (1.65, 1.0):
            match.step({ada: aim(ada, bob, height, pressed=FIRE)})
            match.run(0.3)
        assert [(hit.amount, hit.weak) for hit in damage] == [(30, True), (15, False)]
        assert (damage[0].actor, damage[0].instigator) == (bob.pawn.id, ada.pawn.id)
        assert bob.abilities["Health"] == 55


def test_walls_stop_shots_whatever_the_camera_claims():
    with open_match(*STEADY) as match:
        ada, bob = face_off(match)
        place(ada, (20, -1, 0))
        place(bob, (20, 5, 0))
        damage, shots = heard(match, "Damage"), heard(match, "Weapon.Fired")
        for camera in (None, (20, 1, 1.5), (20, 4, 1.5)):
            hold(match, {ada: aim(ada, bob, held=FIRE, camera=camera)}, 0.3)
        assert len(shots) == 9 and not damage


def test_a_shot_lands_under_the_crosshair_of_a_shoulder_camera():
    with open_match(*STEADY) as match:
        ada, bob = face_off(match)
        place(bob, (0.7, 10, 0))
        damage = heard(match, "Damage")
        hold(match, {ada: Command(yaw=0, pitch=0, held=FIRE)}, 0.2)
        assert not damage
        hold(match, {ada: Command(yaw=0, pitch=0, held=FIRE, camera=(0.7, -3, 1.3))}, 0.2)
        assert damage


@pytest.mark.parametrize(
    ("rate", "rpm"), [(20, 600), (30, 600), (60, 600), (25, 600), (7, 600), (30, 700)]
)
def test_the_fire_rate_is_the_same_at_any_tick_rate(rate, rpm):
    weapon = "shooter:items/rifle.weapon"
    with open_match(
        f"{weapon}.magazine=1000", f"{weapon}.rounds_per_minute={rpm}", tick_rate=rate
    ) as match:
        ada, shots = match.join("Ada"), heard(match, "Weapon.Fired")
        hold(match, {ada: Command(held=FIRE)}, 60 + 1 / rate)
        # One at the start, then a minute's worth.
        assert len(shots) == 1 + rpm


def test_tapping_is_no_faster_than_holding_and_a_pistol_needs_a_press_a_shot():
    with open_match() as match:
        ada, shots = match.join("Ada"), heard(match, "Weapon.Fired")
        hold(match, {ada: Command(pressed=FIRE)}, 2)
        assert 15 <= len(shots) <= 20
        match.step({ada: Command(pressed="Input.Slot.2")})
        match.run(0.5)
        shots.clear()
        hold(match, {ada: Command(held=FIRE)}, 2)
        assert [shot.item for shot in shots] == ["shooter:items/pistol"]


def test_a_reload_completes_on_its_animation_event():
    with open_match() as match:
        ada = match.join("Ada")
        set_rounds(ada, 12, 10)
        montage = ada.pawn.get(QuickBar).item.definition.weapon.reload_montage
        done = next(event.time for event in montage.events if event.tag == "Event.Reload.Done")
        shots = heard(match, "Weapon.Fired")
        match.step({ada: Command(pressed="Input.Weapon.Reload")})
        hold(match, {ada: Command(held=FIRE)}, done - 0.05)
        assert rounds(ada) == (12, 10) and not shots
        match.run(0.1)
        assert rounds(ada) == (22, 0)


@pytest.mark.parametrize("ammunition", [(30, 10), (12, 0)])
def test_a_reload_needs_room_and_spare_rounds(ammunition):
    with open_match() as match:
        ada = match.join("Ada")
        set_rounds(ada, *ammunition)
        match.step({ada: Command(pressed="Input.Weapon.Reload")})
        assert "Status.Reloading" not in ada.abilities.tags


def test_an_empty_magazine_reloads_itself_even_after_a_change_of_weapon():
    with open_match() as match:
        ada = match.join("Ada")
        set_rounds(ada, 1, 50)
        match.step({ada: Command(pressed=FIRE)})
        match.run(0.6)
        assert "Status.Reloading" in ada.abilities.tags
        match.step({ada: Command(pressed="Input.Slot.2")})
        match.run(3)
        assert "Status.Reloading" not in ada.abilities.tags
        match.step({ada: Command(pressed="Input.Slot.1")})
        assert rounds(ada) == (0, 50)
        match.run(2.2)
        assert rounds(ada) == (30, 20)


def test_aiming_slows_the_pawn_only_while_it_is_held():
    with open_match() as match:
        ada = match.join("Ada")
        speeds = []
        for held in ("Input.Weapon.Aim", ()):
            hold(match, {ada: Command(move=(0, 1), held=held)}, 0.5)
            before = ada.pawn.position
            hold(match, {ada: Command(move=(0, 1), held=held)}, 1)
            speeds.append((ada.pawn.position - before).length)
        assert speeds == pytest.approx([3.6, 6], abs=0.01)
