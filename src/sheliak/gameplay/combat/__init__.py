"""Projectiles, blasts, blows, hitboxes, pickups and launch pads.

All of it runs in the match alone: a viewer sees an actor's `Model`, and cues. Abilities attack
through steps. Projectiles, pickups and pads act after pawns have moved, and before the tick's
damage lands. Units are metres, seconds and degrees.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .attacks import Credit
    from .ballistics import solve_pitch
    from .blast import Blast
    from .hitbox import Hitbox
    from .launch_pad import LaunchPad
    from .launching import LaunchAt
    from .pickup import Pickup, pickups_in
    from .projectile import Projectile, live_projectiles
    from .steps import SpawnProjectile, Strike, step_of
    from .swing import Swing

__all__ = [
    "Blast",
    "Credit",
    "Hitbox",
    "LaunchAt",
    "LaunchPad",
    "Pickup",
    "Projectile",
    "SpawnProjectile",
    "Strike",
    "Swing",
    "live_projectiles",
    "pickups_in",
    "solve_pitch",
    "step_of",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Blast": ".blast",
        "Credit": ".attacks",
        "Hitbox": ".hitbox",
        "LaunchAt": ".launching",
        "LaunchPad": ".launch_pad",
        "Pickup": ".pickup",
        "Projectile": ".projectile",
        "SpawnProjectile": ".steps",
        "Strike": ".steps",
        "Swing": ".swing",
        "live_projectiles": ".projectile",
        "pickups_in": ".pickup",
        "solve_pitch": ".ballistics",
        "step_of": ".steps",
    },
)
