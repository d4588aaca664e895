"""Each check runs in a child process that has an offscreen window."""

import gc

import numpy as np
import pytest

from sheliak.gameplay.hud import (
    Bar,
    Button,
    Crosshair,
    DamageDirection,
    Image,
    Label,
    List,
    Markers,
    Modal,
    Panel,
    Ring,
)
from tests.support import hud
from tests.support.offscreen import offscreen_checks

offscreen, worker = offscreen_checks(__file__, size=(640, 360))


def show(display, widgets, model, images=None):
    from sheliak.client.ui import Screen

    screen = Screen(display.base, model, lambda *sent: screen.sent.append(sent), images)
    screen.sent = []
    for widget in widgets:
        screen.add(widget)
    screen.update(1.0)
    return screen


def red_box(display):
    """The bounds of what is drawn in pure red: left, top, right, bottom."""
    pixels = display.pixels().astype(int)
    rows, columns = np.nonzero((pixels[..., 0] > 200) & (pixels[..., 1] < 60))
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


def red(**fields):
    return Panel(background="#ff0000", **fields)


@offscreen
def test_the_shipped_hud_shows_the_model_and_follows_it(display):
    model = hud.match_model()
    screen = show(display, hud.match_widgets(), model)
    assert {"72", "23", "/ 90", "4:08", "16", "9", "RIFLE", "Rigel"} <= set(screen.texts())
    assert not screen.wants_pointer
    model.update({"weapon.magazine": 22, "pawn.alive": False, "player.respawn_in": 2.2})
    screen.update(0.1)
    assert "YOU WERE" in screen.texts() and "22" not in screen.texts()
    model["pawn.alive"] = True
    screen.update(0.1)
    assert "22" in screen.texts()


@offscreen
def test_the_scoreboard_shows_while_held_and_with_the_result(display):
    model = hud.match_model()
    screen = show(display, hud.match_widgets(), model)
    assert "Antares" not in screen.texts()
    model["input.UI.Scoreboard"] = True
    screen.update(0.1)
    assert "Antares" in screen.texts() and not screen.wants_pointer
    for won, result in ((True, "VICTORY"), (False, "DEFEAT"), (None, "MATCH OVER")):
        model.update({"input.UI.Scoreboard": False, "match.over": True, "match.won": won})
        screen.update(0.1)
        assert {result, "Antares"} <= set(screen.texts())
    assert [button.action for button in screen.buttons()] == ["leave"]


@offscreen
def test_a_model_of_nothing_or_of_nonsense_draws_without_an_error(display):
    class Same:
        def get(self, path):
            return value

    value = None
    screen = show(display, hud.shipped_widgets().values(), Same())
    for value in (1, -1e300, float("nan"), 10**400, "x", [1, "a"], [{"x": "a"}], (1, 2, None)):  # noqa: B007
        screen.update(0.1)
        display.pixels()
    assert "CHOOSE A GAME" in screen.texts()


@offscreen
def test_anchors_and_offsets_scale_with_the_window(display):
    show(display, [red(anchor="bottom_right", offset=(-20, -40), width=200, height=100)], {})
    assert red_box(display) == (530, 290, 630, 340)


@offscreen
def test_a_row_shares_its_room_and_a_hidden_child_takes_none(display):
    model = {"first": True}
    children = (Panel(width=100, visible="first"), red(width="fill", height=20), Panel(width="25%"))
    row = Panel(layout="row", width=440, padding=20, gap=10, children=children)
    screen = show(display, [row], model)
    assert red_box(display) == (65, 10, 155, 20)
    model["first"] = False
    screen.update(0.1)
    assert red_box(display) == (10, 10, 155, 20)


@offscreen
def test_gauges_fill_by_their_share(display):
    model = {"health": 25}
    bar = Bar(value="health", maximum=100, width=400, height=20, colour="#ff0000")
    screen = show(display, [bar], model)
    for model["health"], expected in ((25, (0, 0, 50, 10)), (900, (0, 0, 200, 10)), (-5, None)):
        screen.update(0.1)
        assert red_box(display) == expected
    screen.add(Ring(value=0.25, width=200, height=200, thickness=20, colour="#ff0000"))
    screen.update(0.1)
    assert red_box(display) == pytest.approx((50, 0, 100, 50), abs=1)


