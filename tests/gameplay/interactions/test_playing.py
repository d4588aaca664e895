from math import dist

import pytest

from sheliak import Command
from sheliak.core import SheliakError, wrap_angle
from sheliak.gameplay import Health
from sheliak.gameplay.interactions import Offer
from sheliak.generate.interactions import Interaction
from sheliak.motion.interactions import Interactions
from sheliak.physics import Movement, Physics
from tests.support.greetings import approach, arrive, interactor, offer, open_square, ring, until
from tests.support.matches import heard, hold

NAMES = ("handshake", "high_five", "takedown", "cheer")


@pytest.fixture
def match():
    with open_square() as match:
        yield match


def begin(match, name, skew=0.0):
    players, commands = approach(match, name, skew)
    assert until(match, commands, lambda: interactor(players[0]).busy, 3)
    return players, commands


def is_free(player):
    tags, movement = player.abilities.tags, player.pawn.get(Movement)
    held = tags.has_any(("Status.Interacting", "Status.Rooted"))
    return not (held or interactor(player).busy) and movement.radius == 0.35


@pytest.mark.parametrize("skew", [-14, pytest.param(0, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", NAMES)
def test_approaching_pawns_find_it_take_distinct_roles_and_reach_its_placement(match, name, skew):
    messages = heard(match, "Interaction")
    players, commands = begin(match, name, skew)
    results = [interactor(player).result for player in players]
    database = results[0].database
    assert sorted(result.role for result in results) == sorted(database.roles)
    assert all("Status.Interacting" in player.abilities.tags for player in players)

    assert until(match, commands, lambda: interactor(players[0]).result.time > 1.6)
    time = interactor(players[0]).result.time
    marks = [database.part(result.clip, result.role).root_at(time) for result in results]
    first = players[0].pawn
    for player, mark in zip(players[1:], marks[1:], strict=True):
        apart = dist(player.pawn.position, first.position)
        assert apart == pytest.approx(dist(mark[:2], marks[0][:2]), abs=0.01)
        assert abs(wrap_angle(player.pawn.yaw - first.yaw - mark[2] + marks[0][2])) < 1

    assert until(match, commands, lambda: not interactor(players[0]).busy)
    match.run(0.2)
    assert all(map(is_free, players))
    for channel, told in (
        ("Started", messages[: len(players)]),
        ("Ended", messages[len(players) :]),
    ):
        assert {message.event for message in told} == {f"Interaction.{channel}"}
        assert sorted((m.actor, m.interaction, m.clip, m.role) for m in told) == [
            (player.pawn.id, results[0].interaction, results[0].clip, result.role)
            for player, result in zip(players, results, strict=True)
        ]
    assert messages[-1].reason == "finished"


def test_the_victim_of_a_takedown_is_not_moved_and_the_attacker_comes_within_its_capsule():
    with open_square("pawns/stroller.components.Movement.radius=0.45") as match:
        (attacker, victim), commands = begin(match, "takedown", 10)
        until(match, commands, lambda: interactor(victim).result.time > 1.45)
        assert (*victim.pawn.position[:2], victim.pawn.yaw) == pytest.approx((0, 0, 0), abs=1e-3)
        assert attacker.pawn.position[:2] == pytest.approx((0, -0.7), abs=0.01)


def test_a_wall_between_them_prevents_it(match):
    messages = heard(match, "Interaction")
    players, commands = arrive(match, *ring(2, centre=(20, 0)))
    for player in players:
        offer(match, player, "handshake")
    hold(match, commands, 3)
    assert not messages
    assert dist(*(player.pawn.position for player in players)) < 1


@pytest.mark.parametrize("name", ["handshake", "takedown"])
def test_a_wall_that_comes_between_them_ends_it_and_is_not_crossed(match, name):
    messages = heard(match, "Interaction.Ended")
    (ada, _), commands = begin(match, name)
    face = ada.pawn.position.y + 0.5
    match.scene.get(Physics).add_blocker((0, face + 0.05, 0), (4, 0.1, 3))
    hold(match, commands, 1.5)
    assert [message.reason for message in messages] == ["blocked"] * 2
    assert ada.pawn.position.y < face - 0.3
    assert is_free(ada)


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (lambda match, player: player.pawn.get(Health).kill(), "died"),
        (lambda match, player: match.leave(player), "removed"),
        (lambda match, player: match.game.respawn(player), "removed"),
        (lambda match, player: player.pawn.remove(interactor(player)), "removed"),
        (lambda match, player: interactor(player).leave(), "left"),
    ],
)
def test_losing_a_member_frees_the_rest_who_blend_out(match, mishap, reason):
    messages = heard(match, "Interaction.Ended")
    (*others, lost), commands = begin(match, "cheer")
    hold(match, commands, 1)
    tags = lost.abilities.tags
    mishap(match, lost)
    assert [message.reason for message in messages] == [reason] * 3
    assert all(map(is_free, others))
    assert "Status.Rooted" not in tags
    assert all(interactor(player).showing for player in others)
    match.run(0.5)
    assert not any(interactor(player).showing for player in others)
    assert all(player.pawn.get(Movement).speed == 0 for player in others)


def test_a_reset_leaves_nothing_behind(match):
    players, commands = begin(match, "handshake")
    hold(match, commands, 1)
    match.game.reset()
    match.run(0.5)
    assert all(map(is_free, players))
    entries = len(match.scene.ticker)
    with open_square() as fresh:
        arrive(fresh, *ring(2))
        assert entries == len(fresh.scene.ticker)


@pytest.mark.parametrize(("name", "breaks"), [("handshake", True), ("takedown", False)])
def test_a_humans_new_move_breaks_off_a_greeting_but_not_a_takedown(match, name, breaks):
    (ada, bob), commands = begin(match, name)
    hold(match, commands, 1)
    assert interactor(bob).busy
    hold(match, {**commands, ada: Command(move=(0, -1))}, 0.1)
    assert interactor(bob).busy != breaks


def test_looking_around_and_jumping_do_not_disturb_it(match):
    (ada, _), _ = begin(match, "handshake")
    hold(match, {ada: Command(yaw=90, held="Input.Jump")}, 1)
    assert interactor(ada).busy
    assert ada.pawn.get(Movement).grounded
    assert abs(wrap_angle(ada.pawn.yaw)) < 1
    until(match, {}, lambda: not interactor(ada).busy)
    match.step()
    assert ada.pawn.yaw == 90


def test_each_member_gets_the_clap_and_its_cue_is_sent_once_between_them(match):
    cues, times = [], []
    match.scene.cues.handle("Cue.Interaction.Clap", cues.append)
    players, commands = begin(match, "high_five")
    for one in map(interactor, players):
        one.event.connect(lambda tag, one=one: times.append((tag, round(one.result.time, 3))))
    until(match, commands, lambda: not interactor(players[0]).busy)
    assert times == [("Event.Interaction.Clap", 1.7)] * 2
    assert [cue.position for cue in cues] == [pytest.approx((0, 0, 1.87), abs=0.03)]


def test_standing_offers_rest_for_the_cooldown():
    settings = '{ cooldown = 2, offers = [{ interaction = "handshake" }] }'
    with open_square(f"pawns/stroller.components.Interactor={settings}") as match:
        (ada, _), commands = arrive(match, *ring(2))
        assert until(match, commands, lambda: interactor(ada).busy)
        assert until(match, {}, lambda: not interactor(ada).busy)
        ended = match.time
        assert until(match, {}, lambda: interactor(ada).busy)
        assert match.time - ended == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("offered", "meet"), [((), False), (("Club.Chess",), True)])
