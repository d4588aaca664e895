import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sheliak.core import SheliakError
from sheliak.gameplay.input import AXES_2D, KEYS, InputConfig, InputSource, Mapping, MappingContext

CONFIG = InputConfig(actions={name: f"Input.{name}" for name in ("Move", "A", "B", "C")})
A, B, C = ("Input.A",), ("Input.B",), ("Input.C",)


def context(*mappings, priority=0):
    return MappingContext.model_validate({"priority": priority, "mappings": mappings})


def source_of(*mappings):
    source = InputSource()
    source.add_context(context(*mappings))
    source.bind(CONFIG)
    return source


def shipped():
    def read(kind, path):
        return kind.model_validate(tomllib.loads((files("sheliak.games") / path).read_text()))

    source = InputSource()
    for path in ("base/input/movement", "base/input/menu", "shooter/input/weapons"):
        source.add_context(read(MappingContext, f"{path}.toml"))
    for path in ("base/input_configs/hero", "shooter/input_configs/weapons"):
        source.bind(read(InputConfig, f"{path}.toml"))
    return source


def buttons(source):
    command = source.command()
    return command.pressed, command.held, command.released


def test_a_key_gives_a_press_a_hold_and_a_release():
    source = source_of({"key": "Space", "action": "a"})
    source.feed("space", 1, 0)
    assert (buttons(source), buttons(source)) == ((A, A, ()), ((), A, ()))
    source.feed("space", 0, 1)
    assert (buttons(source), buttons(source)) == (((), (), A), ((), (), ()))


def test_a_press_and_release_between_two_ticks_still_counts():
    source = shipped()
    for key in ("space", "w"):
        source.feed(key, True, 0)
        source.feed(key, False, 0)
    command = source.command()
    assert (command.pressed, command.held, command.move) == (("Input.Jump",), (), (0, 1))
    assert source.command().move == (0, 0)


@pytest.mark.parametrize(("consume", "held"), [(True, B), (False, A + B)])
def test_a_higher_priority_context_consumes_its_keys(consume, held):
    source = source_of({"key": "e", "action": "A"}, {"key": "q", "action": "C"})
    with source.add_context(context({"key": "e", "action": "B", "consume": consume}, priority=1)):
        source.feed("e", 1, 0)
        source.feed("q", 1, 0)
        assert sorted(source.command().held) == [*held, *C]
    assert sorted(source.command().held) == [*A, *C]


def test_among_several_mappings_the_largest_magnitude_wins():
    source = shipped()
    source.feed("pad_left_stick", (0.6, 0), 0)
    assert source.command().move == pytest.approx((0.5, 0), abs=0.005)
    for key, move in (("a", (-1, 0)), ("left", (-1, 0)), ("w", (-1, 1)), ("s", (-1, 0))):
        source.feed(key, 1, 0)
        assert source.command().move == move


def test_a_button_with_two_keys_is_held_until_both_are_up():
    source = shipped()
    for key, value in (("c", 1), ("left_ctrl", 1), ("c", 0)):
        source.feed(key, value, 0)
    assert buttons(source) == (("Input.Crouch",), ("Input.Crouch",), ())


@pytest.mark.parametrize(
    ("modifiers", "value", "result"),
    [
        ([{"dead_zone": 0.2}], (0.6, 0), (0.5, 0)),
        ([{"dead_zone": 0.2}], (0.1, -0.1), (0, 0)),
        ([{"dead_zone": 0.2}], (-0.36, 0.48), (-0.3, 0.4)),
        ([{"dead_zone": 0.2}, {"scale": 0.5}], (0.6, 0), (0.25, 0)),
        ([{"scale": 0.5}, {"dead_zone": 0.2}], (0.6, 0), (0.125, 0)),
        (["swap", {"negate": "y"}], (1, 0.5), (0.5, -1)),
        (["negate", {"scale": [2, 3]}], (1, 1), (-2, -3)),
    ],
)
def test_modifiers_run_in_order(modifiers, value, result):
    mapping = Mapping(key="pad_left_stick", action="Move", modifiers=modifiers)
    assert mapping.modified(value) == pytest.approx(result)


@pytest.mark.parametrize(
    ("trigger", "seconds", "expected"),
    [
        ("press", 0.5, [(A, (), A), None, None]),
        ("release", 0.5, [None, None, (A, (), A)]),
        ("hold", 0.29, [None, None, None]),
        ("hold", 0.3, [None, (A, A, ()), ((), (), A)]),
        ("tap", 0.3, [None, None, (A, (), A)]),
        ("tap", 0.31, [None, None, None]),
    ],
)
def test_triggers_fire_at_their_moment(trigger, seconds, expected):
    source, seen = source_of({"key": "e", "action": "A", "trigger": trigger, "seconds": 0.3}), []
    source.feed("e", 1, 10)
    seen.append(buttons(source))
    source.update(10 + seconds)
    seen.append(buttons(source))
    source.feed("e", 0, 10 + seconds)
    seen.append(buttons(source))
    assert seen == [entry or ((), (), ()) for entry in expected]


