"""A level's own materials and lamps, as the window gets them."""

import numpy as np
import pytest

from sheliak.client.render import build_map_art
from tests.support.level_files import FLOOR, KEEP, feature, load, with_nodes


def keep_art(tmp_path, text=""):
    return build_map_art(load(feature(tmp_path, f'mesh = "keep.glb"\n{text}', {"keep.glb": KEEP})))


def test_pictures_emission_opacity_and_vertex_colours_are_kept(tmp_path):
    batches = keep_art(tmp_path).batches
    # Four walls, two pillars, deck, lamp, pane and banner; the floor; the ball. No fence or spawn.
    assert sum(len(batch.triangles) for batch in batches) == 10 * 12 + 2 + 80
    (floor,) = (batch for batch in batches if batch.coat.picture is not None)
    far_left = floor.vertices[np.argmax(floor.vertices[:, 1] - floor.vertices[:, 0])]
    assert far_left[9:11] == pytest.approx((0, 0))
    assert floor.coat.picture[0, 0, :3].argmax() == 2, "the blue square is at the top left"
    paints = {batch.coat.paint for batch in batches}
    assert max(paint.emission[1] for paint in paints) == pytest.approx(4)
    assert [paint.opacity for paint in paints if paint.alpha == "BLEND"] == [pytest.approx(0.4)]
    points = np.concatenate([batch.vertices for batch in batches])
    ball = points[np.linalg.norm(points[:, :3] - (-4, 5, 1), axis=1) < 1.01]
    assert np.corrcoef(ball[:, 2], ball[:, 13])[0, 1] > 0.9, "it is redder toward the top"


def test_the_map_may_repaint_a_material_or_only_name_its_surface(tmp_path):
    text = 'materials = { brick = { pattern = "planks" }, tiles = { surface = "Glass" } }'
    batches = keep_art(tmp_path, text).batches
    assert sum(len(batch.triangles) for batch in batches if batch.coat is None) == 7 * 12
    assert any(batch.coat and batch.coat.picture is not None for batch in batches)


def test_a_point_light_is_baked(tmp_path):
    lights = {"lights": [{"type": "point", "color": [1, 0, 0], "intensity": 9000}]}
    lamp = {"translation": [0, 2, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}
    lit, unlit = (
        build_map_art(
            load(with_nodes(tmp_path, *nodes, extensions={"KHR_lights_punctual": lights}))
        )
        for nodes in ((FLOOR, lamp), (FLOOR,))
    )
    gain = (lit.light_map.astype(int) - unlit.light_map).max(axis=(0, 1))
    assert gain[0] > 40
    assert gain[1] == 0
