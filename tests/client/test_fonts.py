from sheliak.client.ui.fonts import Face


def test_empty_text_takes_no_room_whatever_was_measured_before():
    face = Face("regular", italic=False, pixels=20, tracking=0, halo=False)
    assert face.width("a long piece of text") > 30
    assert face.width("") == 0 and face.fit("", 30, 1) == [""]
