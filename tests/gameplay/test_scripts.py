"""Scripts, and what they do through `Game`, as the match and its viewers see it."""

from collections import deque
from math import dist

import pytest

from sheliak import Component, Model, Movement, Script, SheliakError, Zone, replicated
from sheliak.gameplay import Appearance, Health
from sheliak.match import Replica
from sheliak.match.frames import encode_actor
from tests.support.matches import catalog, face_off, heard, open_match

STATUE = "base:actors/statue"


@pytest.fixture
def match():
    with open_match() as match:
        yield match


@pytest.fixture
def view(match):
    """Brings an onlooker's replica up to date."""
    viewer = match.watch()
    with Replica(catalog(), "range") as replica:
        yield lambda: replica.apply(viewer.frame()) or replica


def test_settings_given_at_a_spawn_reach_viewers(match, view):
    looks = {Model: {"prop": "shooter:props/grenade", "scale": 2}, Appearance: False}
    statue = match.game.spawn(STATUE, components=looks)
    enemy = match.game.spawn(
        "base:pawns/enemy",
        components={"Movement": {"run_speed": 1}, "Appearance": {"body": "mannequin"}},
    )
    actors = view().scene.actors
    model = actors[statue.id].get(Model)
    assert (model.prop.id, model.scale) == ("shooter:props/grenade", 2)
    assert actors[statue.id].find(Appearance) is None
    assert actors[enemy.id].get(Movement).run_speed == 1
    assert actors[enemy.id].get(Appearance).body_id == "base:bodies/mannequin"
    assert actors[enemy.id].is_a("base:pawns/enemy")


@pytest.mark.parametrize(
    ("template", "components", "cause"),
    [
        ("statu", None, "statue"),
        (STATUE, {Model: {"scal": 2}}, "did you mean 'scale'"),
        (STATUE, {Model: {"prop": "nothing"}}, "nothing"),
        (STATUE, {"Modle": {}}, "Modle"),
    ],
)
def test_a_bad_spawn_says_why_and_makes_nothing(match, template, components, cause):
    before = len(match.scene.actors)
    with pytest.raises(SheliakError, match=cause):
        match.game.spawn(template, components=components)
    assert len(match.scene.actors) == before


def test_a_viewer_gets_a_scripts_fields_and_runs_none_of_it(match, view):
    class Counter(Script):
        count: int = replicated(0)

        def on_start(self):
            self.every(0.25, self.add)

        def add(self):
            self.count += 1

    match.game.state.actor.add(Counter())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sheliak.content.Library.component_class", lambda _self, _name: Counter)
        match.run(10)
        copy = view().game.state.actor.get(Counter)
    assert copy.count == 40
    assert not copy.attached


def test_a_script_starts_once_its_pawn_is_whole(match):
    seen = []

    class Early(Script):
        def on_start(self):
            player = self.game.player_of(self.actor)
            seen.append((player.pawn is self.actor, self.game.give(player, "shotgun")))

    match.scene.injector.request("pawn", Early)
    match.join("Ada")
    assert seen == [(True, 1)]


def test_a_listener_to_a_spawn_finds_the_pawn_and_can_arm_it(match):
    seen = []

    def arm(message):
        player = match.game.players[message.player]
        seen.append((player.pawn.id == message.actor, match.game.give(player, "shotgun")))

    match.listen("Pawn.Spawned", arm)
    match.game.respawn(match.join("Ada"))
    assert seen == [(True, 1), (True, 1)]


def test_sets_at_any_depth_hash_alike_in_any_order(match):
    class Bag(Component):
        held: dict = replicated({})

    bag = match.scene.spawn(Bag()).get(Bag)
    encodings = set()
    for numbers in ([0, 8, 16], [16, 8, 0]):
        bag.held = {"deep": [(set(numbers),)]}
        encodings.add(encode_actor(bag.actor))
    assert list({0, 8, 16}) != list(set([16, 8, 0]))  # noqa: C405
    assert len(encodings) == 1


def test_no_two_components_share_a_default():
    class Log(Component):
        lines: deque = replicated(deque())
        pair: tuple = replicated(([], {}))

    one, other = Log(), Log()
    one.lines.append(1)
    one.pair[0].append(1)
    assert not other.lines and other.pair == ([], {})


def test_a_carried_zone_follows_and_drops_where_its_carrier_dies(match, view):
    game, (ada, bob) = match.game, face_off(match)
    flag = game.spawn(STATUE, (-20, 0, 0), components={Zone: {"radius": 1}})
    dropped = heard(match, "Actor.Detached")
    game.attach(flag, ada.pawn, (0, -0.5, 1))
    game.move(ada, (9, 9, 0))
    match.step()
    replica = view()
    assert dist(flag.position, ada.pawn.position) == pytest.approx(1.118, abs=0.01)
    assert dist(replica.pose(replica.scene.actors[flag.id], 1.0)[0], flag.position) < 1e-3

    game.damage(ada, 500, by=bob)
    match.step()
    assert flag.position == pytest.approx((9, 9, 0), abs=0.01) and len(dropped) == 1
    game.move(bob, (9, 9.5, 0))
    match.step()
    assert flag.get(Zone).occupants == [bob.pawn]
    assert "Attached" not in view().scene.actors[flag.id].components


def test_a_carrier_who_leaves_drops_it_and_a_ring_is_refused(match):
    game, ada = match.game, match.join("Ada")
    flag, pole = game.spawn(STATUE), game.spawn(STATUE)
    game.attach(pole, ada.pawn)
    game.attach(flag, pole)
    with pytest.raises(SheliakError, match="ride on itself"):
        game.attach(pole, flag)
    match.leave(ada)
    assert game.carrier_of(pole) is None and game.carrier_of(flag) is pole


def test_the_dead_are_not_healed_or_armed(match):
    game, (ada, _) = match.game, face_off(match)
    game.damage(ada, 500)
    match.step()
    game.heal(ada, 50)
    assert not ada.pawn.get(Health).alive and ada.abilities["Health"] == 0
    assert game.give(ada, "shotgun") == 0


def test_a_sound_reaches_viewers_with_no_handler(match, view):
    ada, played = match.join("Ada"), []
    view().presentation.played.connect(played.append)
    match.game.play_sound("base:sounds/clap", (1, 2, 3))
    match.game.play_sound("base:sounds/click", to=ada)
    view()
    assert [(h.sound.id, h.only_mine, cue.position) for h, cue in played] == [
        ("base:sounds/clap", False, (1, 2, 3)),
        ("base:sounds/click", True, None),
    ]
