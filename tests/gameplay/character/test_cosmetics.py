import pytest

from sheliak import Match
from sheliak.gameplay import Appearance, Health, PawnTemplate
from sheliak.gameplay.character import Character, CharacterParts, CosmeticPart, Cosmetics
from sheliak.match import Replica
from sheliak.net import Link
from tests.support.matches import catalog, face_off, open_match

ATHLETE = ("base:bodies/mannequin", "base:animation_styles/light")
BRAWLER = ("base:bodies/brawler", "base:animation_styles/heavy")


def looks(pawn):
    appearance = pawn.get(Appearance)
    return appearance.body_id, appearance.style_id


def stripped(player):
    kept = player.controller.actor.get(CharacterParts)
    for part in kept.parts:
        kept.remove(part)
    return kept


def part(match, name):
    return match.game.library.get(f"base:cosmetic_parts/{name}")


def test_each_controller_picks_one_of_two_bodies_by_the_seed():
    def picks(seed):
        with open_match(seed=seed) as match:
            return [looks(match.join(f"P{number}").pawn) for number in range(8)]

    first, second = picks(1), picks(2)
    assert first == picks(1) != second
    assert set(first + second) == {ATHLETE, BRAWLER}


def test_parts_outlast_death_but_their_tags_go_with_the_pawn():
    with open_match() as match:
        ada, _ = face_off(match)
        stripped(ada).add(part(match, "brawler"))
        for _ in range(3):
            pawn = ada.pawn
            assert looks(pawn) == BRAWLER
            assert ada.abilities.tags.count("Cosmetic.BodyStyle.Brawler") == 1
            assert ada.abilities.tags.count("Cosmetic.AnimationStyle.Heavy") == 1
            pawn.get(Health).kill()
            match.run(2.9)
            assert ada.pawn is None and "Cosmetic" not in ada.abilities.tags
            match.run(0.3)
        match.game.respawn(ada)
        assert ada.abilities.tags.count("Cosmetic") == 2


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ((), ("base:bodies/mannequin", "")),
        (("Cosmetic.BodyStyle.Athlete", "Cosmetic.BodyStyle.Brawler"), (BRAWLER[0], "")),
        (("cosmetic.bodystyle.athlete", "Cosmetic.AnimationStyle.Heavy"), (ATHLETE[0], BRAWLER[1])),
    ],
)
def test_the_first_rule_that_matches_picks_the_mesh_and_another_the_style(tags, expected):
    with open_match() as match:
        ada = match.join("Ada")
        stripped(ada).add(CosmeticPart(tags=tags))
        assert looks(ada.pawn) == expected


def test_a_rule_needs_all_its_tags():
    both = '["Cosmetic.BodyStyle.Brawler", "Cosmetic.AnimationStyle.Light"]'
    rule = f'base:cosmetic_rules/mannequins.bodies=[{{ tags = {both}, body = "brawler" }}]'
    with open_match(rule) as match:
        ada = match.join("Ada")
        kept = stripped(ada)
        kept.add(part(match, "brawler"))
        assert looks(ada.pawn)[0] == ATHLETE[0]
        with kept.add(part(match, "athlete")):
            assert looks(ada.pawn)[0] == BRAWLER[0]
        assert looks(ada.pawn)[0] == ATHLETE[0]


def test_another_viewer_sees_the_tags_and_each_change_of_body():
    with open_match() as match, Replica(catalog(), "range") as replica:
        ada, bob = face_off(match)
        link = Link(match, replica, ada)
        for name, expected in (("brawler", BRAWLER), ("athlete", ATHLETE)):
            stripped(bob).add(part(match, name))
            link.tick()
            copy = replica.game.players[bob.id].pawn
            assert looks(copy) == expected
            assert Character(copy).has_tag(f"Cosmetic.BodyStyle.{name}")
            assert Character(copy).abilities.tags.count("Cosmetic.BodyStyle") == 1


def test_parts_do_nothing_to_a_pawn_without_cosmetics_and_dress_one_that_gains_them():
    with open_match() as match:
        ada = match.join("Ada")
        rules = ada.pawn.get(Cosmetics).rules
        ada.pawn.remove(ada.pawn.get(Cosmetics))
        stripped(ada).add(part(match, "brawler"))
        assert looks(ada.pawn) == (ATHLETE[0], "") and "Cosmetic" not in ada.abilities.tags
        ada.pawn.add(Cosmetics(rules=rules))
        assert looks(ada.pawn) == BRAWLER
        ada.controller.actor.remove(ada.controller.actor.get(CharacterParts))
        assert looks(ada.pawn) == (ATHLETE[0], "") and "Cosmetic" not in ada.abilities.tags


def test_the_front_end_shows_both_bodies():
    with Match("front_end", catalog=catalog()) as match:
        statues = [actor for actor in match.scene.actors.values() if actor.find(Appearance)]
        assert {looks(statue)[0] for statue in statues} == {ATHLETE[0], BRAWLER[0]}


def test_the_hero_brings_context_effects_and_the_mannequin_cosmetics_aim_assist_and_an_emote():
    with open_match() as match:
        hero, mannequin = (
            {kind.name for kind, _ in match.game.library.get(name, PawnTemplate).components}
            for name in ("base:pawns/hero", "shooter:pawns/mannequin")
        )
        assert {"ContextEffects", "Footsteps"} <= hero
        assert {"Cosmetics", "AimAssistTarget", "PawnAbilities"} <= mannequin - hero


def test_a_pawn_answers_for_its_abilities_tags_cues_and_team():
    with open_match() as match:
        _, bob = face_off(match)
        character, cues = Character(bob.pawn), []
        match.scene.cues.tap.connect(cues.append)
        assert (character.abilities, character.team) == (bob.abilities, 2)
        assert not character.has_tag("Status.Aiming")
        bob.abilities.tags.add("Status.Aiming")
        assert character.has_tag("Status.Aiming")
        character.cue("Cue.Dash", 2)
        assert [(c.tag, c.actor, c.magnitude) for c in cues] == [("Cue.Dash", bob.pawn.id, 2)]
        match.game.respawn(bob)
        assert character.abilities is None and not character.has_tag("Status.Aiming")
