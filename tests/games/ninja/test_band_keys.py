from sheliak.match import Replica
from sheliak.net import Link
from tests.support.ninja_band import catalog, dojo

KEYS = {
    "Input.Jump": ("space", "pad_a"),
    "Input.Crouch": ("c", "pad_b"),
    "Input.Ability.Combo": ("mouse_left", "pad_x"),
    "Input.Ability.Staff": ("mouse_right", "pad_y"),
    "Input.Ability.Star": ("q", "pad_right_trigger"),
    "Input.Ability.Grapple": ("left_shift", "pad_left_trigger"),
    "Input.Ability.Smoke": ("g", "pad_left_shoulder"),
    "Input.Ability.NoiseMaker": ("r", "pad_down"),
    "Input.Ability.Takedown": ("f", "pad_right_stick_button"),
    "Input.Ability.Use": ("e", "pad_right_shoulder"),
}


def test_every_move_has_a_key_and_a_button_that_do_nothing_else():
    with dojo("sorrel") as (match, me), Replica(catalog(), "dojo") as replica:
        Link(match, replica, me).tick()
        source = replica.input
        for tag, keys in KEYS.items():
            for key in keys:
                source.feed(key, 1, 0)
                assert source.command(None, 0).held == (tag,), key
                source.feed(key, 0, 0)
