import shutil
from itertools import permutations

import pytest

from sheliak import Ability, Command, Effect, Match
from sheliak.ai import Senses
from sheliak.core import InitState, Request, forever
from sheliak.gameplay import (
    Abilities,
    Appearance,
    Controller,
    Health,
    Inventory,
    PawnExtension,
    PawnTemplate,
    Player,
)
from sheliak.gameplay.input import InputSource
from sheliak.match import Replica
from sheliak.motion import Montages
from sheliak.physics import Movement
from tests.support.matches import FEATURES, catalog, face_off, heard, hold, hurt, open_match, place


def test_templates_inherit_and_humans_and_bots_use_the_same_one():
    with open_match(bots=1) as match:
        bot, human = match.players[0].pawn, match.join("Ada").pawn
        chain = ("shooter:pawns/mannequin", "base:pawns/hero", "base:pawns/character")
        assert human.templates == bot.templates == chain
        mannequin, hero, character = (
            {kind.name for kind, _ in match.game.library.get(name).components} for name in chain
        )
        assert {"Movement", "NavObstacle"} <= character
        assert {"Hero", "StimuliSource", "Health"} <= hero - character
        assert {"Appearance", "Inventory", "QuickBar"} <= mannequin - hero
        assert character < hero < mannequin == set(human.components)
        assert match.game.world.system_of(human) is match.players[1].abilities
        assert (bot.team, human.team) == (1, 2)


def test_input_is_bound_exactly_once_in_every_order_of_arrival():
    with Replica(catalog(), "range") as replica:
        game, data = replica.game, replica.game.experience.pawn_data
        for order in permutations(("data", "controller", "player state", "input")):
            player = game.spawn(None, kind="player_state").get(Player)
            controller = game.spawn(None, kind="controller").get(Controller)
            controller.local = True
            pawn, source = game.spawn(data.template, kind="pawn"), InputSource()
            extension = pawn.get(PawnExtension)
            extension.claim()
            arrivals = {
                "data": (extension.set_data, data),
                "controller": (extension.set_controller, controller),
                "player state": (extension.set_player, player),
                "input": (controller.set_input, source),
            }
            for part in order:
                assert source.bindings == controller.receivers == (), order
                assert not pawn.init.reached("PawnExtension", InitState.DATA_INITIALIZED)
                arrive, value = arrivals[part]
                arrive(value)
            for arrive, value in arrivals.values():
                arrive(value)
            assert source.bindings == (data.input_config,) and len(controller.receivers) == 1, order
            assert player.abilities.avatar is pawn
            assert pawn.init.first_below(InitState.GAMEPLAY_READY) is None
            pawn.destroy()
            assert source.bindings == controller.receivers == ()


def test_another_players_pawn_needs_no_controller():
    with Replica(catalog(), "range") as replica:
        game, data = replica.game, replica.game.experience.pawn_data
        pawn = game.spawn(data.template, kind="pawn")
        assert pawn.init.waiting() == [
            "PawnExtension waits for pawn data to reach DataAvailable",
            "Hero waits for a player state to reach DataAvailable",
        ]
        pawn.get(PawnExtension).set_data(data)
        pawn.get(PawnExtension).set_player(game.spawn(None, kind="player_state").get(Player))
        assert pawn.init.waiting() == []


def test_a_pawn_is_hidden_until_the_tick_after_it_is_ready():
    with open_match() as match:
        match.run(1)
        states, shown = heard(match, "Init.State"), heard(match, "Pawn.Shown")
        looks = match.join("Ada").pawn.get(Appearance)
        assert not looks.shown and states[-1].state == "GameplayReady"
        match.step()
        assert looks.shown and [message.tick for message in shown] == [states[-1].tick + 1]


def test_initial_items_wait_for_an_inventory():
    bare = "shooter:pawns/mannequin.components"
    with open_match(f"{bare}.Inventory=false", f"{bare}.QuickBar=false") as match:
        ada, added = match.join("Ada"), heard(match, "Item.Added")
        match.run(1)
        assert not added
        ada.pawn.add(Inventory())
        match.step()
        assert [message.item for message in added] == [
            "shooter:items/rifle",
            "shooter:items/pistol",
        ]


