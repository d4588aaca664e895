"""A player's own character, in a real match."""

import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from dataclasses import replace
from math import dist
from pathlib import Path

import numpy as np
import pytest

from sheliak import Command, Match
from sheliak.client.assets import Assets
from sheliak.client.audio import Audio
from sheliak.client.render import Stage, build_map_art
from sheliak.client.render.pictures import decode
from sheliak.client.world_view import WorldView
from sheliak.core import HandleGroup, SheliakError
from sheliak.gameplay import Health
from sheliak.generate import Body
from sheliak.geometry.transforms import normalised
from sheliak.match import HudModel, Replica, open_catalog
from sheliak.motion import Montages
from sheliak.motion.importing import read_motion
from sheliak.motion.rig import Surface, TexturedMesh
from sheliak.net import Link
from tests.client.test_playing import PATIENCE, Window
from tests.conftest import DATA
from tests.support.commands import sheliak
from tests.support.matches import FEATURES, ROOT, face_off, open_match
from tests.support.motion_files import write_gltf
from tests.support.offscreen import offscreen_checks
from tests.support.xvfb import virtual_display

offscreen, worker = offscreen_checks(__file__, (160, 90))

KNIGHT = DATA / "motion/characters/Knight.glb"
needs_the_knight = pytest.mark.skipif(not KNIGHT.exists(), reason="it is third-party data")
CHOP, CONTACT = "1H_Melee_Attack_Chop", 0.6
FEATURE = {
    "feature.toml": 'format = 1\nname = "knights"\ndependencies = ["range", "shooter"]',
    "bodies/knight.toml": 'file = "knight.glb"',
    "montages/chop.toml": f"""
        clip = "{CHOP}"
        seconds = 1.0
        events = [{{ time = {CONTACT}, tag = "Event.Melee.Contact" }}]
    """,
    "abilities/chop.toml": """
        steps = [
            { type = "PlayMontage", montage = "chop" },
            { type = "WaitForMontage", event = "Event.Melee.Contact" },
            { type = "Strike", damage = 40, reach = 1.7, arc = 100 },
            { type = "WaitForMontage" },
        ]
    """,
    "ability_sets/knight.toml": 'abilities = [{ ability = "chop", input = "Input.Weapon.Melee" }]',
    "pawns/knight.toml": """
        extends = "shooter:pawns/mannequin"
        components = { unset = ["Cosmetics"], Appearance = { body = "knight" } }
    """,
    "pawn_data/knight.toml": """
        extends = "shooter:pawn_data/shooter"
        template = "knight"
        ability_sets = ["hero", "quick_bar", "knight"]
    """,
    "experiences/joust.toml": 'extends = "range:experiences/range"\npawn_data = "knight"',
}


def knights(folder, *overrides):
    for name, text in FEATURE.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return open_catalog([FEATURES, folder], overrides)


def png(pixels):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    pixels = np.array(pixels, np.uint8)
    header = struct.pack(">IIBBBBB", pixels.shape[1], len(pixels), 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + rows, b"IEND")))


@needs_the_knight
@offscreen
def test_the_knights_chop_lands_at_its_event_and_the_drawn_arm_follows_the_clip(display):
    with tempfile.TemporaryDirectory() as folder, HandleGroup() as parts:
        shutil.copy(KNIGHT, Path(folder) / "knight.glb")
        catalog = knights(Path(folder))
        match = parts.add(Match("joust", catalog=catalog))
        assets = Assets(audio := parts.add(Audio(display.base, enabled=False)))
        replica = parts.add(Replica(catalog, "joust"))
        assets.library = replica.game.library
        ada, bob = face_off(match, 1.5)
        link, hud = Link(match, replica, ada), parts.add(HudModel(replica))
        world = parts.add(WorldView(display, audio, replica, assets, hud))
        file, dt = read_motion(KNIGHT), match.scene.clock.dt
        source = file.clip(CHOP)
        arm = [file.joints.index(name) for name in ("upperarm.r", "lowerarm.r", "hand.r")]
        hurt_at, drawn, wanted = None, [], []
        for tick in range(round(1.6 / dt)):
            link.tick(Command(held=frozenset(["Input.Weapon.Melee"] if tick == 10 else [])))
            world.update(dt, 1.0)
            for _, time in ada.pawn.get(Montages).showing():
                if hurt_at is None and bob.pawn.get(Health).fraction < 1:
                    hurt_at = time
            for montage, time in replica.pawn.get(Montages).showing():
                if montage.clip == CHOP and 0.2 < time < 0.75:
                    animator = world._figures[ada.pawn_id].animator
                    names = ("upper_arm_right", "forearm_right", "hand_right")
                    drawn.append(animator.joints[list(map(animator.rig.skeleton.index, names))])
                    wanted.append(source.world_at([time * source.seconds])[0, arm])

        assert bob.pawn.get(Health).fraction == pytest.approx(0.6)
        assert CONTACT - 1e-6 <= hurt_at <= CONTACT + 2 * dt
        assert animator.rig.imported.own_file.path.name == "knight.glb"
        drawn, wanted = (
            normalised(np.diff(np.array(x)[..., 3, :3], axis=1)) for x in (drawn, wanted)
        )
        # The file's Knight faces the other way.
        apart = np.degrees(np.arccos((drawn * wanted * (-1, -1, 1)).sum(-1).clip(-1, 1)))
        assert apart.max() < 10, apart.max(1).round()
        assert (drawn[:, 0] @ drawn[:, 0].T).min() < 0.5, "it swings through 60° or more"


