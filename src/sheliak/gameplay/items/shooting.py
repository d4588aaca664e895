"""One shot of a ranged weapon: its pellets, what they hit, and the noise it makes."""

from collections.abc import Callable
from functools import partial
from math import dist

from sheliak.abilities import Activation
from sheliak.ai import Perception
from sheliak.core import Actor, Hit, Tracer, Vec3, direction_of
from sheliak.physics import Movement

from .. import tags
from ..damage import Hits
from ..maps import CLIP
from ..pawn_extension import PawnExtension
from ..remote import as_seen_by
from .inventory import ItemInstance, count_off
from .weapon import Weapon

WEAK_IMPACT_CUE = "Cue.Impact.Body.Weak"
PELLET_IMPACT_CUE = "Cue.Impact.Level.Pellet"
"""For each of a shot's pellets that hits the level after the first."""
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
    """Spend a round, as of the exact `time`, and queue its damage.

    A replica draws its own spread: the match's is no client's to know.
    """
    pawn, scene = use.avatar, use.scene
    tracer, random, watched = scene.get(Tracer), scene.random["spread"], scene.cues.watched
    origin, aim = line_of_fire(pawn, tracer)
    cone = current_cone(pawn, item, weapon)
    heat = weapon.heat_after_shot(weapon.heat_after_rest(item.heat, time - item.used_at))
    use.change(partial(_spend_round, item, weapon, heat, time))
    if scene.authority:
        scene.messages.send("Weapon.Fired", actor=pawn.id, item=item.definition.id)
    if watched:
        use.cue(weapon.cue, normal=aim)
    wounds: dict[Actor, list[Hit]] = {}
    impact = tags.LEVEL_IMPACT_CUE
    found, reach = [], weapon.range
    with as_seen_by(pawn):
        for _ in range(weapon.pellets):
            direction = weapon.scatter(aim, cone, random)
            found.append((direction, tracer.trace(origin, direction, reach, ignore=pawn)))
    for direction, hit in found:
        if hit is not None and hit.actor is not None:
            wounds.setdefault(hit.actor, []).append(hit)
        if watched:
            end = origin + direction * reach if hit is None else hit.position
            use.cue(weapon.tracer_cue, position=end)
            if hit is not None and hit.actor is None and hit.part != CLIP:
                use.cue(impact, position=end, normal=hit.normal)
                impact = PELLET_IMPACT_CUE
    if not scene.authority:
        return
    for victim, hits in wounds.items():
        _wound(use, item, weapon, victim, hits, aim)
    if loudness := weapon.loudness:
        scene.get(Perception).report_noise(pawn, pawn.position, loudness, weapon.cue)


def _spend_round(
    item: ItemInstance, weapon: Weapon, heat: float, time: float
) -> Callable[[], object]:
    before = item.heat, item.used_at
    if item.used_at >= time:
        # A frame has this shot already: the match fired it while the command was late.
        return lambda: None
    # If the match began a burst a tick after the replica did, the rest falls into step with it.
    item.heat, item.used_at = heat, max(time, item.used_at + weapon.interval)
    refund = count_off(item.counters, tags.MAGAZINE, 1)

    def undo() -> None:
        item.heat, item.used_at = before
        refund()

    return undo


def _wound(
    use: Activation, item: ItemInstance, weapon: Weapon, victim: Actor, hits: list[Hit], aim: Vec3
) -> None:
    """All of a shot's pellets on one victim are one hit: a weak one if half found a weak spot."""
    on_spots = [hit for hit in hits if weapon.weak_spots.get(hit.part, 1.0) > 1.0]
    weak = 2 * len(on_spots) >= len(hits)
    shown = (on_spots if weak else hits)[0]
    impact = WEAK_IMPACT_CUE if weak else tags.BODY_IMPACT_CUE
    use.cue(impact, position=shown.position, normal=shown.normal)
    use.scene.get(Hits).deal(
        victim,
        sum(weapon.damage_at(hit.distance, hit.part) for hit in hits),
        use.avatar,
        effect=weapon.effect,
        item=item.definition.id,
        weak=weak,
        position=shown.position,
        direction=aim,
    )


def line_of_fire(pawn: Actor, tracer: Tracer) -> tuple[Vec3, Vec3]:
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
