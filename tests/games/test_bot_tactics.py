"""What a soldier can do, posed on the flat yard, whose one wall is at x 16 to 24, y 0."""

from collections import Counter
from itertools import pairwise
from math import dist
from statistics import median

import pytest

from sheliak import Command
from sheliak.ai import BlackboardSchema, Brain, Tree
from sheliak.core import Tracer, Vec3
from sheliak.gameplay import QuickBar, Zone
from sheliak.gameplay.bots import Objective
from sheliak.gameplay.bots.shortcuts import TakeLaunchPad
from sheliak.gameplay.bots.travel import TakeCover
from sheliak.gameplay.combat import LaunchPad, Pickup, Projectile
from sheliak.physics import Movement
from tests.support.matches import FIRE, set_rounds

IMMUNE = "Status.Immune.Damage"
NO_GRENADES = "base:skills/normal.grenade_chance=0"
EAGER = "base:skills/normal.grenade_chance=1"


@pytest.fixture
def yard(open_range):
    """Opens a match with a bot at `at`, facing +Y, and an idle, immune enemy at each place."""

    def pose(*enemies, at=(0, 0, 0), skill=NO_GRENADES, seed=0):
        match = open_range(skill, bots=1, seed=seed)
        (bot,) = match.players
        humans = [match.add_player("Ada", position, team=2) for position in enemies]
        for human in humans:
            human.abilities.tags.add(IMMUNE)
        match.place(bot, at)
        match.step({bot: Command(yaw=0)})
        return match, bot, *humans

    return pose


def branch(bot):
    return bot.controller.actor.get(Brain).active_path


def in_hand(bot):
    return bot.pawn.get(QuickBar).item.definition.id.rpartition("/")[2]


def root(player):
    player.abilities.tags.add("Status.Rooted")


def watch(match, seconds, look):
    """What `look` gives, every tenth of a second."""
    seen = []
    for _ in range(round(seconds * 10)):
        match.run(0.1)
        seen.append(look())
    return seen


def test_a_badly_hurt_bot_gets_out_of_the_enemys_sight(yard):
    hidden = 0
    for seed in range(5):
        match, bot, ada = yard((17, 12, 0), at=(13, -2, 0), seed=seed)
        match.run(0.2)
        match.hurt(bot, 80, by=ada)
        eye, tracer, body = (
            ada.pawn.get(Movement).eye,
            match.scene.get(Tracer),
            bot.pawn.get(Movement),
        )
        hidden += not all(watch(match, 3, lambda: tracer.clear_line(eye, body.eye)))  # noqa: B023
    assert hidden >= 4


def test_a_bot_sometimes_comes_at_a_heard_enemy_from_the_side(yard):
    sides = []
    for seed in range(10):
        match, bot, ada = yard((20, 2, 0), at=(20, -18, 0), seed=seed)
        match.step({ada: Command(yaw=0, pressed=FIRE)})
        match.run(0.3)
        assert "Hunt" in branch(bot)
        if "Flank" in branch(bot):
            spot = bot.controller.actor.get(Brain).blackboard["Spot"]
            sides.append(abs(spot.x - 20) - abs(spot.y - 2))
    assert 1 <= len(sides) <= 7 and min(sides) > 0


def drop_grenade(match, position, team=2):
    grenade = match.spawn("grenade", position, team=team)
    return grenade.get(Projectile)


@pytest.mark.parametrize("position", [(0, 3, 0.05), (0.5, -1, 0.05)], ids=["seen", "heard"])
def test_a_bot_flees_a_grenade_after_its_reaction_time_and_is_not_hurt(yard, position):
    match, bot = yard()
    root(bot)
    drop_grenade(match, position)
    early = watch(match, 0.4, lambda: "Escape" in branch(bot))
    match.run(0.5)
    assert not any(early) and "Escape" in branch(bot)
    bot.abilities.tags.remove("Status.Rooted")
    match.run(2)
    match.expect("Blast", times=1)
    assert bot.abilities["Health"] == 100 and "Escape" not in branch(bot)


@pytest.mark.parametrize(("position", "team"), [((20, 2.5, 0.05), 2), ((20, -1, 0.05), 1)])
def test_a_bot_ignores_a_grenade_that_it_cannot_sense_or_that_is_a_teammates(yard, position, team):
    match, bot = yard(at=(20, -3, 0))
    root(bot)
    drop_grenade(match, position, team)
    assert not any(watch(match, 2, lambda: "Escape" in branch(bot)))


def test_a_bot_throws_at_a_group_and_hits_it(yard):
    match, bot, *_ = yard((-1, 15, 0), (1, 15, 0), skill=EAGER)
    root(bot)
    match.run(5)
    assert dist(match.expect("Blast", times=1).position, (0, 15, 0)) < 4


@pytest.mark.parametrize("enemies", [[(0, 15, 0)], [(-1, 5, 0), (1, 5, 0)]], ids=["lone", "near"])
def test_a_bot_throws_neither_at_one_enemy_in_the_open_nor_near_itself(yard, enemies):
    match, bot, *_ = yard(*enemies, skill=EAGER)
    root(bot)
    match.run(4)
    match.expect_no("Projectile.Launched")


