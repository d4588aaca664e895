"""A pawn as the window shows it, in a real match."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from sheliak import Command
from sheliak.client.assets import Assets
from sheliak.client.audio import Audio
from sheliak.client.world_view import WorldView
from sheliak.core import HandleGroup
from sheliak.gameplay.character import CharacterParts
from sheliak.match import HudModel, Replica
from sheliak.motion import Montages
from sheliak.net import Link
from tests.support.matches import catalog, face_off, hurt, open_match, place
from tests.support.offscreen import offscreen_checks

offscreen, worker = offscreen_checks(__file__, (160, 90))


@contextmanager
def watching(display):
    with HandleGroup() as parts:
        match, replica = parts.add(open_match()), parts.add(Replica(catalog(), "range"))
        ada, bob = face_off(match)
        audio = parts.add(Audio(display.base, enabled=False))
        link, assets = Link(match, replica, ada), Assets(audio)
        assets.library = replica.game.library
        hud = parts.add(HudModel(replica))
        world = parts.add(WorldView(display, audio, replica, assets, hud))

        def tick(command=None):
            link.tick(command or Command())
            world.update(1 / 30, 1.0)
            return world._figures.get(ada.pawn_id)

        def wear(name):
            kept = ada.controller.actor.get(CharacterParts)
            for part in kept.parts:
                kept.remove(part)
            kept.add(match.game.library.get(f"base:cosmetic_parts/{name}"))

        yield SimpleNamespace(**locals())


@offscreen
def test_team_colours_are_applied_whenever_the_parts_or_the_team_change(display):
    with watching(display) as game:
        for _ in range(3):
            game.tick()
        for part, body, style in (
            ("brawler", "brawler", "heavy"),
            ("athlete", "mannequin", "light"),
        ) * 2:
            game.wear(part)
            figure = game.tick()
            assert figure.animator.rig is game.assets.rig(f"base:bodies/{body}")
            assert figure.animator.style.id == f"base:animation_styles/{style}"
            assert figure.character.team_colour == pytest.approx(game.hud.colour_of(1))
            assert figure.character.visible and figure.character.muzzle.z > 1.2
        game.ada.pawn.team = 2
        assert game.tick().character.team_colour == pytest.approx(game.hud.colour_of(2))


@offscreen
def test_a_new_pawn_is_not_drawn_in_its_first_tick(display):
    with watching(display) as game:
        game.world.update(0.0, 1.0)
        assert not game.world._figures[game.ada.pawn_id].character.visible
        game.tick()
        assert game.tick().character.visible


@offscreen
def test_each_step_sounds_once_as_a_drawn_foot_lands(display):
    with watching(display) as game:
        place(game.ada, (-5, -28, 0))
        sounds, falls = [], []
        game.replica.presentation.played.connect(
            lambda played: "Footstep" in played[1].tag and sounds.append(game.match.tick)
        )
        for _ in range(150):
            if game.tick(Command(move=(0, 1), yaw=0)).animator.footfalls:
                falls.append(game.match.tick)
        assert len(sounds) == 16
        assert max(min(abs(fall - sound) for fall in falls) for sound in sounds[3:-1]) <= 1


@offscreen
def test_either_body_falls_as_a_ragdoll_and_lies_on_the_ground(display):
    with watching(display) as game:
        for part in ("athlete", "brawler") * 2:
            game.match.game.respawn(game.ada)
            game.wear(part)
            for _ in range(5):
                game.tick()
            hurt(game.match, game.ada, 100, by=game.bob)
            for _ in range(70):
                figure = game.tick()
            heights = figure.animator.rig.mesh.posed(figure.animator.skin)[:, 2]
            assert heights.min() > -0.12, part
            assert figure.animator.socket("head")[3, 2] < 0.55, part


@offscreen
def test_a_montage_shows_its_prop_until_it_is_let_go(display):
    with watching(display) as game:
        for _ in range(20):
            figure = game.tick()
        weapon, star = figure.character._held, game.assets.prop("ninja:props/star")
        game.ada.pawn.get(Montages).play(game.match.game.library.get("ninja:montages/throw_star"))
        shown = [game.tick().character._held for _ in range(8)]
        assert weapon is not None
        assert shown[:3] == [star] * 3 and shown[-3:] == [weapon] * 3


@offscreen
def test_points_and_the_muzzle_are_where_panda3d_puts_them(display):
    with watching(display) as game:
        for _ in range(10):
            figure = game.tick(Command(yaw=35.0))
        stage, character = game.world.stage, figure.character
        stage.set_view((1.0, -2.0, 3.0), 20.0, -25.0, 70.0)
        seen = stage._camera.get_relative_point(stage._root, (0.5, 4.0, 1.0))
        expected = stage._lens.get_projection_mat().xform_point_general(seen)
        assert stage.project((0.5, 4.0, 1.0)) == pytest.approx(tuple(expected)[:2], abs=1e-5)
        tip = (*game.assets.prop("shooter:props/rifle").sockets["muzzle"], 1.0)
        local = (tip @ figure.animator.socket("weapon"))[:3].tolist()
        muzzle = character._node.get_mat().xform_point(tuple(local))
        assert character.muzzle == pytest.approx(tuple(muzzle), abs=1e-4)
