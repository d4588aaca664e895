import pytest

from sheliak import Command
from sheliak.games.ninja.rules.band import Ninja, Pick
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.matches import heard
from tests.support.ninja_band import catalog, dojo, open_dojo, pick


def choice(player):
    return player.actor.get(Pick)


def playing(match):
    return match.game.phases.is_active("Game.Playing")


@pytest.mark.parametrize(
    ("name", "health", "stars"), [("tansy", 100, 5), ("sorrel", 75, 9), ("burdock", 160, 3)]
)
def test_a_pick_gives_that_ninja_with_its_own_health_and_stars(name, health, stars):
    with dojo(name) as (match, me):
        assert playing(match)
        assert me.pawn.get(Ninja).title == name.title()
        assert (me.abilities["Health"], me.abilities["Stars"]) == (health, stars)


def test_the_game_waits_for_every_human_and_nobody_moves_meanwhile():
    with open_dojo(players=["Ada", "Bob"]) as match:
        ada, bob = match.players
        match.step()
        match.step({ada: pick("ninja:pawn_data/Burdock"), bob: pick("tansy", ready=False)})
        start = ada.pawn.position
        for _ in range(20):
            match.step({ada: Command(move=(0, 1), pressed=("Input.Ability.Star",))})
        assert ada.pawn.position == pytest.approx(start, abs=0.01)
        assert (playing(match), ada.abilities["Stars"]) == (False, 3)
        assert (choice(bob).ready, choice(bob).taken) == (False, ("burdock",))
        assert bob.pawn.get(Ninja).title == "Tansy"
        match.step({bob: pick("sorrel")})
        match.run(0.1)
        assert playing(match)
        assert not choice(ada).choosing


def test_an_unknown_a_taken_or_a_late_pick_is_refused():
    with open_dojo(players=["Ada", "Bob"]) as match:
        (ada, bob), refused = match.players, heard(match, "Request.Refused")
        match.step()
        match.step({ada: pick("burdock"), bob: pick("burdock")})
        for wrong in ("cinder", "", 3.5):
            match.step({bob: pick(wrong)})
        assert (len(refused), choice(bob).ready) == (4, False)
        match.step({bob: pick("sorrel")})
        match.run(0.1)
        match.step({bob: pick("tansy")})
        assert (len(refused), choice(bob).ninja) == (5, "sorrel")


def test_humans_who_never_pick_start_at_the_limit_as_different_ninjas():
    with open_dojo(players=["Ada", "Bob"]) as match:
        ada, bob = match.players
        match.step()
        match.step({bob: pick("tansy", ready=False)})
        match.run(4.5)
        assert not playing(match)
        match.run(1)
        assert playing(match)
        assert (choice(ada).ninja, choice(bob).ninja) == ("tansy", "sorrel")


def test_a_partner_who_leaves_is_not_waited_for():
    with open_dojo(players=["Ada", "Bob"]) as match:
        ada, bob = match.players
        match.step()
        match.step({ada: pick("sorrel")})
        match.game.leave(bob)
        match.run(0.1)
        assert playing(match)


def test_bots_differ_from_each_other_and_give_way_to_a_human():
    for seed in range(3):
        with open_dojo(bots=2, seed=seed) as match:
            match.run(0.1)
            assert playing(match)
            assert len({choice(bot).ninja for bot in match.players}) == 2
    with open_dojo(players=["Ada"], bots=1) as match:
        ada, bot = match.players
        match.step()
        wanted = choice(bot).ninja
        match.step({ada: pick(wanted)})
        assert choice(ada).ninja == wanted != choice(bot).ninja
        assert bot.pawn.get(Ninja).title.lower() == choice(bot).ninja


def test_a_player_with_latency_picks_double_jumps_and_fights_where_the_match_has_them():
    with open_dojo() as match, Replica(catalog(), "dojo", predict=True) as replica:
        ada = match.join("Ada")
        link = Link(match, replica, ada, latency=0.15)
        for tick in range(30):
            link.tick(pick("sorrel") if tick == 1 else Command())
        assert replica.scene.actors[ada.id].get(Pick).ninja == "sorrel"
        mine, seen, real = replica.scene.actors[ada.pawn_id], [], []
        for tick in range(50):
            link.tick(Command(move=(0, 1), pressed=("Input.Jump",) if tick in (0, 11) else ()))
            seen.append(mine.position.z)
            real.append(ada.pawn.position.z)
        assert max(seen) == max(real) > 3
        for tick in range(60):
            link.tick(Command(pressed=("Input.Ability.Combo",) if tick < 3 else ()))
        assert mine.position == pytest.approx(ada.pawn.position, abs=1e-6)
