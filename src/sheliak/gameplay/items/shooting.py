"""One shot of a ranged weapon: its pellets, what they hit, and the noise it makes."""

from math import dist

from sheliak.abilities import Activation
from sheliak.ai import Perception
from sheliak.core import Actor, Tracer, Vec3, direction_of
from sheliak.physics import Movement

from .. import tags
from ..damage import Hits
from ..maps import CLIP
from ..pawn_extension import PawnExtension
from .inventory import ItemInstance
from .weapon import Weapon

STILL_SPEED = 0.5
MAX_SHOULDER = 1.5
"""How far from the eye a shot may start, to follow the camera's line."""


def current_cone(pawn: Actor, item: ItemInstance, weapon: Weapon) -> float:
    """The weapon's spread in this pawn's hands right now, in degrees."""
    heat = weapon.heat_after_rest(item.heat, pawn.scene.clock.now - item.used_at)
    movement, system = pawn.get(Movement), pawn.get(PawnExtension).abilities
    grounded = movement.grounded
    return weapon.cone(
        heat,
        aiming=system is not None and tags.AIMING in system.tags,
        still=grounded and movement.speed < STILL_SPEED,
        crouching=movement.crouched,
        airborne=not grounded,
    )


def shoot(use: Activation, item: ItemInstance, weapon: Weapon, time: float) -> None:
    """Spend a round, as of the exact `time`, and queue its damage."""
    pawn, scene = use.avatar, use.scene
    tracer, random, watched = scene.get(Tracer), scene.random["spread"], scene.cues.watched
    origin, aim = _line_of_fire(pawn, tracer)
    cone = current_cone(pawn, item, weapon)
    item.heat = weapon.heat_after_shot(weapon.heat_after_rest(item.heat, time - item.used_at))
    item.used_at = time
    item.counters.remove(tags.MAGAZINE)
    scene.messages.send("Weapon.Fired", actor=pawn.id, item=item.definition.id)
    if watched:
        use.cue(weapon.cue, normal=aim)
    for _ in range(weapon.pellets):
        direction = weapon.scatter(aim, cone, random)
        hit = tracer.trace(origin, direction, weapon.range, ignore=pawn)
        if watched:
            end = origin + direction * weapon.range if hit is None else hit.position
            use.cue(tags.TRACER_CUE, position=end)
            if hit is not None and hit.part != CLIP:
                impact = tags.LEVEL_IMPACT_CUE if hit.actor is None else tags.BODY_IMPACT_CUE
                use.cue(impact, position=end, normal=hit.normal)
        if hit is not None and hit.actor is not None:
            scene.get(Hits).deal(
                hit.actor,
                weapon.damage_at(hit.distance, hit.part),
                pawn,
                effect=weapon.effect,
                item=item.definition.id,
                weak=weapon.weak_spots.get(hit.part, 1.0) > 1.0,
                position=hit.position,
                direction=direction,
            )
    if weapon.loudness:
        scene.get(Perception).report_noise(pawn, pawn.position, weapon.loudness, weapon.cue)


def _line_of_fire(pawn: Actor, tracer: Tracer) -> tuple[Vec3, Vec3]:
    """Along the camera's line from where it passes the pawn, if the eye could reach there."""
    controller, eye = pawn.get(PawnExtension).controller, pawn.get(Movement).eye
    if controller is None:
        return eye, pawn.forward
    aim = direction_of(controller.yaw, controller.pitch)
    if controller.camera is not None:
        camera = Vec3(*controller.camera)
        beside = camera + aim * (eye - camera).dot(aim)
        if dist(beside, eye) <= MAX_SHOULDER and tracer.clear_line(eye, beside):
            return beside, aim
    return eye, aim
