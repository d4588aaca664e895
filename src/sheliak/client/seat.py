"""One player at the window: their replica, their view of it, and their HUD's model."""

import re
from collections.abc import Mapping
from contextlib import suppress
from math import radians, tan
from typing import Any

import msgspec

from sheliak.core import Command, Cue, Request
from sheliak.gameplay.aim_assist import AimAssist
from sheliak.gameplay.camera import CameraMode, ThirdPerson
from sheliak.gameplay.presentation import CueHandler
from sheliak.match import HudModel, Replica

from .audio import Audio
from .key_hints import Hands, key_hints
from .settings.options import USUAL_FIELD_OF_VIEW, Settings
from .ui import Screen
from .world_view import WorldView

_HALF_VIEW = 0.8
"""Half a window is narrow, and would otherwise show far too much above and below."""


class Seat:
    """The session gives it `hud`, `world` and `screen` once the match has loaded."""

    def __init__(self, replica: Replica, number: int, settings: Settings) -> None:
        self.replica = replica
        self.number = number
        self.hud: HudModel
        self.world: WorldView
        """Its own, or player one's if they share a view."""
        self.screen: Screen
        self.values: Mapping[str, Any] = {}
        """The HUD's paths that the window, not the replica, knows."""
        self.halved = False
        self._requests: list[Request] = []
        self._settings = settings
        self._assist = AimAssist(
            replica.input, lambda actor: replica.pose(actor, self.hud.blend)[0]
        )
        self._hands: Hands = "keyboard"
        self._hands_age = 0.0
        self._hints: list[dict[str, str]] = []
        self._keys: dict[str, str] = {}
        self._asked_keys: dict[str, str | None] = {}
        """By path."""
        self._hinted: object = None

    @property
    def hands(self) -> Hands:
        return self._hands

    @hands.setter
    def hands(self, hands: Hands) -> None:
        if hands != self._hands:
            self._hands, self._hands_age = hands, 0.0

    def get(self, path: str) -> Any:
        if path in self.values:
            return self.values[path]
        if path.startswith("keys."):
            self._key_hints()
            keys = self._asked_keys[path] = self._keys.get(path[5:].lower())
            return keys
        match path:
            case "markers":
                return self.world.markers()
            case "waypoints":
                return self.world.waypoints()
            case "view.anchors":
                return self.world.anchors()
            case "view.halved":
                return self.halved
            case "view.field_of_view":
                return None if self.world.view is None else self.world.view.field_of_view
            case "controls":
                return self._key_hints()
            case "seat.number":
                return self.number
            case "seat.hands":
                return self._hands
            case "seat.choosing":
                return self.screen.wants_pointer
            case "seat.age":
                return self._hands_age
        return self.hud.get(path)

    def prefetch(self, values: dict[str, Any]) -> None:
        self.hud.prefetch(values)
        if self._hinted == (self._hands, self.replica.input.rewirings):
            values.update(self._asked_keys)

    def use_keys(self) -> None:
        """Take the settings' keys, again after they change."""
        self.replica.input.remap(self._settings.keymap.apply)
        self._hinted = None

    def steer(self, dt: float, time: float) -> None:
        """Turn the view by the sticks, with the settings, the zoom and aim assist."""
        source, settings, view = self.replica.input, self._settings, self.world.view
        mouse, stick = settings["mouse_sensitivity"], settings["stick_sensitivity"]
        source.mouse_scale = (mouse, -mouse if settings["invert_mouse"] else mouse)
        source.stick_scale = (stick, -stick if settings["invert_stick"] else stick)
        if view is not None and (camera := self._camera()) is not None:
            usual = min(camera.field_of_view * self.world.field_of_view_scale, 179.0)
            zoom = tan(radians(view.field_of_view / 2)) / tan(radians(usual / 2))
            source.look_scale = min(zoom, 1.0)
        helped = settings["aim_assist"] and view is not None
        self._assist.update(dt, self.replica.pawn, view.position if helped and view else None)
        source.update(time)
        self._hands_age += 0.0 if self.screen.wants_pointer else dt

    def draw(self, dt: float) -> None:
        widened = (
            1.0 if self._camera() is None else self._settings["field_of_view"] / USUAL_FIELD_OF_VIEW
        )
        self.world.field_of_view_scale = widened * (_HALF_VIEW if self.halved else 1.0)
        self.world.update(dt, self.hud.blend)

    def request(self, text: str) -> None:
        """A `Request` as JSON; or its name, and then any values as text: `pick who=ada`."""
        if text.startswith("{"):
            with suppress(msgspec.DecodeError):
                self._requests.append(msgspec.json.decode(text, type=Request))
            return
        name, *pairs = re.split(r"\s+(?=\w+=)", text)
        values: dict[str, Any] = dict(pair.split("=", 1) for pair in pairs)
        self._requests.append(Request(name, values))

    def command(self) -> Command:
        replica, view, requests = self.replica, self.world.view, tuple(self._requests)
        self._requests.clear()
        return replica.input.command(
            None if view is None else view.position,
            0 if replica.frame is None else replica.frame.tick,
            requests=requests,
        )

    def sound_own_cue(self, audio: Audio, handler: CueHandler, cue: Cue) -> None:
        """For a seat with no view of its own: what the shared view leaves out."""
        if handler.only_mine and handler.sound is not None and self.replica.owns(cue.actor):
            audio.play(self.replica.game.library.get(handler.sound))

    def _camera(self) -> CameraMode | None:
        """The pawn's, if the player turns it. Other cameras frame their own picture."""
        data = self.replica.game.experience.pawn_data
        camera = None if data is None else data.camera or ThirdPerson()
        return camera if isinstance(camera, ThirdPerson) or type(camera) is CameraMode else None

    def _key_hints(self) -> list[dict[str, str]]:
        source = self.replica.input
        if (state := (self._hands, source.rewirings)) != self._hinted:
            data = self.replica.game.experience.pawn_data
            configs = (*source.bindings, data.input_config if data else None)
            bound = {action.lower() for config in configs if config for action in config.actions}
            hints = key_hints(source.contexts, self._settings.keymap, self._hands)
            self._hinted, self._hints = state, [row for row in hints if row["action"] in bound]
            self._keys = {row["action"]: row["keys"] for row in self._hints}
            self._asked_keys.clear()
        return self._hints