def test_a_hold_counts_even_if_no_frame_was_drawn_during_it():
    source = source_of({"key": "e", "action": "A", "trigger": "hold"})
    source.feed("e", 1, 0)
    source.feed("e", 0, 1)
    assert buttons(source) == (A, (), A)


def test_a_chord_needs_its_other_action_and_displaces_the_plain_mapping():
    source = source_of(
        {"key": "q", "action": "A"},
        {"key": "q", "action": "B", "trigger": "chord", "chord": "C"},
        {"key": "left_alt", "action": "C"},
    )
    for key, value, pressed, held in (
        ("q", 1, A, A),
        ("q", 0, (), ()),
        ("left_alt", 1, C, C),
        ("q", 1, B, C + B),
        ("left_alt", 0, (), ()),
        ("q", 0, (), ()),
        ("q", 1, A, A),
    ):
        source.feed(key, value, 0)
        assert buttons(source)[:2] == (pressed, held)


def test_the_mouse_turns_the_view_at_once_and_only_once():
    source = shipped()
    source.feed("mouse_move", (100, 50), 0)
    source.update(1)
    assert (source.yaw, source.pitch) == pytest.approx((-10, 5))
    source.look_scale = 0.5
    source.feed("mouse_move", (100, 5000), 1)
    command = source.command((1, 2, 3), 7)
    assert (command.yaw, command.pitch, command.camera, command.view_tick) == (
        345,
        89,
        (1, 2, 3),
        7,
    )


@pytest.mark.parametrize("frames", [1, 15, 120])
def test_a_stick_turns_at_the_same_rate_at_any_frame_rate(frames):
    source = shipped()
    source.feed("pad_right_stick", (-1, 0), 0)
    for frame in range(1, frames + 1):
        source.update(0.5 * frame / frames)
    assert source.yaw == pytest.approx(150)


def test_the_wheel_releases_itself():
    source = shipped()
    source.feed("wheel_down", 1, 0)
    assert buttons(source) == (("Input.Slot.Next",), (), ("Input.Slot.Next",))


def test_ui_tags_reach_listeners_but_never_a_command():
    source, heard = shipped(), []
    source.on("ui.scoreboard", lambda: heard.append("down"))
    source.on("UI.Scoreboard", lambda: heard.append("up"), released=True)
    source.feed("tab", 1, 0)
    source.feed("tab", 1, 0)
    assert source.held("UI.Scoreboard") and buttons(source) == ((), (), ())
    source.feed("tab", 0, 0)
    assert heard == ["down", "up"] and buttons(source) == ((), (), ())


def test_a_listener_may_release_everything_and_change_contexts():
    source, opened = shipped(), []

    def open_menu():
        opened.append(source.add_context(context({"key": "escape", "action": "Menu"}), 999))
        source.release_all()

    source.on("UI.Menu", open_menu)
    source.feed("w", 1, 0)
    source.feed("mouse_left", 1, 0)
    source.feed("escape", 1, 0)
    command = source.command()
    assert (len(opened), command.move, command.held, command.pressed) == (1, (0, 0), (), ())


def test_releasing_everything_fires_no_tap():
    source = source_of({"key": "e", "action": "A", "trigger": "tap"})
    source.feed("e", 1, 0)
    source.release_all()
    source.feed("e", 0, 0.1)
    assert buttons(source) == ((), (), ())


def test_bindings_are_counted_and_keys_stay_down_across_them():
    source = InputSource()
    source.add_context(context({"key": "d", "action": "Move"}, {"key": "e", "action": "A"}))
    source.feed("d", 1, 0)
    with source.bind(CONFIG):
        assert source.bindings == (CONFIG,) and source.command().move == (1, 0)
        source.feed("e", 1, 0)
    assert source.bindings == () and source.command().move == (0, 0) and not source.held("Input.A")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"key": "lft_shift"}, "did you mean 'left_shift'"),
        ({"modifiers": ["negat"]}, "did you mean 'negate'"),
        ({"modifiers": [{"scale": 2, "swap": True}]}, "exactly one"),
        ({"modifiers": [{"dead_zone": 1}]}, "less than 1"),
        ({"modifiers": [{"scale": float("nan")}]}, "finite|less than"),
        ({"trigger": "chord"}, "names the action"),
    ],
)
def test_a_bad_mapping_is_refused(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        context({"key": "w", "action": "A", **fields})


@pytest.mark.parametrize(
    "event", [("spcae", 1, 0), ("w", (1, 1), 0), ("mouse_move", (0, 1e999), 0), ("w", 1, 1e999)]
)
def test_a_bad_event_is_refused(event):
    with pytest.raises(SheliakError):
        shipped().feed(*event)


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from([0, 0.4, 1]), st.booleans())))
def test_every_change_of_what_is_held_comes_with_its_press_or_release(events):
    source, held = shipped(), set()
    events += [(key, 0, True) for key, _, _ in events]
    for time, (key, value, tick) in enumerate(events):
        source.feed(key, (value, value) if key in AXES_2D else value, time)
        if tick:
            pressed, now, released = map(set, buttons(source))
            assert now - held <= pressed and held - now <= released
            held = now
    assert not held and source.command().move == (0, 0)
