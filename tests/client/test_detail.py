from sheliak.client.detail import Detail
from sheliak.client.looks import likely_looks
from sheliak.core import Vec3
from sheliak.gameplay import PawnTemplate
from sheliak.gameplay.camera import View
from tests.support.matches import open_match

VIEW = View(Vec3(0, 0, 1), 0, 0, 90)


def test_in_a_crowd_far_and_unseen_figures_are_posed_less_often():
    interval = Detail(VIEW, 16 / 9, 100).interval
    near, middle, far = (interval(Vec3(0, y, 0)) for y in (4, 12, 60))
    assert near == 0 < middle < far == 1 / 12
    assert interval(Vec3(0, -8, 0)) == interval(Vec3(30, 10, 0)) == 1 / 5
    assert interval(Vec3(11, 10, 0)) < far


def test_a_zoomed_view_or_a_small_match_keeps_full_detail():
    assert Detail(VIEW._replace(field_of_view=15), 16 / 9, 100).interval(Vec3(0, 40, 0)) == 0
    assert Detail(VIEW, 16 / 9, 8).interval(Vec3(0, 60, 0)) == 0


def test_loading_rehearses_each_body_in_the_style_that_its_part_gives_it():
    with open_match() as match:
        get = match.game.library.get
        pawn = get("shooter:pawns/mannequin", PawnTemplate)
        parts = [get(f"base:cosmetic_parts/{name}") for name in ("athlete", "brawler")]
    assert likely_looks([pawn]) == [("base:bodies/mannequin", "")]
    assert likely_looks([pawn, *parts]) == [
        ("base:bodies/mannequin", "base:animation_styles/light"),
        ("base:bodies/brawler", "base:animation_styles/heavy"),
    ]
