"""What makes an actor noticeable."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from sheliak.core import Component

from .perception import Perception
from .targets import Sense

Height = Annotated[float, Field(ge=-100, le=100)]


class StimuliSource(Component):
    """Registers its actor for senses. Damage that it deals is felt whatever is listed."""

    authority_only = True

    senses: tuple[Sense, ...] = ("sight", "hearing")
    heights: Annotated[tuple[Height, ...], Field(min_length=1, max_length=8)] = (1.6, 0.9)
    """It is seen if there is a clear line to any of these points above its position."""

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            object.__setattr__(self, name, value)
            if name == "heights" and getattr(self, "attached", False):
                self._perception._sight.forget_sources()

    def on_attach(self) -> None:
        self.height_scale = 1.0
        """Multiplies the heights: lower it while the pawn crouches."""
        self.present = True
        self._perception = Perception.of(self.scene)
        self._perception._add_source(self)

    def on_detach(self) -> None:
        self.leave()

    def leave(self) -> None:
        """Vanish from every sense at once, and be forgotten by all, as on death."""
        if self.present:
            self.present = False
            self._perception._remove_source(self)
