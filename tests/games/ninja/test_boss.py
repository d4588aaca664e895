"""The boss: his tree, and that each attack hurts and can be answered."""

from itertools import pairwise
from math import cos, radians, sin

import pytest

from sheliak import Command
from sheliak.ai import Brain, Senses
from sheliak.content import ContentError, Library
from sheliak.gameplay import Model, PawnExtension
from sheliak.gameplay.combat import Hitbox, live_projectiles
from sheliak.games.ninja.rules.boss import Boss
from sheliak.lab import Scenario
from sheliak.match import open_catalog

IMMUNE = "Status.Immune.Damage"


class Duel(Scenario):
    """The boss stands in the middle, facing +Y."""

    def __init__(self, *picks, thinking=False):
        picks = picks or ("tansy",)
        super().__init__("ninja_boss", seed=1, players=picks)
        for player, pick in zip(self.players, picks, strict=True):
            self.request(player, "pick", ninja=pick)
        self.wait_for_phase("Game.Playing")
        self.me, (self.boss,) = self.players[0], self.find(Boss)
        extension = self.boss.get(PawnExtension)
        self.system, self.brain = extension.abilities, extension.controller.actor.get(Brain)
        if not thinking:
            self.brain.stop()
        self.place(self.boss, (0, 0, 0), yaw=0.0)
        self.forget()

    @property
    def damage(self):
        return self.events("Damage")

    def attack(self, name, *places):
        for player, position in zip(self.players, places, strict=False):
            self.place(player, position)
        self.run(0.1)
        grant = self.system.find_grant(f"ninja:abilities/{name}")
        assert grant.activate(self.me.pawn)
        return grant

    def marks(self):
        return [a for a in self.scene.actors.values() if a.template.endswith("_mark")]


def test_the_tree_draws_every_attack_and_every_standing_ninja():
    with Duel("tansy", "sorrel", thinking=True) as fight:
        board = fight.brain.blackboard
        assert list(board.save()) == ["SelfActor", "TargetActor", "AttackState"]
        assert board["SelfActor"] is fight.boss
        assert fight.brain.actor.find(Senses) is None
        states = []
        fight.listen("Boss.Attack", lambda _: states.append(board["AttackState"]))
        for player in fight.players:
            player.abilities.tags.add(IMMUNE)
        fight.run(70)
        attacks = fight.events("Boss.Attack")
        assert [attack.attack for attack in attacks] == states
        assert fight.system["Health"] == fight.system["MaxHealth"] == pytest.approx(1200 * 1.6)
        assert set(states) == {"Scratch", "TailSwipe", "Volley"}
        assert {attack.target for attack in attacks} == {p.pawn.id for p in fight.players}

        fight.me.abilities.tags.remove(IMMUNE)
        fight.hurt(fight.me.pawn, 1000)
        fight.run(0.2)
        fight.forget()
        fight.run(30)
        attacks = fight.events("Boss.Attack")
        assert {attack.target for attack in attacks} == {fight.players[1].pawn.id}


def test_a_scratch_hurts_everyone_in_front_after_its_wind_up():
    with Duel("tansy", "sorrel") as fight:
        fight.attack("scratch", (0, 2, 0), (1.2, 1.6, 0))
        fight.run(1.0)
        fight.expect_no("Damage")
        assert len(fight.marks()) == 1
        assert fight.boss.get(Boss).attack == "Scratch"
        fight.run(1.2)
        assert [(hit.actor, hit.amount) for hit in fight.damage] == [
            (player.pawn.id, 28) for player in fight.players
        ]
        assert not fight.marks()
        assert fight.boss.get(Boss).resting


@pytest.mark.slow
def test_the_slowest_ninja_can_step_out_of_a_scratch():
    with Duel("burdock") as fight:
        fight.attack("scratch", (0, 1.7, 0))
        fight.run(0.5)
        fight.place(fight.me, fight.me, yaw=0)
        fight.move(fight.me, 1, 0, seconds=0.6)
        fight.run(1.0)
        fight.expect_no("Damage")


@pytest.mark.parametrize(("distance", "hits"), [(1.1, 1), (3.0, 1), (3.7, 0)])
@pytest.mark.slow
def test_the_tail_sweeps_all_round_as_far_as_its_mark(distance, hits):
    with Duel("tansy", "sorrel") as fight:
        fight.me.abilities.tags.add(IMMUNE)
        for angle in map(radians, range(0, 360, 60)):
            fight.players[1].abilities.set_base("Health", 75)
            fight.forget()
            fight.attack("tail_swipe", (0, 6, 0), (distance * cos(angle), distance * sin(angle), 0))
            fight.run(4.1)
            assert len(fight.damage) == hits, angle


@pytest.mark.slow
def test_the_worst_jumper_has_a_fifth_of_a_second_in_which_to_jump_the_tail():
    with Duel("burdock") as fight:
        cleared = 0
        for wait in range(30, 48):
            fight.me.abilities.set_base("Health", 160)
            fight.forget()
            grant = fight.attack("tail_swipe", (0, 2, 0))
            fight.run(wait / 30)
            fight.press(fight.me, "Input.Jump")
            fight.run(1.2)
            grant.cancel()
            cleared += not fight.damage
        assert 6 <= cleared < 18


def test_a_volley_covers_its_whole_range_on_its_interval():
    with Duel() as fight:
        fight.me.abilities.tags.add(IMMUNE)
        counts, gaps = set(), set()
        for _ in range(20):
            grant = fight.attack("volley", (0, 7, 0))
            fight.wait_until(lambda: fight.boss.get(Boss).resting)
            grant.cancel()
            launches = fight.events("Projectile.Launched")
            counts.add(len(launches))
            gaps |= {later.tick - earlier.tick for earlier, later in pairwise(launches)}
            fight.forget()
        assert counts == {3, 4, 5, 6}
        assert gaps == {12}


