"""Ability sets: abilities, effects and attributes that are granted and revoked together."""

from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator

from ..content import Definition
from ..core import Tag
from .ability import Ability
from .attribute_sets import AttributeSet
from .effect import OR_CLASS, Effect
from .fields import SHORT, Level


class AbilityEntry(Definition):
    """An ability, and the input that starts it. Its id alone will do."""

    ability: Annotated[Ability, OR_CLASS]
    input: Tag | None = None
    """The input tag that starts it."""
    level: Level = 1


class EffectEntry(Definition):
    """An effect that is applied with its set. Its id alone will do."""

    effect: Annotated[Effect, OR_CLASS]
    level: Level = 1


def _bare(field: str, kind: type[Definition]) -> BeforeValidator:
    """Accept an id or a definition in place of a table that would hold only that."""
    return BeforeValidator(
        lambda value: {field: value} if isinstance(value, str | type | kind) else value
    )


_BARE_ABILITY: Any = _bare("ability", Ability)
_BARE_EFFECT: Any = _bare("effect", Effect)


class AbilitySet(Definition):
    """Abilities, effects and attributes that are granted and revoked together."""

    asset_type: ClassVar[str] = "ability_sets"

    abilities: Annotated[tuple[Annotated[AbilityEntry, _BARE_ABILITY], ...], SHORT] = ()
    effects: Annotated[tuple[Annotated[EffectEntry, _BARE_EFFECT], ...], SHORT] = ()
    attributes: Annotated[tuple[AttributeSet, ...], SHORT] = ()