def test_a_match_with_no_window_never_reads_the_file(tmp_path):
    (tmp_path / "knight.glb").write_text("not a model")
    with Match("joust", catalog=knights(tmp_path, 'montages/chop.file="knight.glb"')) as match:
        ada, bob = face_off(match, 1.5)
        match.step({ada: Command(held=frozenset(["Input.Weapon.Melee"]))})
        match.run(1.0)
        assert bob.pawn.get(Health).fraction == pytest.approx(0.6)


@pytest.mark.slow
@offscreen
def test_a_wrong_clip_of_a_file_stops_the_load(display):
    with tempfile.TemporaryDirectory() as folder, HandleGroup() as parts:
        rig = Body().build()
        write_gltf(
            Path(folder) / "knight.glb", rig.skeleton, {"Chop": rig.clips["melee"]}, rig.mesh
        )
        catalog = knights(
            Path(folder), 'montages/chop.file="knight.glb"', 'montages/chop.clip="Chp"'
        )
        assets = Assets(parts.add(Audio(display.base, enabled=False)))
        replica = parts.add(Replica(catalog, "joust", jobs=assets.jobs, wait=False))
        assets.library = replica.game.library
        with pytest.raises(SheliakError, match=r"montages/chop: .*knight\.glb.*'Chp'.*'Chop'"):
            replica.game.loader.finish()


@offscreen
def test_a_texture_is_drawn_the_right_way_up_and_what_is_carried_makes_way_for_a_weapon(display):
    rig = Body().build()
    plain = rig.mesh
    ones, count = np.ones_like(plain.team), len(plain.triangles)
    fields = vars(plain) | {"colours": np.ones_like(plain.colours), "team": ones * 0}
    uvs = np.column_stack((ones / 2, np.where(plain.positions[:, 2] > 1, 0.25, 0.75)))
    picture = png([[(255, 0, 0)], [(0, 255, 0)]])
    with open_match() as match, HandleGroup() as parts:
        level, stage = match.experience.map, parts.add(Stage(display))
        stage.show_map(level, build_map_art(level))
        stage.set_view((0, 3.5, 1), 180, 0, 70)

        def rows_of_red_and_green(held, weapon):
            surfaces = (Surface(slice(0, 1), None), Surface(slice(1, count), picture, held))
            mesh = TexturedMesh(**fields, uvs=uvs, surfaces=surfaces)
            character = stage.add_character(replace(rig, mesh=mesh))
            character.hold(weapon)
            stage.update(0.1)
            red, green, blue = np.moveaxis(display.pixels()[..., :3].astype(int), -1, 0)
            character.close()
            return np.nonzero(red > green + blue)[0], np.nonzero(green > red + blue)[0]

        red, green = rows_of_red_and_green(True, None)
        assert min(len(red), len(green)) > 60
        assert red.mean() < 45 < green.mean()
        weapon = match.game.library.get("shooter:props/pistol").build()
        assert len(rows_of_red_and_green(False, weapon)[0]) > 60
        assert len(rows_of_red_and_green(True, weapon)[0]) < 10


def test_a_picture_is_shrunk_to_fit_and_a_bad_one_is_left_out(caplog):
    whole = png(np.full((8, 32, 3), 200))
    assert decode(whole, 16).shape == (8, 16, 4)
    for bad in (b"", b"GIF89a", whole[:20], whole[:45], png(np.zeros((1, 9000, 3)))):
        caplog.clear()
        assert decode(bad, 16) is None
        assert "texture is left out" in caplog.text


def test_a_bad_body_is_refused_before_a_window_opens(tmp_path):
    (tmp_path / "torn.glb").write_bytes(b"glTF\x02\0\0\0")
    assert (
        "torn.glb" in sheliak("play", "elimination", "--body", tmp_path / "torn.glb", status=2).err
    )


@pytest.mark.slow
def test_a_fox_is_refused_before_a_window_opens(third_party_file):
    fox = third_party_file("motion/exporters/gltf/Fox.glb")
    assert "Fox.glb: the skeleton is not a humanoid" in sheliak("play", "--body", fox, status=2).err


class CommandWindow(Window):
    def __init__(self, x, *arguments):
        command = [sys.executable, "-m", "tests.support.command_window", *arguments]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process, self.x = x.start(command, cwd=ROOT, text=True, **pipes), x
        x.focus("Sheliak")


@needs_the_knight
@pytest.mark.slow
def test_the_knight_plays_elimination(settings_file):
    with virtual_display(1280, 720) as x:
        window = CommandWindow(x, "play", "elimination", "--body", KNIGHT, "--bots", "3")

        def until(holds):
            return window.until(holds, "elimination")

        start = until(lambda state: state["phase"] == "Game.Playing" and state["imported"])
        assert start["imported"] == [[True, "Knight.glb"]]
        x.key_down("w")
        until(lambda state: dist(state["position"], start["position"]) > 2)
        window.keep("knight_running")
        x.key_up("w")
        x.key("space")
        until(lambda state: "Cue.Pawn.Jump" in state["events"])
        x.button_down(1)
        until(lambda state: state["weapon"]["magazine"] < 27)
        window.keep("knight_firing")
        x.button_up(1)
        x.key("f")
        until(lambda state: "Cue.Melee.Swing" in state["events"])
        x.key("Escape")
        window.click("Leave", "elimination")
        window.click("Quit", "front_end")
        assert window.process.wait(PATIENCE) == 0
        assert "Traceback" not in window.process.stderr.read()
