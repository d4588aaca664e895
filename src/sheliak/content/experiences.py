"""Experiences, the actions that they are made of, and their entries in the menu."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar

from pydantic import Field

from sheliak.core import Closable

from .definition import Definition
from .references import FeatureFile, FeatureName, Of, Ref


class Action(Definition):
    """One change that a feature or an experience makes while it is active."""

    @abstractmethod
    def apply(self, target: Any) -> Closable | None:
        """Make the change, and return what undoes it. `target` is the experience loader's."""


class ActionSet(Definition):
    """Features and actions that several experiences share."""

    asset_type: ClassVar[str] = "action_sets"

    features: tuple[FeatureName, ...] = ()
    """Activated with any experience that names this set."""
    actions: tuple[Action, ...] = ()
    """Run in order, before the experience's own."""


class Experience(Definition):
    """A game mode. The feature that holds it is activated without being named."""

    asset_type: ClassVar[str] = "experiences"

    features: tuple[FeatureName, ...] = ()
    """Activated with it, besides its own."""
    actions: tuple[Action, ...] = ()
    """Run in order as it loads, and undone in reverse as it ends."""
    action_sets: tuple[ActionSet, ...] = ()
    """Features and actions that it shares with other experiences."""


class Listing(Definition):
    """An experience's entry in the menu. It loads no other asset, and no feature's code."""

    asset_type: ClassVar[str] = "listings"

    title: Annotated[str, Field(min_length=1, max_length=100)]
    description: Annotated[str, Field(max_length=2000)] = ""
    picture: FeatureFile | None = None
    """Shown beside it in the menu."""
    order: int = 0
    """Lower comes first. Ties go by title."""
    experience: Ref[Experience]
    """What it starts."""
    map: Annotated[Ref[Any] | None, Of("maps")] = None
    loading_screen: Annotated[Ref[Any] | None, Of("hud")] = None
    """Shown while it loads."""
    bots: Annotated[int, Field(ge=0, le=1000)] | None = None
    """How many bots join unless the player says otherwise."""
    hidden: bool = False
    """Keeps it out of the menu."""
