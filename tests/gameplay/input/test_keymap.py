import pytest

from sheliak.client.settings.installed import InstalledControls
from sheliak.content import Library
from sheliak.core import SheliakError
from sheliak.gameplay.input import InputSource
from sheliak.gameplay.input.keymap import Keymap
from tests.support.matches import catalog

INSTALLED = InstalledControls(catalog())


def control(name, feature="base"):
    return next(c for c in INSTALLED.all if c.name == name and c.context.startswith(feature))


def rebind(keymap, name, slot, key):
    return keymap.rebind(control(name), slot, key, INSTALLED.all, INSTALLED.together)


def command_after(keymap, key, value=1.0):
    library, source = Library(catalog()), InputSource()
    source.add_context(library.get("base:input/movement"))
    source.bind(library.get("base:input_configs/hero"))
    source.remap(keymap.apply)
    source.feed(key, value, 0.0)
    return source.command()


def test_a_new_key_keeps_the_direction_and_the_old_one_does_nothing():
    keymap = Keymap()
    assert rebind(keymap, "move_back", 0, "x") == []
    assert [command_after(keymap, key).move for key in ("x", "s", "down")] == [
        (0, -1),
        (0, 0),
        (0, -1),
    ]
    keymap.reset("keyboard")
    assert command_after(keymap, "s").move == (0, -1)


def test_a_key_in_use_is_swapped_but_only_within_games_that_use_both():
    keymap = Keymap()
    swapped = [(control("noise_maker", "ninja"), "space"), (control("reload", "shooter"), "space")]
    assert rebind(keymap, "jump", 0, "r") == swapped
    rebind(keymap, "jump", 0, "space")
    assert keymap.changes == {}, "Arena's bomb, also on Space, is left alone"
    unbound = [(control("dash"), None), (control("grapple", "ninja"), None)]
    assert rebind(keymap, "jump", 1, "left_shift") == unbound
    assert command_after(keymap, "left_shift").held == ("Input.Jump",)


def test_the_sticks_can_change_places():
    keymap = Keymap()
    rebind(keymap, "move", 0, "pad_right_stick")
    assert command_after(keymap, "pad_right_stick", (0.0, 1.0)).move == (0, 1)
    assert keymap.keys(control("look_rate"), "gamepad") == ("pad_left_stick",)


@pytest.mark.parametrize(
    ("name", "key"),
    [("jump", "escape"), ("menu", "p"), ("jump", "pad_left_stick"), ("move", "pad_a")],
)
def test_the_menu_keys_stay_and_sticks_are_not_buttons(name, key):
    with pytest.raises(SheliakError):
        rebind(Keymap(), name, 0, key)
