"""What a bot ninja does, alone and beside a human."""

import pytest

from sheliak import Command
from sheliak.ai.navigation import Navigation
from sheliak.core import Request, angles_of
from sheliak.gameplay import Game, Gate, Health, Usable
from sheliak.games.ninja.rules.band import GrappleAnchor, is_downed
from sheliak.games.ninja.rules.guards import Guard
from sheliak.physics import Movement
from tests.support.matches import heard, hold, hurt, open_match, place

OPEN_GROUND = (0, -12, 0)


def actors_with(match, component):
    return [actor for actor in match.scene.actors.values() if actor.find(component)]


def clear_guards(match):
    for guard in actors_with(match, Guard):
        guard.destroy()
    match.run(0.2)


def add_soldier(match, position, yaw):
    game = match.scene.get(Game)
    return game.spawn_pawn(game.library.get("ninja:pawns/soldier"), position, yaw, team=2)


def gap(ada, bot):
    return (ada.pawn.position - bot.pawn.position).length


def walk(match, player, goal, held=()):
    """Yields after each tick."""
    for corner in match.scene.get(Navigation).navmesh.find_path(player.pawn.position, goal)[1:]:
        for _ in range(900):
            line = corner - player.pawn.position
            if line.length < 0.4:
                break
            match.step({player: Command(move=(0, 1), yaw=angles_of(line)[0], held=held)})
            yield


@pytest.fixture
def pair():
    """A human and a bot, in a temple with no guards."""
    with open_match(experience="ninja", seed=1, players=["Ada"], bots=1) as match:
        ada, bot = sorted(match.players, key=lambda player: player.bot)
        match.run(0.2)
        match.step({ada: Command(requests=(Request("pick", {"ninja": "tansy"}),))})
        match.run(1)
        clear_guards(match)
        yield match, ada, bot


def test_it_keeps_near_a_human_and_leaves_the_goals_to_them(pair):
    match, ada, bot = pair
    goals, lever = heard(match, "Mission.Goal"), actors_with(match, Usable)[0]
    assert max(gap(ada, bot) for _ in walk(match, ada, lever.position + lever.forward * 1.5)) < 25
    match.run(10)
    assert gap(ada, bot) < 4.5 and goals == []


def test_it_sneaks_when_the_human_does(pair):
    match, ada, bot = pair
    hold(match, {ada: Command(held=("Input.Crouch",))}, 1)
    assert bot.pawn.get(Movement).crouched
    match.run(1)
    assert not bot.pawn.get(Movement).crouched


def test_it_revives_the_human(pair):
    match, ada, _ = pair
    place(ada, OPEN_GROUND)
    hurt(match, ada, 1000)
    match.run(0.5)
    assert is_downed(ada.pawn)
    match.run(16)
    assert not is_downed(ada.pawn)


@pytest.mark.slow
def test_it_follows_to_every_roof_and_down_again(pair):
    match, ada, bot = pair
    start, anchors = ada.pawn.position, actors_with(match, GrappleAnchor)
    navmesh, pulls = match.scene.get(Navigation).navmesh, heard(match, "Ninja.Grappled")
    actors_with(match, Gate)[0].get(Gate).open()
    for anchor in anchors:
        for spot in (anchor.get(GrappleAnchor).landing_spot, start):
            place(ada, navmesh.nearest(spot + anchor.forward * 0.8) or spot)
            for _ in range(60):
                match.run(1)
                if gap(ada, bot) < 4.5:
                    break
            assert gap(ada, bot) < 4.5, (spot, bot.pawn.position)
    assert len(pulls) >= len(anchors) // 2


def test_it_leaves_an_unaware_guard_to_the_human_but_joins_a_fight(pair):
    match, ada, bot = pair
    place(ada, OPEN_GROUND)
    place(bot, (2, -12, 0))
    guard = add_soldier(match, (0, -6, 0), 0)
    match.run(4)
    assert guard.get(Guard).state == "Roam" and guard.get(Health).fraction == 1
    blows = heard(match, "Damage")
    place(ada, (0, -3, 0))
    match.run(8)
    assert (guard.id, bot.pawn.id) in [(blow.actor, blow.instigator) for blow in blows]


def meet_a_guard(seed, start, post, yaw):
    """What a lone bot used, and the states that the guard went through, until its knock-out."""
    with open_match(experience="ninja", seed=seed, bots=1) as match:
        match.run(0.3)
        clear_guards(match)
        place(match.players[0], start)
        guard = add_soldier(match, post, yaw)
        states, used = heard(match, "AI.State"), heard(match, "Ability.Activated")
        while guard.get(Health).alive:
            assert match.time < 60
            match.run(0.5)
        names = [m.ability.rpartition("/")[2] for m in used if m.actor != guard.id]
        return names, [message.state for message in states]


def test_it_takes_down_a_guard_from_behind_unheard():
    assert meet_a_guard(1, (0, -22, 0), (0, -7, 0), 0) == (["takedown"], ["Roam"])


@pytest.mark.slow
def test_it_lures_the_sentry_from_the_door():
    meetings = (meet_a_guard(seed, (-14, -40, 0), (0, -27.6, 0), 180) for seed in range(1, 11))
    assert (["noise_maker", "takedown"], ["Roam", "Heard"]) in meetings


@pytest.mark.slow
def test_a_better_bot_is_hit_less_by_the_boss():
    def damage_per_attack(skill):
        damage = attacks = 0
        for seed in range(1, 7):
            setting = f"ninja:experiences/ninja.bots.skill={skill}"
            with open_match(setting, experience="ninja_boss", seed=seed, bots=1) as match:
                blows, wind_ups = heard(match, "Damage"), heard(match, "Boss.Attack")
                match.run(45)
                damage += sum(b.amount for b in blows if b.instigator == wind_ups[0].actor)
                attacks += len(wind_ups)
        return damage / attacks

    assert damage_per_attack("hard") < 0.6 * damage_per_attack("easy")
