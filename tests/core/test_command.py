import math

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.core import Command, CommandError, Request

numbers = st.floats(-1e9, 1e9)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, "1"])
def test_a_number_that_is_not_finite_is_refused(bad):
    for fields in ({"move": (0, bad)}, {"yaw": bad}, {"pitch": bad}, {"camera": (0, 0, bad)}):
        with pytest.raises(CommandError, match="finite"):
            Command(**fields)


def test_a_request_refuses_nan():
    with pytest.raises(CommandError, match="price"):
        Request("Buy", {"price": math.nan})


def test_values_are_clamped():
    command = Command(move=(5, -5), yaw=-90, pitch=200)
    assert (command.move, command.yaw, command.pitch) == ((1, -1), 270, 89)


def test_inputs_may_be_given_as_a_set_or_one_tag_and_are_bounded():
    assert Command(held={"B", "A"}).held == ("A", "B")
    assert Command(pressed="Input.Jump").pressed == ("Input.Jump",)
    with pytest.raises(CommandError, match="at most 32"):
        Command(held=[f"Input.{number}" for number in range(33)])


@given(numbers, numbers, numbers, numbers)
def test_a_command_is_unchanged_by_serialising(right, forward, yaw, pitch):
    command = Command(move=(right, forward), yaw=yaw, pitch=pitch, camera=(right, yaw, pitch))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(command), type=Command) == command