@pytest.mark.parametrize(
    ("start", "move", "hurt"),
    [((0, 9, 0), (0, 0), True), ((10.3, 0, 0), (0, 0), False), ((-6, 11, 0), (1, 0), False)],
    ids=["in the open", "behind a pillar", "running"],
)
@pytest.mark.slow
def test_a_volley_hits_only_whoever_stands_in_the_open(start, move, hurt):
    with Duel("burdock") as fight:
        fight.attack("volley", start)
        fight.run(1.35)
        (ember,) = live_projectiles(fight.scene)
        assert ember.actor.is_a("ninja:actors/missile")
        fight.place(fight.me, fight.me, yaw=0)
        fight.move(fight.me, *move, seconds=3.2)
        assert bool(fight.damage) == hurt


@pytest.mark.slow
def test_he_leaps_back_before_a_volley_at_close_quarters():
    with Duel() as fight:
        fight.attack("volley", (0, 1.5, 0))
        fight.run(1.2)
        assert fight.boss.position.y < -4


@pytest.mark.parametrize(("attack", "hitbox"), [("scratch", "scratch"), ("tail_swipe", "tail")])
@pytest.mark.slow
def test_a_mark_reaches_as_far_as_its_hitbox(attack, hitbox):
    with Duel() as fight:
        fight.attack(attack, (0, 6, 0))
        library, (mark,) = fight.game.library, fight.marks()
        shape = library.get(f"ninja:hitboxes/{hitbox}", Hitbox)
        farthest = max(abs(shape.offset[1]), abs(shape.end[1])) + shape.radius
        props, name = Library(fight.catalog), mark.get(Model).prop.id
        with props.acquire(name):
            mesh = props.get(name).build().mesh
        assert mesh.positions[:, 1].max() == pytest.approx(farthest, abs=0.05)


@pytest.mark.slow
def test_blows_neither_move_him_nor_stop_his_attack():
    with Duel("burdock") as fight:
        grant = fight.attack("scratch", (0, 1.4, 0))
        fight.step({fight.me: Command(yaw=180, pressed=("Input.Ability.Staff",))})
        fight.run(1.5)
        assert [hit.actor for hit in fight.damage] == [fight.boss.id, fight.me.pawn.id]
        assert fight.boss.position.length < 0.3
        assert grant.active is not None


@pytest.mark.slow
def test_he_cannot_be_taken_down():
    with Duel() as fight:
        fight.place(fight.me, (0, -1.4, 0))
        fight.run(0.3)
        fight.step({fight.me: Command(yaw=0, pressed=("Input.Ability.Takedown",))})
        fight.run(2)
        fight.expect_no("Interaction.Started")
        fight.expect_no("Damage")


@pytest.mark.slow
def test_he_turns_furious_under_half_health():
    with Duel(thinking=True) as fight:
        fight.me.abilities.tags.add(IMMUNE)
        for share, furious in ((0.45, False), (0.1, True)):
            fight.hurt(fight.boss, share * fight.system["MaxHealth"])
            fight.run(14)
            assert fight.boss.get(Boss).furious == furious


def test_his_defeat_stops_his_attack_and_wins_the_level():
    with Duel() as fight:
        fight.attack("scratch", (0, 2, 0))
        fight.run(0.9)
        fight.hurt(fight.boss, 1e5, by=fight.me)
        fight.run(0.5)
        assert not fight.marks()
        fight.run(30)
        assert [hit.actor for hit in fight.damage] == [fight.boss.id]
        assert fight.winner == 1


def write_feature(folder, files):
    manifest = {"feature": 'format = 1\nname = "lair"\ndependencies = ["ninja", "base"]'}
    for name, text in (manifest | files).items():
        path = folder / "lair" / f"{name}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return open_catalog(folder / "lair")


@pytest.mark.slow
def test_another_boss_needs_only_data(tmp_path):
    files = {
        "pawns/ogre": """extends = "ninja:pawns/boss"
components.Abilities.ability_sets = ["ninja:ability_sets/boss", "ogre"]""",
        "ability_sets/ogre": """attributes = ["base:attributes/health"]
abilities = ["poke", "ninja:abilities/tail_swipe", "ninja:abilities/volley"]""",
        "abilities/poke": """type = "BossAttack"
attack = "Scratch"
steps = [
    { type = "PlayMontage", montage = "ninja:montages/scratch" },
    { type = "Swing", hitbox = { radius = 4, damage = 3 } },
]""",
        "maps/lair": """extends = "ninja:maps/courtyard"
actors = [{ pawn = "ogre", position = [0, 0, 0], team = 2 }]""",
        "experiences/lair": 'extends = "ninja:experiences/ninja_boss"\nmap = "lair"',
    }
    with Scenario("lair", seed=1, bots=2, catalog=write_feature(tmp_path, files)) as lair:
        lair.wait_for("Boss.Attack", within=15)
        attacks, (ogre,) = lair.events("Boss.Attack"), lair.find(Boss)
        assert ogre.template == "lair:pawns/ogre"
        assert {attack.actor for attack in attacks} == {ogre.id}


def test_a_volley_with_its_ends_crossed_is_refused_at_its_line(tmp_path):
    salvo = '\nsteps = [{ type = "Salvo", min = 5, max = 2, steps = [{ type = "Commit" }] }]'
    library = Library(write_feature(tmp_path, {"abilities/hail": salvo}))
    with pytest.raises(ContentError, match=r"hail.toml:2.*its min, 5, is above its max, 2"):
        library.acquire("lair:abilities/hail")
