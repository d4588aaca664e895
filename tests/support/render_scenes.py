"""Draws the renderer's test scenes, in a process of its own: QUALITY PROFILE FOLDER."""

import gc
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

import numpy as np
from panda3d import core as p3d

from sheliak.client.render import TEAM_COLOURS, Stage, build_map_art, open_display
from sheliak.gameplay.maps import Map
from sheliak.gameplay.visuals import Visual
from sheliak.generate import Body
from sheliak.motion import ColouredMesh

# The sun is in the east at 45°, so every shadow is as long as its caster is tall.
YARD = """
sky = { sun_direction = [1, 0, 1], clouds = 0, fog = 0 }
materials = { grey = { colour = [0.6, 0.6, 0.6], gloss = 0, edges = 0 } }
brushes = [
  { position = [0, 0, -1], size = [24, 24, 1], material = "grey" },
  { position = [0, 4, 0], size = [1, 2, 3], material = "grey" },
]
[[platforms]]
brushes = [{ size = [2, 2, 0.1], material = "grey" }]
waypoints = [[5, -4, 0.1], [5, -4, 2]]
"""
POINTS = {
    "sunlit": (3, 4, 0),
    "wall_shadow": (-2.5, 4, 0),
    "lift_shadow": (2.8, -4, 0),
    "body_shadow": (-1.2, 0, 0),
    "centre": (0, 0, 0),
    "east": (4, 0, 0),
    "between": (2, 0, 0),
}
SIZE = (320, 240)


def visual(name):
    text = (files("sheliak.games") / f"{name}.toml").read_text(encoding="utf-8")
    return Visual.model_validate(tomllib.loads(text))


def holdings(display):
    gc.collect()
    display.render_frame()
    display.render_frame()
    engine, window = display.base.graphicsEngine, display.base.win
    prepared = window.gsg.prepared_objects
    return [
        engine.get_num_windows(),
        window.get_num_display_regions(),
        prepared.get_num_prepared_textures(),
        prepared.get_num_prepared_shaders(),
    ]


def main(quality, profile, folder):
    if profile == "core":
        p3d.load_prc_file_data("", "gl-version 3 2")
    level = Map.model_validate(tomllib.loads(YARD))
    art, rig = build_map_art(level), Body().build()
    tracer, impact = visual("shooter/visuals/tracer"), visual("shooter/visuals/impact")
    display = open_display(SIZE, offscreen=True, quality=quality)
    results = {"nothing": display.pixels()}
    stage = Stage(display)

    def draw(name, after=0.0):
        stage.update(after)
        stage.update(0.0)
        results[name] = display.pixels()

    draw("no_map")
    stage.show_map(level, art)
    stage.set_view((0, 0, 9), 0, -90, 90)
    for name, point in POINTS.items():
        results[f"at_{name}"] = stage.project(point)
    results["behind_is_hidden"] = stage.project((0, 0, 10)) is None
    draw("above")
    stage.move_platform(0, (5, -4, 2))
    draw("lift_raised")
    stage.play(tracer, POINTS["east"], start=(0, 0, 0.5), colour=(1, 0, 0))
    draw("tracer", 0.03)
    draw("tracer_over", 1.0)
    stage.play(impact, POINTS["east"])
    stage.update(1.0)
    for _ in range(300):
        stage.play(visual("base/visuals/land"), (0, 0, -5))
    stage.set_view((4, 0, 2), 0, -90, 90)
    draw("decal", 1.0)
    draw("decal_over", 10.0)

    character = stage.add_character(rig)
    stage.set_view((0, 0, 9), 0, -90, 90)
    draw("body_above")
    stage.set_view((0, -3.5, 1), 0, 0, 60)
    for team, colour in TEAM_COLOURS.items():
        character.set_team_colour(colour)
        draw(f"team_{team}")
    character.flash()
    draw("flashed", 0.02)
    draw("flash_over", 1.0)
    character.dissolve(0.5)
    draw("half_dissolved")
    character.dissolve(0)
    character.visible = False
    draw("hidden")
    character.visible = True
    # As a ragdoll does: the skin brings it into view from where it was placed.
    character.place((-30, 0, 0), 0)
    skin = np.tile(np.eye(4, dtype=np.float32), (len(rig.inverse_binds), 1, 1))
    skin[:, 3, 0] = 30
    character.set_skin(skin)
    draw("skinned_back")

    points, ones = np.array([(0, 0, 0), (0.1, 0, 0), (0, 0.5, 0)], np.float32), np.ones(3)
    prop = ColouredMesh(points, points, points, ones, ones, ones, np.array([[0, 1, 2]]))
    character.hold(prop)
    hand = np.eye(4)
    hand[3, 2] = 1.5
    character.place_prop(hand)
    character.place((1, 2, 0), 90)
    results["muzzle"] = character.muzzle
    display.screenshot(folder / "shot.png")
    stage.close()
    stage.close()
    results["closed"] = display.pixels()

    trips = []
    for _ in range(4):
        stage = Stage(display, region=(0.5, 1, 0, 1))
        stage.show_map(level, art)
        stage.set_view((0, -3.5, 1), 0, 0, 60)
        stage.add_character(rig).hold(prop)
        stage.play(impact, (0, 0, 0))
        draw("right_half")
        stage.close()
        trips.append(holdings(display))
    np.savez(folder / "results.npz", **results, trips=trips)
    display.close()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
