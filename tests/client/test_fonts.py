from panda3d.core import TextNode

from sheliak.client.ui.fonts import Face


def test_empty_text_takes_no_room_whatever_was_measured_before():
    face = Face("regular", italic=False, pixels=20, tracking=0, halo=False)
    assert face.width("a long piece of text") > 30
    assert face.width("") == 0 and face.fit("", 30, 1) == [""]


def test_a_lines_width_is_that_of_its_layout():
    for tracking in (0, 2):
        face = Face("black", italic=True, pixels=31, tracking=tracking, halo=False)
        for line in ("AVATAR To.", " 9:38", "end ", "  ", "é…"):
            node = TextNode("text")
            node.set_font(face.font)
            node.set_wtext(face.spelled(line))
            assert face.width(line) == round(node.get_width() * face.pixels), line
