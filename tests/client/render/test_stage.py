import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SCRIPT = Path(__file__).parents[2] / "support" / "render_scenes.py"


# The core profile is all that macOS offers.
@pytest.fixture(scope="module", params=[("low", "default"), ("high", "core")], ids="-".join)
def drawn(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("render")
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, SCRIPT, *request.param, folder]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    if "cannot start OpenGL" in done.stderr:
        pytest.skip("there is no OpenGL")
    assert done.returncode == 0, done.stderr
    assert "error" not in done.stderr.lower()
    with np.load(folder / "results.npz") as results:
        return {**results, "folder": folder}


def around(drawn, picture, point, reach=1):
    x, y = drawn[f"at_{point}"]
    rows, columns, _ = drawn[picture].shape
    row, column = round((1 - y) / 2 * rows), round((1 + x) / 2 * columns)
    return drawn[picture][row - reach : row + reach, column - reach : column + reach].astype(int)


def brightness(drawn, picture, point):
    return around(drawn, picture, point).mean()


def changed(drawn, one, other):
    return np.abs(drawn[one].astype(int) - drawn[other]).max(axis=2) > 12


def test_points_project_by_the_horizontal_field_of_view(drawn):
    assert drawn["at_centre"] == pytest.approx((0, 0), abs=1e-5)
    assert drawn["at_sunlit"] == pytest.approx((3 / 9, 4 / 9 * 320 / 240))
    assert drawn["behind_is_hidden"]


def test_a_wall_casts_a_shadow(drawn):
    assert brightness(drawn, "above", "wall_shadow") < 0.75 * brightness(drawn, "above", "sunlit")


def test_sunlit_ground_has_no_acne(drawn):
    assert around(drawn, "above", "east", reach=12).std(axis=(0, 1)).max() < 3


@pytest.mark.parametrize(
    ("picture", "point"), [("lift_raised", "lift_shadow"), ("body_above", "body_shadow")]
)
def test_moving_things_cast_shadows(drawn, picture, point):
    assert brightness(drawn, picture, point) < 0.8 * brightness(drawn, "above", point)


def test_the_sky_is_blue(drawn):
    red, _, blue = drawn["hidden"][2, 5].astype(int)
    assert blue > red + 30


def test_team_colours_show(drawn):
    body = changed(drawn, "team_1", "team_2")
    blue, orange = (drawn[name][body].mean(axis=0) for name in ("team_1", "team_2"))
    assert body.sum() > 500
    assert blue[2] > blue[0] + 30
    assert orange[0] > orange[2] + 30


def test_a_hit_flashes_briefly(drawn):
    body = changed(drawn, "team_1", "team_2")
    assert drawn["flashed"][body].mean() > drawn["team_2"][body].mean() + 25
    assert not changed(drawn, "flash_over", "team_2")[body].any()


def test_dissolving_takes_part_of_the_body_away(drawn):
    body = changed(drawn, "team_2", "hidden") & changed(drawn, "team_1", "team_2")
    assert 0.15 < changed(drawn, "half_dissolved", "hidden")[body].mean() < 0.8


def test_a_body_is_drawn_where_its_skin_puts_it(drawn):
    assert changed(drawn, "skinned_back", "team_2").sum() < 30


def test_the_muzzle_follows_the_prop_and_the_body(drawn):
    assert drawn["muzzle"] == pytest.approx((0.5, 2, 1.5))


def test_a_tracer_shows_in_its_colour_and_then_goes(drawn):
    beam = changed(drawn, "tracer", "lift_raised")
    red, green, _ = drawn["tracer"][beam].mean(axis=0)
    assert beam.sum() > 30
    assert red > green + 15
    assert not changed(drawn, "tracer_over", "lift_raised").any()


def test_a_mark_outlasts_other_effects_and_then_fades(drawn):
    assert brightness(drawn, "decal", "centre") < 0.5 * brightness(drawn, "decal_over", "centre")


def test_a_stage_keeps_to_its_region(drawn):
    different = changed(drawn, "right_half", "nothing")
    assert not different[:, :160].any()
    assert different[:, 160:].mean() > 0.95


def test_a_stage_draws_nothing_before_its_map_or_after_closing(drawn):
    assert not changed(drawn, "no_map", "nothing").any()
    assert not changed(drawn, "closed", "nothing").any()


def test_closing_leaves_no_buffer_region_or_texture(drawn):
    first, *_, last = drawn["trips"].tolist()
    assert first == last
    windows, _, textures, *_ = last
    assert windows == 1
    assert textures <= 1  # The last screenshot's.


def test_a_screenshot_is_a_whole_png(drawn):
    assert (drawn["folder"] / "shot.png").read_bytes().startswith(b"\x89PNG")
    assert not list(drawn["folder"].glob(".*"))
