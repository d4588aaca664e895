"""Widgets over actors, in each half of a split screen."""

from sheliak.client.assets import Assets
from sheliak.client.audio import Audio
from sheliak.client.local_feed import LocalFeed
from sheliak.client.session import Session
from sheliak.content import parse_definition
from sheliak.core import Tracer
from sheliak.gameplay.hud import Widget
from sheliak.gameplay.hud.schema import CLASSES
from tests.support.matches import catalog, hurt, place
from tests.support.offscreen import offscreen_checks

offscreen, worker = offscreen_checks(__file__, (640, 360))


def plates(name, fields=""):
    row = f'{{ type = "Label", visible = "not item.me", text = "{name} {{item.health:percent}}" }}'
    text = f'type = "Anchored"\nitems = "actors.Health"\nrow = {row}\n{fields}'
    return parse_definition(Widget, text, CLASSES)


@offscreen
def test_rows_follow_each_players_own_view(display):
    audio = Audio(display.base, enabled=False)
    session = Session(audio, LocalFeed(Assets(audio), catalog(), "range", players=["A", "B"]))
    for seat in session.seats:
        seat.replica.game.loader.finish()
    session.show(display, {}, lambda *_: None, lambda _: None)
    kinds = {"plain": "", "near": "range = 6", "xray": "through_walls = true", "pin": "pin = true"}
    kinds["edge"] = 'pin = "only"'
    for seat in session.seats:
        for name, fields in kinds.items():
            seat.screen.add(plates(name, fields))

    def shown():
        for _ in range(4):
            for seat in session.seats:
                seat.replica.input.yaw = 0.0
            session.update(0.1)
        texts = (seat.screen.texts() for seat in session.seats)
        return [[text for text in half if text.split()[0] in kinds] for half in texts]

    ada, bob = session.match.players
    place(ada, (0, 0, 0))
    place(bob, (0, 10, 0))
    hurt(session.match, bob, 40)
    assert shown() == [["plain 60%", "xray 60%", "pin 60%"], ["pin 100%", "edge 100%"]]
    session.replica.scene.get(Tracer).clear_line = lambda *_: False
    assert shown() == [["xray 60%"], ["pin 100%", "edge 100%"]]
    session.close()