def test_a_required_tag_must_be_offered(match, offered, meet):
    (ada, bob), commands = arrive(match, *ring(2))
    offer(match, ada, "handshake", requires=("Club.Chess",))
    offer(match, bob, "handshake", offers=offered)
    assert until(match, commands, lambda: interactor(ada).busy, 2) == meet


def test_a_crouching_pawn_offers_nothing(match):
    (ada, bob), commands = approach(match, "handshake")
    commands[bob] = Command(held="Input.Crouch")
    assert not until(match, commands, lambda: interactor(ada).busy, 4)


def test_a_role_that_stays_lies_there_until_it_moves():
    cut = ("base:interactions/takedown.seconds=2.9", 'base:interactions/takedown.stay=["victim"]')
    with open_square(*cut) as match:
        (attacker, victim), commands = approach(match, "takedown")
        ended = heard(match, "Interaction.Ended")
        assert until(match, commands, lambda: ended)
        match.run(2)
        assert interactor(victim).showing
        assert not interactor(attacker).showing
        hold(match, {victim: Command(move=(0, 1))}, 0.5)
        assert not interactor(victim).showing


def test_greetings_far_apart_stay_in_islands_of_their_own(match):
    players, commands = arrive(match, *ring(2), *ring(2, centre=(7, 0)))
    for player in players:
        offer(match, player, "handshake")
    hold(match, commands, 1.5)
    assert all(interactor(player).busy for player in players)
    assert [len(island) for island in match.scene.get(Interactions).islands] == [2, 2]


@pytest.mark.parametrize("groups", [8, pytest.param(16, marks=pytest.mark.slow)])
def test_a_crowd_hashes_the_same_on_1_and_8_threads(groups):
    def play(threads):
        with open_square(threads=threads) as match:
            started = heard(match, "Interaction.Started")
            centres = [(4.0 * (i % 4) - 12, 4.0 * (i // 4)) for i in range(groups)]
            rings = [ring(2 + i % 2, 1.4, i - 6, centre) for i, centre in enumerate(centres)]
            players, commands = arrive(match, *(place for places in rings for place in places))
            for player in players:
                for name in ("handshake", "high_five", "cheer"):
                    offer(match, player, name)
            hashes = []
            for _ in range(3):
                hold(match, commands, 0.5)
                hashes.append(match.hash())
            return hashes, sorted((m.actor, m.interaction, m.database) for m in started)

    hashes, started = play(1)
    assert len({actor for actor, _, _ in started}) == groups * 2.5
    assert (hashes, started) == play(8)


@pytest.mark.slow
def test_a_captured_handshake_is_found_and_played_to_its_end(match, third_party_file):
    files = [third_party_file(f"motion/cmu/pairs/{name}.bvh") for name in ("18_01", "19_01")]
    asset = Interaction(id="captured", roles=("a", "b"), takes=[{"name": "t", "files": files}])
    ended = heard(match, "Interaction.Ended")
    players, commands = arrive(match, *ring(2, skew=5))
    for player in players:
        interactor(player).offer(Offer(interaction=asset))
    assert until(match, commands, lambda: ended)
    assert [(m.role, m.reason) for m in ended] == [("a", "finished"), ("b", "finished")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("seconds=0.1", "comes after the take"),
        ('takes=[{name="x",generator="handshake",entry=[50,60]}]', "cannot be entered"),
    ],
)
def test_a_take_that_cannot_be_played_stops_the_load(change, cause):
    with (
        pytest.raises(SheliakError, match=f"base:interactions/handshake: .*{cause}"),
        open_square(f"base:interactions/handshake.{change}") as match,
    ):
        match.step()


@pytest.mark.parametrize("name", NAMES)
def test_a_messages_clip_says_which_interaction_it_is(match, name):
    started = heard(match, "Interaction.Started")
    begin(match, name)
    assert started and all(message.clip.startswith(name) for message in started)
