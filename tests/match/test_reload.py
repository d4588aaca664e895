"""Edited data files change a running match and its replica."""

import gc

import pytest

from sheliak import Command, Component, Match, Model, SheliakError
from sheliak.ai import Brain
from sheliak.ai.navigation import Navigation
from sheliak.content import ContentError, Definition
from sheliak.content.snapshots import snapshot
from sheliak.gameplay import PawnExtension, Scoring, Waypoint
from sheliak.match import Replica, open_catalog
from sheliak.net import Link
from sheliak.physics import Movement
from tests.support.matches import aim, hold
from tests.support.workshop import WALL, Workshop


class Bench(Workshop):
    def __init__(self, parent):
        super().__init__(parent)
        # As the window opens it, which spares the first reload from reading everything.
        catalog = snapshot(open_catalog(self.folder))
        self.match = Match("bench", players=["Ada", "Bob"], bots=1, catalog=catalog)
        self.replica = Replica(self.match.catalog, "bench", predict=True)
        self.ada, self.bob = self.match.players[:2]
        self.link = Link(self.match, self.replica, self.ada)
        self.tick(3)

    def tick(self, count=1):
        for _ in range(count):
            self.link.tick(Command())

    def reload(self, *edit):
        if edit:
            self.edit(*edit)
        result = self.match.reload(self.replica)
        self.tick()
        return result

    def seen(self, actor):
        return self.replica.scene.actors[actor.id]

    def shot(self):
        before = self.bob.abilities["Health"]
        fire = ("Input.Weapon.Fire",)
        self.match.step({self.ada: aim(self.ada, self.bob, pressed=fire, released=fire)})
        hold(self.match, {}, 0.3)
        return before - self.bob.abilities["Health"]

    def zap(self):
        before = self.ada.abilities["Charge"]
        assert self.ada.abilities.find_grant("workshop:abilities/zap").activate()
        self.tick(35)
        return self.ada.abilities["Charge"] - before

    def close(self):
        self.link.close()
        self.replica.close()
        self.match.close()


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    bench.close()


def test_a_held_weapon_changes_and_a_broken_edit_keeps_the_last_good_one(bench):
    bench.tick(30)
    assert bench.shot() == 10
    assert "workshop:items/gun" in bench.reload("items/gun.toml", "10", "17").changed
    assert bench.shot() == 17

    bench.edit("pawns/walker.toml", "run_speed = 5", "run_speed = 9")
    with pytest.raises(ContentError, match=r"gun\.toml:2: weapon\.damage"):
        bench.reload("items/gun.toml", "17", '"lots"')
    assert bench.shot() == 17
    assert bench.ada.pawn.get(Movement).run_speed == 5

    bench.reload("items/gun.toml", '"lots"', "4")
    assert bench.shot() == 4
    assert bench.ada.pawn.get(Movement).run_speed == 9


def test_a_running_ability_finishes_as_it_began(bench):
    system = bench.ada.abilities
    system.find_grant("workshop:abilities/zap").activate()
    twice = '{ type = "ApplyEffect", effect = "spark" },'
    bench.reload("abilities/zap.toml", twice, twice * 2)
    result = bench.reload("abilities/zap.toml", twice * 2, twice * 3)
    assert result.later == ("workshop:abilities/zap is running; it changes when it next starts",)
    bench.tick(35)
    assert system["Charge"] == 6
    assert bench.zap() == 3
    assert (
        len(bench.replica.player.abilities.find_grant("workshop:abilities/zap").ability.steps) == 4
    )
    bench.reload("effects/spark.toml", "add = 1", "add = 2")
    assert bench.zap() == 6


def test_a_granted_set_follows_its_effects_attributes_and_abilities(bench):
    system, seen = bench.ada.abilities, bench.replica.player.abilities
    bench.reload("effects/armour.toml", "add = 3", "add = 8")
    assert system["Armour"] == seen["Armour"] == 8
    bench.reload("attributes/stats.toml", "value = 5", "value = 20")
    assert system["Charge"] == 20
    bench.zap()
    bench.reload("attributes/stats.toml", "value = 20", "value = 30")
    assert system["Charge"] == 21
    bench.reload("attributes/stats.toml", "value = 30, max = 50", "value = 9, max = 12")
    assert system["Charge"] == 12

    bench.write("abilities/hop.toml", "cooldown = 2\n")
    bench.reload("ability_sets/kit.toml", '"zap"', '"hop"')
    for each in (system, seen):
        assert each.find_grant("workshop:abilities/hop").ability.cooldown == 2
        assert each.find_grant("workshop:abilities/zap") is None


