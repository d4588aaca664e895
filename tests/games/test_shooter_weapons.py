import pytest

from sheliak import Command
from sheliak.core import SheliakError
from sheliak.gameplay import Hero, QuickBar
from sheliak.gameplay.combat import (
    LaunchPad,
    SpawnProjectile,
    live_projectiles,
    pickups_in,
    step_of,
)
from sheliak.gameplay.items.shooting import current_cone
from sheliak.physics import Movement, Physics
from tests.support.matches import FIRE, STEADY, aim

GRENADE, MELEE = "Input.Weapon.Grenade", "Input.Weapon.Melee"


def draw_shotgun(match, player):
    match.give(player, "shotgun")
    player.pawn.get(QuickBar).select(2)
    match.run(0.5)


def test_a_grenade_leaves_on_the_montage_event_and_then_cools_down(face_off):
    match, ada, _ = face_off()
    start = match.time
    for _ in range(9 * 30):
        match.step({ada: Command(pressed=GRENADE, yaw=90)})
    thrown = match.events("Projectile.Launched")
    assert [throw.time - start for throw in thrown] == [pytest.approx(0.3)]
    assert step_of(ada.pawn, GRENADE, SpawnProjectile) is None
    match.run(0.5)
    assert step_of(ada.pawn, GRENADE, SpawnProjectile) is not None


def test_an_interrupted_throw_costs_nothing(face_off):
    match, ada, _ = face_off()
    match.press(ada, GRENADE)
    match.press(ada, "Input.Slot.2")
    match.run(0.5)
    assert not live_projectiles(match.scene)
    assert ada.abilities.cooldown_remaining("Cooldown.Grenade") == 0


@pytest.mark.parametrize(
    ("start", "mark"), [((0, 0, 0), (-6, 12, 0)), ((20, -8, 0), (20, 5, 0))], ids=["open", "wall"]
)
def test_an_aimed_grenade_lands_on_its_mark_and_hurts(face_off, start, mark):
    match, ada, bob = face_off(at=start, other=(mark[0] + 1, mark[1] + 1, 0))
    throw, hits = step_of(ada.pawn, GRENADE, SpawnProjectile), []
    assert throw.aim_at(ada.pawn, (0, -29, 0)) is None
    yaw, pitch = throw.aim_at(ada.pawn, mark)
    match.step({ada: Command(yaw=yaw, pitch=pitch, pressed=GRENADE)})
    match.run(0.3)
    live_projectiles(match.scene)[0].impacted.connect(hits.append)
    match.run(3)
    assert hits[0].position == pytest.approx(mark, abs=0.1)
    damage = match.events("Damage")
    assert (damage[-1].actor, damage[-1].item) == (bob.pawn.id, "shooter:items/grenade")


def test_a_projectile_template_must_have_a_projectile(open_range):
    steps = 'steps=[{ type = "SpawnProjectile", template = "pickup" }]'
    with pytest.raises(SheliakError, match="has no Projectile"):
        open_range(f"shooter:abilities/grenade.{steps}")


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
def test_a_blow_lands_once_on_whoever_is_just_ahead(face_off, start, victim, amounts):
    match, ada, _ = face_off(at=start, other=victim)
    match.step({ada: Command(yaw=0, pressed=MELEE)})
    match.run(0.15)
    match.expect_no("Damage")
    match.run(1)
    damage = match.events("Damage")
    assert [hit.amount for hit in damage] == amounts
    assert all(hit.item == "shooter:items/melee" for hit in damage)


def test_a_blow_pauses_held_fire(face_off):
    match, ada, _ = face_off()
    match.look_at(ada, (-10, 0, 1.6))
    match.hold(ada, FIRE)
    match.run(0.3)
    match.press(ada, MELEE)
    match.forget()
    match.run(0.5)
    match.expect_no("Weapon.Fired")
    match.wait_for("Weapon.Fired", within=0.3)


def test_a_shells_pellets_are_one_hit_strong_close_and_weak_far(face_off):
    dealt = []
    for distance in (3, 18):
        match, ada, bob = face_off(other=(0, distance, 0))
        draw_shotgun(match, ada)
        match.forget()
        match.step({ada: aim(ada, bob, 1.0, pressed=FIRE)})
        damage, cues = match.events("Damage"), [cue.tag for cue in match.cues()]
        dealt.append([hit.amount for hit in damage])
        assert cues.count("Cue.Weapon.Tracer.Pellet") == 10
        assert cues.count("Cue.Hit.Dealt") == cues.count("Cue.Impact.Body") == len(damage)
        assert cues.count("Cue.Impact.Level") <= 1
    assert dealt[0] == [90] and sum(dealt[1]) < 15


def test_the_shotgun_beats_the_rifle_only_close_by(open_range):
    match = open_range()
    get = match.game.library.get
    rifle, shotgun = (get(f"shooter:items/{name}").weapon for name in ("rifle", "shotgun"))
    assert (shotgun.damage_per_second(4), rifle.damage_per_second(4)) == (135, 120)
    assert shotgun.damage_per_second(15) < rifle.damage_per_second(15) / 4


def test_a_head_shot_has_cues_of_its_own(face_off):
    match, ada, bob = face_off(*STEADY)
    match.step({ada: aim(ada, bob, 1.65, pressed=FIRE)})
    assert {"Cue.Impact.Body.Weak", "Cue.Hit.Dealt.Weak"} <= {cue.tag for cue in match.cues()}
    assert bob.abilities["Health"] == 82


def test_aiming_halves_the_cone_and_narrows_the_view(face_off):
    match, ada, _ = face_off()
    item, hero = ada.pawn.get(QuickBar).item, ada.pawn.get(Hero)
    loose = current_cone(ada.pawn, item, item.definition.weapon)
    match.hold(ada, "Input.Weapon.Aim", seconds=0.1)
    assert current_cone(ada.pawn, item, item.definition.weapon) == pytest.approx(loose / 2)
    assert hero.camera_override.field_of_view == 60
    match.run(0.1)
    assert hero.camera_override is None


def test_health_returns_slowly_by_itself(face_off):
    match, ada, _ = face_off()
    match.hurt(ada, 90)
    match.run(6.9)
    assert ada.abilities["Health"] == 10
    match.run(5.2)
    assert ada.abilities["Health"] == pytest.approx(50, abs=2)


def test_the_observatorys_pads_land_on_the_upper_level_and_its_pickups_stand_free(open_range):
    match = open_range('range:experiences/range.map="shooter:maps/observatory"')
    ada, physics = match.join("Ada"), match.scene.get(Physics)
    pads = [pad for actor in match.scene.actors.values() if (pad := actor.find(LaunchPad))]
    assert (len(pads), len(pickups_in(match.scene))) == (4, 8)
    for pad in pads:
        for offset in ((0.7, 0, 0), (-0.7, 0, 0), (0, 0.7, 0), (0, -0.7, 0)):
            match.place(ada, pad.actor.position + offset)
            match.run(2)
            assert ada.pawn.get(Movement).grounded
            assert ada.pawn.position.z == pytest.approx(3.5, abs=0.05)
            assert (ada.pawn.position - pad.landing).length < 1
    for pickup in pickups_in(match.scene):
        assert physics.ground_below(pickup.actor.position).distance < 0.01
        assert physics.fits(pickup.actor.position + (0, 0, 0.05), 0.7, 2)  # noqa: RUF005
