import pytest

from sheliak import Command
from sheliak.core import SheliakError
from sheliak.gameplay import Hero, Inventory, QuickBar
from sheliak.gameplay.combat import (
    LaunchPad,
    SpawnProjectile,
    live_projectiles,
    pickups_in,
    step_of,
)
from sheliak.gameplay.items.shooting import current_cone
from sheliak.physics import Movement, Physics
from tests.support.matches import FIRE, STEADY, aim, face_off, heard, hold, hurt, open_match, place

GRENADE, MELEE = "Input.Weapon.Grenade", "Input.Weapon.Melee"


def draw_shotgun(match, player):
    player.pawn.get(Inventory).add(match.game.library.get("shooter:items/shotgun"))
    player.pawn.get(QuickBar).select(2)
    match.run(0.5)


def cues_of(match):
    tags = []
    match.scene.cues.tap.connect(lambda cue: tags.append(cue.tag))
    return tags


def test_a_grenade_leaves_on_the_montage_event_and_then_cools_down():
    with open_match() as match:
        ada, _ = face_off(match)
        start, thrown = match.time, heard(match, "Projectile.Launched")
        for _ in range(9 * 30):
            match.step({ada: Command(pressed=GRENADE, yaw=90)})
        assert [throw.time - start for throw in thrown] == [pytest.approx(0.3)]
        assert step_of(ada.pawn, GRENADE, SpawnProjectile) is None
        match.run(0.5)
        assert step_of(ada.pawn, GRENADE, SpawnProjectile) is not None


def test_an_interrupted_throw_costs_nothing():
    with open_match() as match:
        ada, _ = face_off(match)
        match.step({ada: Command(pressed=GRENADE)})
        match.step({ada: Command(pressed="Input.Slot.2")})
        match.run(0.5)
        assert not live_projectiles(match.scene)
        assert ada.abilities.cooldown_remaining("Cooldown.Grenade") == 0


@pytest.mark.parametrize(
    ("start", "mark"), [((0, 0, 0), (-6, 12, 0)), ((20, -8, 0), (20, 5, 0))], ids=["open", "wall"]
)
def test_an_aimed_grenade_lands_on_its_mark_and_hurts(start, mark):
    with open_match() as match:
        ada, bob = face_off(match)
        place(ada, start)
        place(bob, (mark[0] + 1, mark[1] + 1, 0))
        match.run(0.2)
        throw, hits = step_of(ada.pawn, GRENADE, SpawnProjectile), []
        assert throw.aim_at(ada.pawn, (0, -29, 0)) is None
        yaw, pitch = throw.aim_at(ada.pawn, mark)
        damage = heard(match, "Damage")
        match.step({ada: Command(yaw=yaw, pitch=pitch, pressed=GRENADE)})
        match.run(0.3)
        live_projectiles(match.scene)[0].impacted.connect(hits.append)
        match.run(3)
        assert hits[0].position == pytest.approx(mark, abs=0.1)
        assert (damage[-1].actor, damage[-1].item) == (bob.pawn.id, "shooter:items/grenade")


def test_a_projectile_template_must_have_a_projectile():
    steps = 'steps=[{ type = "SpawnProjectile", template = "pickup" }]'
    with pytest.raises(SheliakError, match="has no Projectile"):
        open_match(f"shooter:abilities/grenade.{steps}")


@pytest.mark.parametrize(
    ("start", "victim", "amounts"),
    [
        ((0, 0, 0), (0, 1, 0), [55]),
        ((0, 0, 0), (0, 3, 0), [55]),
        ((0, 0, 0), (0, 4, 0), []),
        ((0, 0, 0), (0, -1, 0), []),
        ((20, -0.7, 0), (20, 0.7, 0), []),
    ],
    ids=["near", "lunged at", "far", "behind", "walled"],
)
def test_a_blow_lands_once_on_whoever_is_just_ahead(start, victim, amounts):
    with open_match() as match:
        ada, bob = face_off(match)
        place(ada, start)
        place(bob, victim)
        match.run(0.2)
        damage = heard(match, "Damage")
        match.step({ada: Command(yaw=0, pressed=MELEE)})
        match.run(0.15)
        assert not damage
        match.run(1)
        assert [hit.amount for hit in damage] == amounts
        assert all(hit.item == "shooter:items/melee" for hit in damage)