def test_live_components_follow_a_parent_template_but_keep_their_own_values(bench):
    pawn = bench.ada.pawn
    pawn.get(Movement).jump_height = 4
    result = bench.reload("pawns/walker.toml", "run_speed = 5", "run_speed = 2")
    assert "workshop:pawns/runner" in result.changed
    assert (result.later, result.restart) == ((), ())
    assert bench.ada.pawn is pawn
    assert bench.seen(pawn).get(Movement).run_speed == 2
    hold(bench.match, {bench.ada: Command(move=(1, 0))}, 0.5)
    assert pawn.get(Movement).speed == pytest.approx(2)
    assert pawn.get(Movement).jump_height == 4

    bench.reload("actors/post.toml", "scale = 1", "scale = 2")
    posts = bench.match.game.actors(template="post")
    assert [bench.seen(post).get(Model).scale for post in posts] == [2, 3]

    result = bench.reload("pawns/walker.toml", '["gun"]', '["pistol"]')
    assert result.later == ("workshop:pawns/runner: Loadout.items applies from the next spawn",)


def test_rules_and_injected_components_change_and_the_score_stays(bench):
    rules = bench.match.game.state.actor.get(Scoring)
    rules.add_score(1, 4)
    bench.edit("experiences/bench.toml", "height = 2", "height = 5")
    assert not bench.reload("experiences/bench.toml", "target = 25", "target = 5").restart
    assert bench.replica.game.state.target == 5
    assert bench.seen(bench.ada.pawn).get(Waypoint).height == 5
    rules.add_score(1)
    bench.tick(2)
    assert bench.match.winner == 1


def test_a_teams_skill_needs_a_restart_and_its_damage_does_not(bench):
    file = "experiences/bench.toml"
    assert not bench.reload(file, '"Blue" }', '"Blue", damage = 2 }').restart
    result = bench.reload(file, '"Orange" }', '"Orange", skill = "hard" }')
    assert result.restart == ("workshop:experiences/bench: a team's skill",)


def test_what_needs_a_restart_is_said_and_left_as_it_was(bench):
    result = bench.reload("experiences/bench.toml", '"Orange" }', '"Orange" }, { name = "Red" }')
    assert result.restart == ("workshop:experiences/bench: teams",)
    assert len(bench.match.experience.teams) == 2
    with Match("bench", catalog=bench.match.catalog) as again:
        assert len(again.experience.teams) == 3


def test_a_bot_takes_a_new_tree_and_skill_and_keeps_what_it_knew(bench):
    bot = bench.match.players[2]
    brain = bot.controller.actor.get(Brain)
    brain.blackboard["mood"] = 7
    bench.edit("skills/keen.toml", "2", "5")
    bench.edit("blackboards/notes.toml", "keys.mood", 'keys.age = "int"\nkeys.mood')
    bench.reload("trees/idle.toml", "Doze", "Nap")
    bench.tick(6)
    assert brain.active_path[-1] == "Nap"
    assert (brain.blackboard["mood"], "age" in brain.blackboard) == (7, True)
    assert bot.skill.aim_error == 5


def test_the_viewer_takes_new_widgets_keys_cameras_and_looks(bench):
    replica, library = bench.replica, bench.replica.game.library
    bench.edit("hud/sign.toml", "Hello", "Goodbye")
    bench.edit("input/keys.toml", '"j"', '"k"')
    bench.edit("cameras/over.toml", "80", "55")
    bench.edit("sounds/beep.toml", "0.5", "0.25")
    bench.edit("visuals/puff.toml", "dash", "land")
    bench.edit("props/crate.toml", "first_aid", "grenade")
    bench.edit("bodies/dummy.toml", "mannequin", "brawler")
    looks = {"workshop:visuals/puff", "workshop:props/crate", "workshop:bodies/dummy"}
    assert looks <= set(bench.reload().changed)

    texts = [getattr(widget, "text", None) for widget in replica.presentation.widgets.members]
    assert texts.count(library.get("workshop:hud/sign").text) == 1
    assert "Goodbye" in repr(texts)
    assert "Hello" not in repr(texts)
    replica.input.feed("j", 1.0, 0.0)
    assert not replica.input.command(None, 0).pressed
    replica.input.feed("k", 1.0, 0.1)
    assert replica.input.command(None, 0).pressed
    assert replica.pawn.get(PawnExtension).data.camera.field_of_view == 55
    assert library.get("workshop:sounds/beep").volume == 0.25
    assert library.get("workshop:props/crate").parts == library.get("shooter:props/grenade").parts


