"""One actor with a body, as the window shows it."""

from collections.abc import Callable
from math import cos, inf, radians, sin
from typing import Any

import numpy as np

from sheliak.core import Actor, Cue, HandleGroup, Triple, Vec3
from sheliak.gameplay import Appearance, Health, Hero, PawnExtension, tags
from sheliak.motion import (
    AnimationInput,
    AnimationStyle,
    Animator,
    Montage,
    Montages,
    PoseSource,
    PropModel,
)
from sheliak.motion.carrying import socket_for
from sheliak.physics import Movement

from .assets import Assets
from .render import Character, Stage

_APPEAR_SECONDS = 0.35
_FADE_AFTER = 1.7
"""A ragdoll lies this long before it dissolves."""
_FADE_SECONDS = 0.5
_PITCH_EASING = 25.0
_BOUND_SECONDS = 0.06
"""A living body cannot leave its bounds in this time."""
_BLOW = 120.0
"""The impulse of a killing hit, in newton-seconds."""

_Showing = list[tuple[Montage, float]]


class Figure:
    """Animates from the actor's replicated state, and hands the pose to the stage."""

    def __init__(
        self, actor: Actor, body_id: str, stage: Stage, assets: Assets, ragdolls: Callable[[], Any]
    ) -> None:
        self.actor = actor
        self.position = actor.position
        """Where it was last drawn."""
        self.fade = 0.0
        """How much of it to leave out, for a camera that is too near."""
        self.interval = 0.0
        """Seconds that may pass between poses. Above 0, they are plainer too."""
        self._waited = 0.0
        # Each waits a little more or less, so that a crowd is not all posed in one frame.
        self._patience = 0.8 + 0.4 * (actor.id * 0.618 % 1.0)
        self._stage, self._assets = stage, assets
        self._ragdolls = ragdolls
        self._ragdoll: Any = None
        self._appearance = actor.get(Appearance)
        self._fallback = body_id
        self._chosen = self._appearance.chosen
        self.character, self.animator = self._make_body()
        self._prop_ids = ("", "")
        self._prop: PropModel | None = None
        self._shown_prop: PropModel | None = None
        """What a montage puts in the hand, or else the prop that the arms hold."""
        self._bounded = -inf
        self._yaw = actor.yaw
        self._pitch = 0.0
        self._shown_for = 0.0 if actor.kind == "pawn" else _APPEAR_SECONDS
        self._limp_for = 0.0
        self._at_rest = False
        self._fallen: Vec3 | None = None
        self._handles = HandleGroup()
        self._handles.on_close(lambda: self.character.close())
        self._handles.add(actor.scene.cues.tap.connect(self._keep_time))
        self.character.visible = False
        if montages := actor.find(Montages):
            self._handles.add(montages.event.connect(self._cue))

    def close(self) -> None:
        self._handles.close()

    @property
    def centre(self) -> Vec3:
        """Between its feet while it stands; under its hips once it has fallen."""
        return self._fallen or self.position

    def flinch(self, direction: Triple) -> None:
        self.animator.flinch(self._to_body(direction))
        self.character.flash()

    def update(
        self, dt: float, now: float, position: Vec3, yaw: float, pitch: float | None
    ) -> None:
        """`pitch` is given for the viewer's own pawn, which follows the mouse without delay."""
        if not self._appearance.shown:
            return
        self._shown_for += dt
        character, health = self.character, self.actor.find(Health)
        if health is not None and health.stage == "ragdoll":
            self._go_limp(dt, health)
        else:
            self.position, self._yaw = position, yaw
            self._waited += dt
            if character.visible and self._waited < self.interval * self._patience:
                character.place(position, yaw)
                return
            if self._appearance.chosen != self._chosen:
                self._change_body()
                character = self.character
            montages = self.actor.find(Montages)
            showing = montages.showing(now) if montages else []
            self._hold(self._appearance.prop_id, _montage_prop(showing) if showing else "")
            self.animator.detailed = not self.interval
            self._animate(self._waited, now, pitch, showing)
            self._waited = 0.0
            character.place(position, yaw)
        if now - self._bounded > _BOUND_SECONDS or now < self._bounded or self._limp_for:
            self._bounded = now
            character.follow_pose()
        character.visible = True
        if self._shown_for > _APPEAR_SECONDS and not self._limp_for:
            character.dissolve(self.fade)
            return
        appearing = 1.0 - self._shown_for / _APPEAR_SECONDS
        vanishing = (self._limp_for - _FADE_AFTER) / _FADE_SECONDS
        character.dissolve(min(1.0, max(0.0, appearing, vanishing, self.fade)))

    def _make_body(self) -> tuple[Character, Animator]:
        appearance, assets = self._appearance, self._assets
        rig = assets.rig_for(self.actor, appearance.body_id or self._fallback)
        # A player's own body does not take on the manner of the one that it replaces.
        style_id = "" if assets.own_body and rig is assets.own_body[0] else appearance.style_id
        style = assets.library.get(style_id, AnimationStyle) if style_id else None
        character, animator = self._stage.add_character(rig), Animator(rig, style)
        animator.write_to(character.skin, character.prop_matrix, socket_for("unarmed"))
        return character, animator

    def _change_body(self) -> None:
        self._hold("")
        before, self._chosen = self.character, self._appearance.chosen
        self.character, self.animator = self._make_body()
        self.character.set_team_colour(before.team_colour)
        before.close()

    def _keep_time(self, cue: Cue) -> None:
        if cue.actor == self.actor.id and cue.tag.startswith(tags.FOOTSTEP_CUE):
            self.animator.keep_time()

    def _hold(self, prop_id: str, shown_id: str = "") -> None:
        if (prop_id, shown_id) != self._prop_ids:
            self._prop_ids = prop_id, shown_id
            self._prop = self._assets.prop(prop_id) if prop_id else None
            self._shown_prop = self._assets.prop(shown_id) if shown_id else self._prop
            character = self.character
            character.hold(self._shown_prop)
            if self._shown_prop is not None:
                socket = socket_for(self._shown_prop.hold)
                self.animator.write_to(character.skin, character.prop_matrix, socket)

    def _animate(self, dt: float, now: float, pitch: float | None, showing: _Showing) -> None:
        actor, prop = self.actor, self._prop
        movement, hero = actor.find(Movement), actor.find(Hero)
        extension, source = actor.find(PawnExtension), actor.find(PoseSource)
        system = None if extension is None else extension.abilities
        if pitch is not None:
            self._pitch = pitch
        elif hero is not None:
            self._pitch += (hero.pitch - self._pitch) * min(1.0, _PITCH_EASING * dt)
        self.animator.update(
            dt,
            AnimationInput(
                velocity=self._to_body(movement.velocity) if movement else (0.0, 0.0, 0.0),
                yaw=self._yaw,
                aim_pitch=self._pitch,
                grounded=movement is None or movement.grounded,
                crouched=movement is not None and movement.crouched,
                aiming=system is not None and tags.AIMING in system.tags,
                hold="unarmed" if prop is None else prop.hold,
                montages=showing,
                left_hand=None if prop is None else prop.sockets.get("left_hand"),
                magazine=None if prop is None else prop.sockets.get("magazine"),
                overlay=source.pose_at(now, self.animator.rig) if source else None,
            ),
        )

    def _go_limp(self, dt: float, health: Health) -> None:
        self._limp_for += dt
        if self._ragdoll is None:
            self._hold("")
            angle, movement = radians(self._yaw), self.actor.find(Movement)
            world = np.identity(4)
            world[:2, :2] = ((cos(angle), sin(angle)), (-sin(angle), cos(angle)))
            world[3, :3] = self.position
            self._ragdoll = self._handles.add(
                self._ragdolls().add(
                    self.animator.ragdoll_bones(world),
                    velocity=movement.velocity if movement else (0.0, 0.0, 0.0),
                    impulse=Vec3(*health.blow) * _BLOW,
                )
            )
        if not self._at_rest:
            self._at_rest, bones = self._ragdoll.resting, self._ragdoll.transforms()
            self.animator.pose_from_ragdoll(bones)
            x, y, z = bones[0, 3, :3].tolist()
            self._fallen = Vec3(x, y, z - 0.2)

    def _to_body(self, vector: Triple) -> Triple:
        angle, (x, y, z) = radians(self._yaw), vector
        c, s = cos(angle), sin(angle)
        return (x * c + y * s, y * c - x * s, z)

    def _cue(self, tag: str) -> None:
        self.actor.scene.cues.send(Cue(tag, actor=self.actor.id))


def _montage_prop(showing: _Showing) -> str:
    for montage, time in reversed(showing):
        if montage.prop and (montage.prop_until is None or time < montage.prop_until):
            return montage.prop.id
    return ""
