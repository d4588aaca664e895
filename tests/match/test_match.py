import gc
import time
import weakref

import pytest

from sheliak import Ability, Command, Match, SheliakError
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.matches import catalog, face_off, heard, open_match


def bot_match(seed=1, **options):
    return Match("elimination", seed=seed, bots=8, catalog=catalog(), **options)


@pytest.mark.parametrize("ticks", [270, pytest.param(500, marks=pytest.mark.slow)])
def test_one_seed_gives_one_hash_at_every_tick_side_by_side_and_whoever_watches(ticks):
    with bot_match() as alone, bot_match() as watched, bot_match(2) as other:
        replica = Replica(catalog(), "elimination")
        link = Link(watched, replica, watched.players[0])
        for _ in range(ticks):
            alone.step()
            other.step()
            link.tick()
            assert alone.actor_hashes() == watched.actor_hashes()
        assert alone.hash() == watched.hash() != other.hash()
        replica.close()


def test_load_timing_does_not_change_the_result():
    hashes = set()
    for pause in (None, 0.0, 0.002):
        with bot_match(players=["Ada"], wait=pause is None) as match:
            progress = [0.0]
            while not match.load_more(0.0):
                progress.append(match.game.loader.progress)
                time.sleep(pause)
            assert progress == sorted(progress) and (pause is None or len(set(progress)) > 3)
            match.run(15)
            hashes.add(match.hash())
    assert len(hashes) == 1


def test_players_join_before_bots_and_bots_fill_the_slots_that_are_left():
    with Match("elimination", players=["Ada"], catalog=catalog()) as match:
        assert [(p.bot, p.team) for p in match.players] == [
            (False, 1),
            *[(True, 2), (True, 1)] * 3,
            (True, 2),
        ]


def test_the_actor_hashes_say_where_two_runs_part():
    with open_match() as first, open_match() as second:
        (ada, _), _ = face_off(first), face_off(second)
        first.step({ada: Command(move=(0, 1))})
        second.step()
        ours, theirs = first.actor_hashes(), second.actor_hashes()
        assert [actor for actor in ours if ours[actor] != theirs[actor]] == [ada.pawn.id]


def test_a_server_loads_no_sound_picture_or_render_data():
    with bot_match() as match, Replica(catalog(), "elimination") as replica:

        def types(game):
            return {name.partition(":")[2].partition("/")[0] for name in game.library.loaded}

        match.run(20)
        looks = {"sounds", "hud", "visuals", "props", "bodies"}
        assert not looks & types(match.game) and "montages" in types(match.game)
        assert looks <= types(replica.game)


class Sleep(Ability):
    async def run(self, use):
        try:
            await use.wait(1000)
        finally:
            use.source.append(True)


def test_closing_cancels_coroutines_and_frees_everything():
    # Made first: pydantic keeps a copy of its caller's variables while it builds a schema.
    cleaned, sleep = [], Sleep(tags=("Ability.SurvivesDeath",))
    match = bot_match()
    match.run(15)
    match.players[0].abilities.grant(sleep, source=cleaned).activate()
    scene, library = match.scene, match.game.library
    match.close()
    assert cleaned == [True]
    left = [len(part) for part in (scene.actors, library.loaded, scene.ticker, scene.injector)]
    left += [len(scene.handles), scene.messages.listener_count, scene.clock.pending_timers]
    assert left == [0] * 7
    gone = weakref.ref(scene)
    del match, scene, library
    gc.collect()
    assert gone() is None


def test_a_closed_match_refuses_to_step():
    with open_match() as match:
        pass
    with pytest.raises(SheliakError, match="closed"):
        match.step()


def test_unloading_undoes_every_action():
    with Replica(catalog(), "elimination") as replica:
        shown = replica.presentation
        assert (
            shown.widgets.members and replica.input.bindings and replica.scene.cues.listener_count
        )
        replica.game.loader.unload()
        assert shown.widgets.members == shown.ambience.members == []
        assert replica.input.bindings == replica.game.library.loaded == ()
        assert replica.scene.cues.listener_count == 0


def test_actions_add_components_abilities_and_split_screen_and_take_them_back():
    actions = """range:experiences/range.actions=[
        { type = "AddComponents", template = "base:pawns/hero", components = { Senses = {} } },
        { type = "AddAbilities", to = "pawn", ability_sets = ["respawn"] },
        { type = "AllowSplitScreen" },
    ]"""
    with open_match(actions) as match:
        ada = match.join("Ada")
        for _ in range(3):
            match.game.respawn(ada)
        assert "Senses" in ada.pawn.components and match.game.local_players == 2
        assert [grant.name for grant in ada.abilities.grants].count("base:abilities/respawn") == 1
        match.game.loader.unload()
        assert match.game.local_players == 1 and len(match.scene.injector) == 0


def test_leaving_mid_fight_takes_all_of_a_players_actors():
    with bot_match() as match:
        match.run(12)
        for player in match.players[:6]:
            match.leave(player)
            match.run(0.5)
            assert not [actor for actor in match.scene.actors.values() if actor.owner == player.id]
        match.run(10)
        assert len(match.players) == 2


@pytest.mark.logs_errors
def test_a_failing_ability_ends_is_logged_by_name_and_leaves_the_match_as_it_would_be(caplog):
    class Fizzle(Ability):
        async def run(self, use):
            await use.wait(0.5)
            raise RuntimeError("out of glitter")

    hashes = []
    for ability in (Fizzle, Ability):
        with bot_match() as match:
            player = match.players[0]
            grant = player.abilities.grant(ability(id="fizzle", owned_tags=("Status.Aiming",)))
            grant.activate()
            match.run(1)
            assert grant.active is None and "Status.Aiming" not in player.abilities.tags
            grant.close()
            match.run(15)
            hashes.append(match.hash())
    assert hashes[0] == hashes[1]
    assert "fizzle" in caplog.text.lower() and "out of glitter" in caplog.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bots": 10**9}, "0 to 128 players"),
        ({"bots": -1}, "0 to 128 players"),
        ({"skill": "herd"}, "hard"),
        ({"tick_rate": 0}, "tick rate"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(options, cause):
    with pytest.raises(SheliakError, match=cause):
        open_match(**options)


def test_a_command_for_a_stranger_is_refused_and_nothing_runs():
    with open_match() as match, open_match() as other:
        ada, stranger, ticks = match.join("Ada"), other.join("Eve"), heard(match, "")
        for commands in ({stranger: Command()}, {"Ada": Command()}, {ada: (0, 1)}):
            with pytest.raises(SheliakError):
                match.step(commands)
        assert match.tick == 0 and not ticks