def test_death_happens_once_in_order_and_the_player_comes_back_whole():
    with open_match() as match:
        ada, bob = face_off(match)
        body, system, events = bob.pawn, bob.abilities, heard(match, "")
        for _ in range(3):
            hurt(match, bob, 60, by=ada)
        match.run(1)
        assert not system.find_grant("Ability.Death").active.closed
        assert system.cancel("Ability.Death") == 0
        match.run(2.1)
        story = [m for m in events if m.fields.get("actor") == body.id and m.event[:7] != "Ability"]
        assert [message.event for message in story] == [
            "Damage",
            "Damage",
            "Death.Started",
            "Death.Ragdoll",
            "Death.Finished",
            "Inventory.Cleared",
        ]
        assert [message.amount for message in story[:2]] == [60, 40]
        assert story[2].instigator == ada.pawn.id
        assert body.id not in match.scene.actors and bob.pawn.id > body.id
        assert bob.abilities is system and system["Health"] == 100
        assert "Status.Dead" not in system.tags


def test_deaths_vary_their_montage_and_turn_to_ragdoll_within_the_range():
    with open_match("base:abilities/respawn.delay=0.7") as match:
        ada, deaths = match.join("Ada"), heard(match, "Death")
        for _ in range(80):
            ada.pawn.get(Health).kill()
            assert ada.pawn.get(Montages).showing()[0][0].id == deaths[-1].montage
            match.run(0.8)
        started, limp = deaths[0::2], deaths[1::2]
        delays = [(b.tick - a.tick) / 30 for a, b in zip(started, limp, strict=True)]
        assert (min(delays), max(delays)) == (0.1, 0.6)
        assert len({death.montage for death in started}) == 3


def test_the_dead_leave_every_sense_and_take_no_commands():
    with open_match() as match:
        ada, bob = face_off(match)
        senses = ada.pawn.add(Senses(half_angle=180))
        hurt(match, ada, 1, by=bob)
        hold(match, {bob: Command(yaw=0, held="Input.Weapon.Fire")}, 0.3)
        assert set(senses.target(bob.pawn).stimuli) == {"sight", "hearing", "damage"}
        hurt(match, bob, 100)
        match.step()
        shots, where = heard(match, "Weapon.Fired"), bob.pawn.position
        hold(match, {bob: Command(move=(1, 1), held="Input.Weapon.Fire", pressed="Input.Jump")}, 1)
        assert senses.targets == () and not shots
        assert bob.pawn.position == where and not bob.pawn.get(Movement).solid


def test_death_cancels_abilities_but_those_tagged_to_survive_it():
    class Hum(Ability):
        async def run(self, use):
            await forever()

    with open_match() as match:
        ada = match.join("Ada")
        grants = [ada.abilities.grant(Hum(tags=tags)) for tags in ((), ("Ability.SurvivesDeath",))]
        assert all(grant.activate() for grant in grants)
        ada.pawn.get(Health).kill()
        match.run(4)
        assert [grant.active is not None for grant in grants] == [False, True]


def test_health_that_reaches_zero_by_any_way_kills():
    with open_match() as match:
        ada, deaths = match.join("Ada"), heard(match, "Death.Started")
        ada.abilities.apply(Effect(modifiers=({"attribute": "Health", "add": -500},)))
        match.run(0.1)
        assert [death.instigator for death in deaths] == [None]


def test_with_no_respawn_ability_the_dead_stay_dead():
    with open_match("range:experiences/range.actions=[]") as match:
        ada = match.join("Ada")
        ada.pawn.get(Health).kill()
        match.run(10)
        assert ada.pawn is None