def test_a_map_swaps_its_walls_navmesh_and_placements(bench):
    game, line = bench.match.game, ((0, -4, 1), (0, 4, 1))
    stays, moves = game.actors(template="post")
    navmesh, pawn = game.scene.get(Navigation).navmesh, bench.ada.pawn
    assert not game.trace(*line)
    bench.edit("maps/yard.toml", "[-8, 8, 0]", "[-3, 8, 0]")
    bench.reload("maps/yard.toml", "]\nstarts", WALL)
    assert game.trace(*line)
    assert bench.replica.game.trace(*line)
    assert game.scene.get(Navigation).navmesh is not navmesh
    assert bench.ada.pawn is pawn
    assert moves.destroyed
    posts = game.actors(template="post")
    assert posts[0] is stays
    assert [bench.seen(post).position.x for post in posts] == [8, -3]


def test_a_level_file_that_is_exported_again_is_read_again(bench):
    floor = "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf 1 2 3 4\n"
    bench.write("maps/deck.obj", floor.replace(" 0 ", " 4 "))
    bench.reload("maps/yard.toml", "brushes =", 'mesh = "maps/deck.obj"\nbrushes =')
    bench.write("maps/deck.obj", floor.replace(" 0 ", " 6.5 "))
    bench.match.reload(bench.replica, files=[bench.folder / "maps/deck.obj"])
    assert bench.match.game.trace((3, 3, 9), (3, 3, 0)).position.z == pytest.approx(6.5)


def test_deleted_and_unused_files_are_checked(bench):
    assert bench.reload().changed == ()
    bench.write("effects/unused.toml", "\nduration = true\n")
    with pytest.raises(ContentError, match=r"unused\.toml:2: duration"):
        bench.reload()
    (bench.folder / "effects/unused.toml").unlink()
    (bench.folder / "effects/spark.toml").unlink()
    with pytest.raises(ContentError, match=r"zap\.toml:3: .*spark"):
        bench.reload()
    assert bench.zap() == 1


def test_a_component_hears_of_its_new_settings_and_no_reload_runs_inside_a_tick(bench):
    heard = []
    bench.ada.pawn.get(Movement).on_reload = heard.append
    bench.reload("pawns/walker.toml", "run_speed = 5", "gravity = 3")
    assert heard == [("run_speed", "gravity")]
    assert bench.ada.pawn.get(Movement).run_speed == Movement.run_speed

    def reload_now():
        with pytest.raises(SheliakError, match="between ticks"):
            bench.match.reload()
        heard.clear()

    bench.match.scene.clock.call_later(0, reload_now)
    bench.tick(2)
    assert not heard


@pytest.mark.slow
def test_a_plain_match_reloads_and_its_overrides_still_win(tmp_path):
    shop = Workshop(tmp_path)
    with Match("bench", content=shop.folder, overrides="items/gun.weapon.range=7") as match:
        gun = match.game.library.get("items/gun")
        shop.edit("items/gun.toml", "damage = 10", "damage = 3, range = 90")
        assert match.reload().changed == ("workshop:items/gun",)
        assert (gun.weapon.damage, gun.weapon.range) == (3, 7)


@pytest.mark.slow
def test_many_reloads_leak_nothing(bench):
    def census_after(rounds):
        for old, new in [("1", "2"), ("2", "1")] * rounds:
            bench.edit("abilities/zap.toml", f"seconds = {old}", f"seconds = {new}")
            bench.edit("effects/spark.toml", f"add = {old}", f"add = {new}")
            bench.edit("actors/post.toml", f"scale = {old}", f"scale = {new}")
            bench.edit("hud/sign.toml", "Hello", "Hello.")
            bench.edit("maps/yard.toml", f"24, {old}]", f"24, {new}]")
            bench.reload()
        gc.collect()
        everything = gc.get_objects()
        kept = sum(issubclass(type(thing), Definition | Component) for thing in everything)
        return kept, len(everything)

    before, after = census_after(3), census_after(15)
    assert after[0] == before[0]
    assert after[1] - before[1] < 600