def test_a_blow_pauses_held_fire():
    with open_match() as match:
        ada, _ = face_off(match)
        hold(match, {ada: Command(yaw=90, held=FIRE)}, 0.3)
        match.step({ada: Command(held=FIRE, pressed=MELEE)})
        shots = heard(match, "Weapon.Fired")
        hold(match, {ada: Command(held=FIRE)}, 0.5)
        assert not shots
        hold(match, {ada: Command(held=FIRE)}, 0.3)
        assert shots


def test_a_shells_pellets_are_one_hit_strong_close_and_weak_far():
    dealt = []
    for distance in (3, 18):
        with open_match() as match:
            ada, bob = face_off(match, distance)
            draw_shotgun(match, ada)
            damage, cues = heard(match, "Damage"), cues_of(match)
            match.step({ada: aim(ada, bob, 1.0, pressed=FIRE)})
            dealt.append([hit.amount for hit in damage])
            assert cues.count("Cue.Weapon.Tracer.Pellet") == 10
            assert cues.count("Cue.Hit.Dealt") == cues.count("Cue.Impact.Body") == len(damage)
            assert cues.count("Cue.Impact.Level") <= 1
    assert dealt[0] == [90] and sum(dealt[1]) < 15


def test_the_shotgun_beats_the_rifle_only_close_by():
    with open_match() as match:
        get = match.game.library.get
        rifle, shotgun = (get(f"shooter:items/{name}").weapon for name in ("rifle", "shotgun"))
        assert (shotgun.damage_per_second(4), rifle.damage_per_second(4)) == (135, 120)
        assert shotgun.damage_per_second(15) < rifle.damage_per_second(15) / 4


def test_a_head_shot_has_cues_of_its_own():
    with open_match(*STEADY) as match:
        ada, bob = face_off(match)
        cues = cues_of(match)
        match.step({ada: aim(ada, bob, 1.65, pressed=FIRE)})
        assert {"Cue.Impact.Body.Weak", "Cue.Hit.Dealt.Weak"} <= set(cues)
        assert bob.abilities["Health"] == 82


def test_aiming_halves_the_cone_and_narrows_the_view():
    with open_match() as match:
        ada, _ = face_off(match)
        item, hero = ada.pawn.get(QuickBar).item, ada.pawn.get(Hero)
        loose = current_cone(ada.pawn, item, item.definition.weapon)
        hold(match, {ada: Command(held="Input.Weapon.Aim")}, 0.1)
        assert current_cone(ada.pawn, item, item.definition.weapon) == pytest.approx(loose / 2)
        assert hero.camera_override.field_of_view == 60
        hold(match, {ada: Command()}, 0.1)
        assert hero.camera_override is None


def test_health_returns_slowly_by_itself():
    with open_match() as match:
        ada, _ = face_off(match)
        hurt(match, ada, 90)
        match.run(6.9)
        assert ada.abilities["Health"] == 10
        match.run(5.2)
        assert ada.abilities["Health"] == pytest.approx(50, abs=2)


def test_the_observatorys_pads_land_on_the_upper_level_and_its_pickups_stand_free():
    with open_match('range:experiences/range.map="shooter:maps/observatory"') as match:
        ada, physics = match.join("Ada"), match.scene.get(Physics)
        pads = [pad for actor in match.scene.actors.values() if (pad := actor.find(LaunchPad))]
        assert (len(pads), len(pickups_in(match.scene))) == (4, 8)
        for pad in pads:
            for offset in ((0.7, 0, 0), (-0.7, 0, 0), (0, 0.7, 0), (0, -0.7, 0)):
                place(ada, pad.actor.position + offset)
                match.run(2)
                assert ada.pawn.get(Movement).grounded
                assert ada.pawn.position.z == pytest.approx(3.5, abs=0.05)
                assert (ada.pawn.position - pad.landing).length < 1
        for pickup in pickups_in(match.scene):
            assert physics.ground_below(pickup.actor.position).distance < 0.01
            assert physics.fits(pickup.actor.position + (0, 0, 0.05), 0.7, 2)  # noqa: RUF005