@pytest.mark.parametrize(("start", "thrown"), [(-9, True), (-0.8, False)])
def test_a_bot_lobs_over_a_wall_at_a_noise_but_not_into_the_wall(yard, start, thrown):
    match, bot, ada = yard((20, start + 16, 0), at=(20, start, 0), skill=EAGER)
    root(bot)
    for _ in range(6):
        match.step({ada: Command(yaw=0, pressed=FIRE)})
        match.run(1)
    blasts = match.events("Blast")
    assert bool(blasts) == thrown
    assert all(dist(blast.position, ada.pawn.position) < 5.5 for blast in blasts)


def test_a_bot_strikes_an_enemy_that_is_next_to_it(yard):
    match, bot, ada = yard((0, 1.2, 0))
    match.set_attributes(bot, SpeedScale=0.05)
    ada.abilities.tags.remove(IMMUNE)
    match.run(1.3)
    blows = [hit.time for hit in match.events("Damage", item="shooter:items/melee")]
    assert blows and blows[0] >= 0.45


@pytest.mark.parametrize(("distance", "aims"), [(28, True), (8, False)])
def test_a_bot_aims_down_its_sights_only_at_long_range(yard, distance, aims):
    match, bot, _ = yard((0, distance, 0))
    root(bot)
    match.run(1)
    assert ("Status.Aiming" in bot.abilities.tags) == aims


def test_a_bot_holds_its_fire_while_a_teammate_is_in_the_way(yard):
    match, bot, _ = yard((0, 12, 0))
    root(bot)
    mate = match.add_player("Bob", (0, 5, 0), team=1)
    match.run(2)
    assert "Fight" in branch(bot)
    match.expect_no("Weapon.Fired")
    match.place(mate, (3, 5, 0))
    match.wait_for("Weapon.Fired", within=1)


def test_a_bot_draws_the_weapon_that_suits_the_range_without_dithering(yard):
    match, bot, ada = yard((0, 4, 0))
    root(bot)
    match.give(bot, "shotgun")
    match.run(1)
    assert in_hand(bot) == "shotgun"
    match.place(ada, (0, 25, 0))
    match.run(2.5)
    assert in_hand(bot) == "rifle"
    held = []
    for step in range(12):
        match.place(ada, (0, 4 if step % 2 else 25, 0))
        set_rounds(bot, 6, 12)
        match.run(0.4)
        held.append(in_hand(bot))
    assert 1 <= sum(a != b for a, b in pairwise(held)) <= 3


@pytest.mark.parametrize(("distance", "weapon"), [(6, "pistol"), (22, "rifle")])
def test_an_empty_magazine_means_a_switch_in_a_close_fight_and_a_reload_in_a_far_one(
    yard, distance, weapon
):
    match, bot, _ = yard((0, distance, 0))
    root(bot)
    match.run(0.5)
    set_rounds(bot, 0, 90)
    match.run(0.7)
    assert in_hand(bot) == weapon


def test_a_bot_fetches_a_weapon_that_it_lacks_but_not_one_that_it_has_rounds_for(yard):
    match, bot = yard()
    match.spawn("rifle_pickup", (-3, -3, 0))
    shotgun = match.spawn("shotgun_pickup", (8, 0, 0))
    match.run(3.5)
    taken = match.events("Pickup.Taken")
    assert [(take.pickup, take.actor) for take in taken] == [(shotgun.id, bot.pawn.id)]


def test_a_bot_fetches_health_only_when_it_is_hurt(yard):
    match, bot = yard()
    root(bot)
    match.spawn("health_pickup", (0, -10, 0))
    assert not any(watch(match, 1.5, lambda: "Resupply" in branch(bot)))
    match.hurt(bot, 60)
    match.run(1.2)
    bot.abilities.tags.remove("Status.Rooted")
    match.run(2.5)
    assert bot.abilities["Health"] > 70


@pytest.mark.parametrize(("position", "goes"), [((20, 3, 0), True), ((20, -1, 0), False)])
def test_a_bot_knows_that_a_pickup_is_gone_only_if_it_can_see_the_spot(yard, position, goes):
    match, bot = yard(at=(20, -6, 0))
    root(bot)
    match.spawn("shotgun_pickup", position).get(Pickup).available = False
    match.run(0.3)
    assert ("Resupply" in branch(bot)) == goes


def test_a_bot_thrown_by_a_launch_pad_lands_where_it_should_and_goes_on(yard):
    match, bot, _ = yard((0, 14, 0))
    match.run(0.6)
    pad = match.spawn("launch_pad", bot.pawn.position, yaw=90)
    pad.get(LaunchPad).rise = 0
    landings, body = [], bot.pawn.get(Movement)
    match.run(0.2)
    body.landed.connect(lambda _: landings.append(bot.pawn.position))
    match.run(1.5)
    assert dist(landings[0], pad.get(LaunchPad).landing) < 0.7
    assert max(watch(match, 2, lambda: dist(bot.pawn.position, landings[0]))) > 1.5