def test_a_pawn_that_falls_out_of_the_level_dies_and_respawns_even_if_immune():
    with open_match() as match:
        ada, deaths = match.join("Ada"), heard(match, "Death.Started")
        ada.abilities.tags.add("Status.Immune.Damage")
        place(ada, (29, 0, 0))
        first = ada.pawn
        hold(match, {ada: Command(move=(1, 0), yaw=0)}, 2)
        assert [death.actor for death in deaths] == [first.id]
        match.run(3)
        assert ada.pawn is not first and ada.pawn.position.z == pytest.approx(0, abs=0.05)


def test_an_enemys_ability_system_can_live_on_its_pawn():
    with open_match() as match:
        library, ada = match.game.library, match.join("Ada")
        hero_set, deaths = library.get("base:ability_sets/hero"), heard(match, "Death.Started")
        template = PawnTemplate(
            components=[PawnExtension, (Abilities, {"ability_sets": (hero_set,)}), Movement, Health]
        )
        enemy = match.game.spawn(template, (5, 5, 0), kind="pawn")
        enemy.get(PawnExtension).set_data(match.experience.pawn_data)
        enemy.get(PawnExtension).set_controller(
            match.game.spawn(None, kind="controller").get(Controller)
        )
        system = enemy.get(Abilities).system
        system.apply(Effect(modifiers=({"attribute": "Damage", "add": 100},)), ada.abilities)
        match.run(3)
        assert (deaths[0].actor, deaths[0].player, deaths[0].killer) == (enemy.id, None, ada.id)
        assert enemy.id not in match.scene.actors and system not in match.game.world.systems


def test_health_comes_back_after_a_while_unhurt():
    with open_match() as match:
        ada = match.join("Ada")
        for _ in range(2):
            hurt(match, ada, 30)
            match.run(4.5)
        assert ada.abilities["Health"] == 40
        match.run(11)
        assert ada.abilities["Health"] == 100


def test_a_dash_goes_the_way_of_the_move_and_then_cools_down():
    with open_match() as match:
        ada = match.join("Ada")
        place(ada, (0, 0, 0))
        dashes = heard(match, "Ability.Activated")
        for _ in range(2):
            match.step({ada: Command(move=(-1, 0), yaw=0, pressed="Input.Ability.Dash")})
            match.run(1)
        assert [dash.ability for dash in dashes] == ["base:abilities/dash"]
        assert ada.pawn.position.x < -3.4 and abs(ada.pawn.position.y) < 0.01


def test_a_request_arrives_as_a_message():
    with open_match() as match:
        ada, requests = match.join("Ada"), heard(match, "Request")
        match.step({ada: Command(requests=(Request("Buy", {"item": "hat"}),))})
        assert [(m.player, m.name, m["values"]) for m in requests] == [
            (ada.id, "Buy", {"item": "hat"})
        ]


def test_a_pawn_that_leaves_the_dungeon_by_its_open_edge_dies_and_respawns(
    third_party_file, tmp_path
):
    (tmp_path / "maps").mkdir()
    (tmp_path / "experiences").mkdir()
    shutil.copy(third_party_file("levels/recast/dungeon.obj"), tmp_path)
    (tmp_path / "feature.toml").write_text('format = 1\nname = "crypt"\ndependencies = ["range"]')
    (tmp_path / "maps/crypt.toml").write_text(
        'mesh = "dungeon.obj"\nstarts = [{ position = [10.7, 81.5, 25] }]'
    )
    (tmp_path / "experiences/crypt.toml").write_text(
        'extends = "range:experiences/range"\nmap = "crypt"\nbots.navmesh = false'
    )
    with Match("crypt", content=[FEATURES, tmp_path], players=["Ada"]) as match:
        (ada,), deaths = match.players, heard(match, "Death.Started")
        match.run(1)
        assert ada.pawn.get(Movement).grounded
        hold(match, {ada: Command(move=(-1, 0), yaw=0)}, 4)
        assert len(deaths) == 1
        match.run(4)
        assert ada.pawn.id != deaths[0].actor and ada.pawn.get(Movement).grounded