@offscreen
def test_the_crosshair_opens_to_the_cone_of_fire(display):
    model = {"weapon.spread": 20.0, "view.field_of_view": 90.0}
    show(display, [Crosshair(colour="#ff0000", length=8, thickness=4)], model)
    # 320 px × tan 10° / tan 45° is 56, and a tick is 4 long.
    assert red_box(display) == (260, 120, 380, 240)


@offscreen
def test_damage_from_the_right_shows_on_the_right(display):
    show(display, [DamageDirection(angle=90, radius=200, colour="#ff0000")], {})
    left, top, _, bottom = red_box(display)
    assert left > 400 and top + bottom == pytest.approx(360, abs=2)


@offscreen
def test_markers_sit_on_their_points(display):
    row = red(anchor="bottom", width=40, height=20)
    show(display, [Markers(items="all", row=row)], {"all": [{"x": 0.25, "y": 0.5}, {"x": None}]})
    assert red_box(display) == (150, 170, 170, 180)


@offscreen
def test_a_picture_is_upright_and_may_arrive_late(display):
    pictures = {}
    screen = show(display, [Image(source="late", width=200)], {}, pictures.get)
    assert red_box(display) is None
    pictures["late"] = np.zeros((100, 100, 3), np.uint8)
    pictures["late"][:50, :25, 0] = 255
    screen.update(0.3)
    assert red_box(display) == (0, 0, 25, 50)


@offscreen
def test_higher_layers_draw_on_top_whatever_the_order_of_adding(display):
    cover = Panel(width=100, height=100, background="#black", layer=1)
    show(display, [cover, red(width=200, height=100)], {})
    assert red_box(display) == (50, 0, 100, 50)


@offscreen
def test_names_stay_text_and_long_ones_are_cut(display):
    model = {"name": "\1big\1{secret}\n\5x\5\2", "secret": "leaked"}
    screen = show(display, [Label(text="{name}", max_width=400, colour="#ff0000", size=40)], model)
    assert screen.texts() == ["big{secret} x"]
    model["name"] = "W" * 100_000
    screen.update(0.1)
    assert screen.texts()[0].endswith("WW…") and 160 < red_box(display)[2] <= 200


@offscreen
def test_other_alphabets_show_where_the_font_has_them(display):
    labels = [Label(text="Привет", italic=True), Label(text="Żółć 漢")]
    assert show(display, labels, {}).texts() == ["Привет", "Żółć ?"]


@offscreen
def test_text_wraps_at_spaces_to_a_number_of_lines(display):
    label = Label(text="one two three four five six seven eight", size=40, width=180, lines=2)
    first, second = show(display, [label], {}).texts()[0].split("\n")
    assert first == "one two" and second.startswith("three") and second.endswith("…")


@offscreen
def test_old_rows_of_the_feed_fade_out(display):
    model = {"feed": [hud.kill("Old", "Gone", age=9), hud.kill("Ada", "Rigel")]}
    assert show(display, [hud.shipped_widgets()["kill_feed"]], model).texts() == ["Ada", "Rigel"]


@offscreen
def test_a_modal_keeps_the_keys_from_buttons_under_it(display):
    model = {"asking": False}
    modal = Modal(visible="asking", layer=1, children=(Button(action="dismiss", text="OK"),))
    screen = show(display, [modal, Button(action="quit", text="Quit")], model)
    screen.press("enter")
    model["asking"] = True
    screen.update(0.1)
    screen.press("pad_a")
    assert screen.sent == [("quit", ""), ("dismiss", "")]
    assert [button.text for button in screen.buttons()] == ["OK"]


@offscreen
def test_the_arrows_scroll_a_long_list_to_the_focus(display):
    row = Button(action="play", value="{item}", text="{item}", height=40)
    screen = show(display, [List(items="all", row=row, height=120)], {"all": list(range(20))})
    assert screen.texts() == ["0", "1", "2"]
    for _ in range(7):
        screen.press("down")
        screen.update(0.1)
    screen.press("enter")
    assert screen.texts() == ["5", "6", "7"] and screen.sent == [("play", "7")]


@offscreen
def test_listings_that_arrive_later_take_the_focus(display):
    model = {"listings": [], "listings_loading": True}
    screen = show(display, [hud.shipped_widgets()["front_end"]], model)
    model["listings"] = [hud.listing(1)]
    screen.update(0.1)
    screen.press("enter")
    assert screen.sent == [("play", "game1")]
    assert all(button.x < 0.4 * 640 for button in screen.buttons())


