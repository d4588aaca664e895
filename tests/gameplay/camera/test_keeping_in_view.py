"""A fixed camera that widens to show given points."""

import pytest

from sheliak.gameplay.camera import CameraStack, Fixed, Subject


@pytest.mark.parametrize(("aspect", "degrees"), [(0.5, 53.13), (1, 53.13), (2, 90), (4, 126.87)])
def test_it_widens_for_whichever_of_width_and_height_needs_more(aspect, degrees):
    stack = CameraStack()
    stack.set_default(Fixed(position=(0, 0, 0), field_of_view=20, keep_in_view=((5, 10, -5),)))
    view = stack.update(0.1, Subject((0, 0, 0), aspect=aspect))
    assert view.field_of_view == pytest.approx(degrees, abs=0.01)


def test_it_never_narrows():
    mode = Fixed(position=(0, 0, 0), field_of_view=70, keep_in_view=((1, 10, 0),))
    assert mode.view(Subject((0, 0, 0)), 0).field_of_view == 70
