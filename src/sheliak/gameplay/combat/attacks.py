"""What blasts, blows and projectiles share: whom to credit, and how a body is thrown."""

from dataclasses import dataclass

from sheliak.abilities import AbilitySystem, Activation, World
from sheliak.core import Actor, Vec3
from sheliak.physics import Movement

from .. import tags
from ..items.definitions import Item
from ..items.inventory import ItemInstance

KNOCK_IMMUNE = "Status.Immune.Knock"
_MOST_KNOCK_SPEED = 100.0


@dataclass(frozen=True)
class Credit:
    """Who answers for an attack. The ability system outlives the pawn, and so does the credit."""

    system: AbilitySystem | None = None
    pawn: Actor | None = None
    item: str | None = None
    """The id of the item that damage messages and the kill feed name."""


def credit_of(use: Activation, item: Item | None) -> Credit:
    """With no `item`, the one that granted the ability is named."""
    if item is None and isinstance(use.source, ItemInstance):
        item = use.source.definition
    return Credit(use.system, use.avatar, None if item is None else item.id)


def middle_of(pawn: Actor) -> Vec3:
    x, y, z = pawn.position
    return Vec3(x, y, z + pawn.get(Movement).current_height / 2)


def knock(pawn: Actor, away: Vec3, speed: float) -> None:
    """Throw a pawn level along `away`, and up at half that speed, unless it is immune."""
    system, movement = pawn.scene.get(World).system_of(pawn), pawn.get(Movement)
    immune = system is not None and system.tags.has_any((tags.DAMAGE_IMMUNE, KNOCK_IMMUNE))
    if speed <= 0.0 or immune:
        return
    push = Vec3(away.x, away.y).unit() * speed + Vec3(z=speed / 2)
    velocity = movement.velocity + push
    movement.launch(velocity.unit() * min(velocity.length, _MOST_KNOCK_SPEED))