def objectives(match, *places):
    return [match.scene.spawn(Zone(radius=3.5), Objective(), position=Vec3(*p)) for p in places]


def test_a_team_spreads_over_the_objectives_and_keeps_moving_inside_them(yard):
    match, bot = yard()
    team = [bot, *(match.game.join("Bot", team=1, skill=bot.skill) for _ in range(2))]
    for number, player in enumerate(team):
        match.place(player, (number, -20, 0))
    points = objectives(match, (-15, 0, 0), (0, -8, 0), (10, 10, 0))
    match.run(9)
    start = bot.pawn.position
    samples = watch(
        match, 4, lambda: ([len(p.get(Zone).occupants) for p in points], bot.pawn.position)
    )
    assert all(counts == [1, 1, 1] for counts, _ in samples)
    assert max(dist(start, position) for _, position in samples) > 1.5


def test_a_bot_fights_from_inside_its_objective_and_moves_on_once_it_is_held_and_safe(yard):
    match, bot, ada = yard((0, 9, 0))
    here, there = objectives(match, (0, 0, 0), (-20, -20, 0))
    inside = here.get(Zone).occupants
    assert all(watch(match, 3, lambda: bot.pawn in inside))
    match.expect("Weapon.Fired")
    here.team = 1
    assert all(watch(match, 3, lambda: bot.pawn in inside))
    match.game.leave(ada)
    match.run(8)
    assert there.get(Zone).occupants == [bot.pawn]


def test_urgency_calls_a_bot_back_to_a_held_objective_and_zero_keeps_it_away(yard):
    match, bot = yard()
    home, away, barred = objectives(match, (0, -12, 0), (0, 25, 0), (0, 5, 0))
    home.team, barred.get(Objective).urgency = 1, {1: 0}
    match.run(1)
    assert away.get(Objective).claims == [bot.pawn]
    home.get(Objective).urgency = {1: 3}
    match.run(5)
    assert home.get(Zone).occupants == [bot.pawn] and not away.get(Objective).claims


def test_a_bot_rides_a_launch_pad_only_if_that_shortens_its_way(yard):
    ride = Tree(blackboard=BlackboardSchema.of(Goal=(0, 25, 0)), root=TakeLaunchPad(goal="Goal"))
    for yaw, rides in ((0, 1), (180, 0)):
        match, bot = yard()
        match.spawn("launch_pad", (1, 4, 0), yaw=yaw).get(LaunchPad).rise = 0
        bot.controller.actor.get(Brain).restart(ride)
        match.run(3)
        assert len(match.events("LaunchPad.Used")) == rides
        assert (bot.pawn.position.y > 10) == bool(rides)


def test_taking_cover_needs_no_query_of_its_own(yard):
    hide = Tree(blackboard=BlackboardSchema.of(Threat=(0, 3, 0)), root=TakeCover(threat="Threat"))
    match, bot = yard()
    bot.controller.actor.get(Brain).restart(hide)
    match.run(2)
    assert dist(bot.pawn.position, (0, 3, 0)) > 7


def test_a_normal_bot_leaves_a_strafing_player_time_to_win(yard):
    """A player who lands a third of a rifle's shots needs about 2.5 s for a kill."""
    lives = []
    for seed in range(9):
        match, _, ada = yard((0, 16, 0), seed=seed)
        ada.abilities.tags.remove(IMMUNE)
        while not ada.deaths and match.time < 15:
            side = 1 if match.time % 1.6 < 0.8 else -1
            match.step({ada: Command((side, 0), yaw=180)})
        lives.append(match.time)
    assert 3 < median(lives) < 10


@pytest.mark.slow
def test_in_whole_matches_bots_use_every_tactic_and_both_storeys(scenario):
    used, heights = Counter(), []
    for seed in range(1, 11):
        match = scenario("elimination", seed=seed, bots=8)
        while not match.finished:
            match.run(0.2)
            heights += [pawn.position.z for pawn in match.game.living()]
            used.update(name for bot in match.players for name in branch(bot))
        hits, taken = match.events("Damage"), match.events("Pickup.Taken")
        throws, launches = match.events("Projectile.Launched"), match.events("LaunchPad.Used")
        used.update("own blast" if hit.instigator == hit.actor else hit.item for hit in hits)
        used.update(f"took {take.item or 'health'}" for take in taken)
        used.update(throws=len(throws), launches=len(launches))
    weapons = [f"shooter:items/{name}" for name in ("rifle", "shotgun", "grenade", "pistol")]
    tactics = [
        "Escape",
        "Retreat",
        "Flank",
        "launches",
        "took health",
        "took shooter:items/shotgun",
    ]
    assert [name for name in weapons + tactics if not used[name]] == []
    assert used["own blast"] < used["throws"] / 8
    assert 0.1 < sum(z > 2.5 for z in heights) / len(heights) < 0.6