@offscreen
def test_a_widget_that_has_long_been_still_follows_the_next_change(display):
    model = {"rows": [{"name": "Ada"}], "flag": 1, "health": 1.0}
    bar = Bar(value="health", trail="#ff0000", width=200, height=20, anchor="top")
    rows = List(items="rows", row=Label(text="{item.name}"))
    screen = show(display, [rows, Label(text="{flag}"), bar], model)

    def wait(frames):
        for _ in range(frames):
            screen.update(1 / 60)

    wait(20)
    model["rows"][0]["name"] = "Bo"
    model.update(flag=True, health=0.5)
    wait(1)
    assert screen.texts() == ["Bo", "yes"]
    assert red_box(display) is not None
    wait(90)
    assert red_box(display) is None
    screen.close()


@offscreen
def test_each_path_is_read_once_and_only_while_showing(display):
    asked = []

    class Counting:
        def get(self, path):
            asked.append(path)

    hidden = Label(text="{costly}", visible="open")
    show(display, [Label(text="{a} {a}"), Label(text="{a}"), hidden], Counting())
    assert asked == ["a", "open"]


@offscreen
def test_closing_leaves_no_node_view_or_texture(display):
    from sheliak.client.ui.view import View

    def census():
        gc.collect()
        views = sum(isinstance(thing, View) for thing in gc.get_objects())
        display.pixels()
        textures = display.base.win.get_gsg().get_prepared_objects().get_num_prepared_textures()
        return views, textures, display.base.render2d.find_all_matches("**").get_num_paths()

    before = census()
    screen = show(display, hud.match_widgets(), hud.match_model())
    handle = screen.add(Button(action="quit", text="Extra"))
    screen.update(0.1)
    display.pixels()
    handle.close()
    assert "Extra" not in screen.texts() and not screen.wants_pointer
    screen.close()
    screen.close()
    screen.update(0.1)
    assert census() == before


def run(screen, frames, each=lambda: None):
    for _ in range(frames):
        each()
        screen.update(1 / 60)


@offscreen
def test_a_row_follows_each_kind_of_change_while_its_list_never_rests(display):
    rows = [{"age": 0.0, "name": 1, "inner": {"text": "a"}, "more": ["x"]}]
    model = {"rows": rows, "title": "t"}
    contents = [
        Label(text="{item.name}"),
        Label(text="{item.inner.text}"),
        Label(text="{title}"),
        List(items="item.more", row=Label(text="{item}")),
    ]
    fade = {"age": "item.age"}
    lists = [List(items="rows", row=Panel(fade=fade, children=[one])) for one in contents]
    screen = show(display, lists, model)
    run(screen, 10, lambda: rows[0].update(age=rows[0]["age"] + 1))
    assert screen.texts() == ["1", "a", "t", "x"]
    rows[0]["name"], rows[0]["inner"]["text"], model["title"] = True, "b", "u"
    rows[0]["more"].append("y")
    run(screen, 1)
    assert screen.texts() == ["yes", "b", "u", "x", "y"]
    screen.close()


@offscreen
def test_a_widget_rests_while_its_age_changes_nothing_and_wakes_when_it_does(display):
    model = {"age": 0.0, "a": 1, "b": 1}
    faded = Label(text="hit", fade={"age": "age", "hold": 1.0, "fall": 0.1, "settle": 0.0})
    screen = show(display, [Panel(children=[faded, Label(text="{a}"), Label(text="{b}")])], model)
    updated = []
    for index, view in enumerate(screen._roots[0].view.children):
        view.update = lambda *given, i=index, f=view.update: (updated.append(i), f(*given))

    def age():
        model["age"] += 1 / 60

    run(screen, 20, age)
    updated.clear()
    model["b"] = 2
    run(screen, 1, age)
    assert updated == [2] and screen.texts() == ["hit", "1", "2"]
    run(screen, 80, age)
    assert screen.texts() == ["1", "2"]
    model["age"] = 0.0
    run(screen, 1)
    assert screen.texts() == ["hit", "1", "2"]
    screen.close()


@offscreen
def test_a_button_in_a_marker_can_be_pressed_where_it_has_moved_to(display):
    model = {"rows": []}
    markers = Markers(items="rows", row=Button(text="Go", action="quit", anchor="centre"))
    screen = show(display, [Panel(width="fill", height="fill", children=[markers])], model)
    for x in (0.25, 0.75):
        model["rows"] = [{"x": x, "y": 0.5}]
        run(screen, 1)
        assert [button.x for button in screen.buttons()] == [pytest.approx(640 * x, abs=1)]
    screen.close()
