"""Which input tag each action means."""

from typing import Annotated

from pydantic import Field

from sheliak.content import Definition
from sheliak.core import Tag

from .mappings import MAX_MAPPINGS, Action


class InputConfig(Definition):
    """Actions and their tags. Every tag is a button, except three.

    `Input.Move` is right and forward, `Input.Look` turns the view by so many degrees, and
    `Input.LookRate` by so many degrees a second.
    """

    asset_type = "input_configs"

    actions: Annotated[dict[Action, Tag], Field(max_length=MAX_MAPPINGS)]
