"""A feature's own widgets, and buttons that send requests, in an offscreen window."""

import msgspec
import numpy as np
import pytest

from sheliak import PlayerRequest
from sheliak.core import Request
from sheliak.gameplay import hud
from tests.support.offscreen import offscreen_checks

pytestmark = pytest.mark.slow
offscreen, worker = offscreen_checks(__file__, size=(640, 360))


class Rent(PlayerRequest):
    room: str
    price: int


class Offer(hud.Composite):
    room: hud.Template

    def compose(self):
        values = {"room": self.room, "price": "{item.price}"}
        return hud.Button(text=self.room, request="Rent", values=values)


class Dot(hud.Drawing):
    across: hud.Number

    def draw(self, pen):
        pen.circle((pen.width * pen.number(self.across), 100), 20, "#ff0000")


def show(display, widget, model, sent=None):
    from sheliak.client.ui import Screen

    screen = Screen(display.base, model, lambda *action: sent.append(action))
    screen.add(widget)
    screen.update(1.0)
    return screen


@offscreen
def test_a_composed_row_sends_its_own_values_as_they_are(display):
    rooms, sent = [{"name": "Attic", "price": 3}, {"name": 'A "b" c=d', "price": 9}], []
    offers = hud.List(items="rooms", row=Offer(room="{item.name}", width=200))
    screen = show(display, offers, {"rooms": rooms}, sent)
    assert screen.texts() == ["Attic", 'A "b" c=d'] and screen.buttons()[0].x == 50
    screen.press("down")
    screen.press("enter")
    ((action, value),) = sent
    assert action == "request"
    assert msgspec.json.decode(value, type=Request) == Rent(room='A "b" c=d', price=9).as_request()
    screen.close()


@offscreen
def test_a_drawing_follows_its_bindings_over_its_background(display):
    def centre_of_red():
        pixels = display.pixels().astype(int)
        rows, columns = np.nonzero((pixels[..., 0] > 200) & (pixels[..., 1] < 60))
        return round(columns.mean() + 0.5), round(rows.mean() + 0.5)

    model = {"share": 0.25}
    screen = show(display, Dot(across="share", width=400, height=200, background="#white"), model)
    assert centre_of_red() == (50, 50)
    model["share"] = 0.75
    screen.update(0.1)
    assert centre_of_red() == (150, 50)
    screen.close()
