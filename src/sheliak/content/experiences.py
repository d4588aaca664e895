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
    actions: tuple[Action, ...] = ()


class Experience(Definition):
    """A game mode. The feature that holds it is activated without being named."""

    asset_type: ClassVar[str] = "experiences"

    features: tuple[FeatureName, ...] = ()
    actions: tuple[Action, ...] = ()
    action_sets: tuple[ActionSet, ...] = ()


class Listing(Definition):
    """An experience's entry in the menu. It loads no other asset, and no feature's code."""

    asset_type: ClassVar[str] = "listings"

    title: Annotated[str, Field(min_length=1, max_length=100)]
    description: Annotated[str, Field(max_length=2000)] = ""
    picture: FeatureFile | None = None
    order: int = 0
    """Lower comes first. Ties go by title."""
    experience: Ref[Experience]
    map: Annotated[Ref[Any] | None, Of("maps")] = None
    loading_screen: Annotated[Ref[Any] | None, Of("hud")] = None
    bots: Annotated[int, Field(ge=0, le=1000)] | None = None
    """How many bots join unless the player says otherwise."""
    hidden: bool = False
