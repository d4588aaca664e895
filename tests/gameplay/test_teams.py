import pytest

from sheliak.gameplay import Health
from tests.support.matches import hurt, open_match, place


def test_joiners_enter_the_smallest_team_and_ties_take_the_lowest_id():
    with open_match() as match:
        players = [match.join(name) for name in "ABCD"]
        assert [player.team for player in players] == [1, 2, 1, 2]
        match.leave(players[1])
        assert [match.join(name).team for name in "EF"] == [2, 1]


@pytest.mark.parametrize(("friendly_fire", "teammate"), [("false", 100), ("true", 90)])
def test_enemies_and_oneself_take_damage_and_teammates_only_with_friendly_fire(
    friendly_fire, teammate
):
    with open_match(f"range:experiences/range.friendly_fire={friendly_fire}") as match:
        players = [match.join(name) for name in ("Me", "Enemy", "Teammate")]
        for victim in players:
            hurt(match, victim, 10, by=players[0])
        match.step()
        assert [player.abilities["Health"] for player in players] == [90, 90, teammate]


def test_a_spawn_takes_the_free_start_whose_nearest_enemy_is_farthest():
    with open_match() as match:
        ada, bob, friend, eve = (match.join(name) for name in ("Ada", "Bob", "Friend", "Eve"))
        # (0, -25) is farthest from the two on average, but Eve is right beside it.
        place(bob, (-25, 20, 0))
        place(eve, (3, -25, 0))
        place(friend, (10, 10, 0))

        def respawn():
            ada.pawn.get(Health).kill()
            match.run(3.1)
            return tuple(round(value) for value in ada.pawn.position)

        assert respawn() == (0, 25, 0)
        place(friend, (0, 25, 0))
        assert respawn() == (-25, 0, 0)


def test_a_name_is_kept_short_printable_and_on_one_line():
    with open_match() as match:
        assert match.join("\x1b[31m Ada\nL\x01 " + "x" * 99).nickname == "[31m Ada L " + "x" * 13
        assert match.join("").nickname == "Player"


def test_a_reserved_start_is_never_another_teams_and_an_actor_can_stand_once():
    starts = "{ position = [0, -25, 0], team = 1, reserved = true }"
    placed = "{ template = { components = {} }, position = [3, 3, 0], once = %s }"
    yard = "range:maps/yard"
    actors = f"{yard}.actors=[{placed % 'true'}, {placed % 'false'}]"
    with open_match(f"{yard}.starts=[{starts}]", f"{yard}.symmetry={{}}", actors) as match:
        ada, bob = match.join("Ada"), match.join("Bob")
        place(bob, (2, -25, 0))
        match.game.respawn(ada)
        assert ada.pawn.position.y == -25
        assert [actor.position[0] for actor in match.experience.map.all_actors()] == [3, 3, -3]
