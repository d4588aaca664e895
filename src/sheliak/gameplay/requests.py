"""Typed requests: what a player may ask of the match, beyond moving and pressing keys."""

import logging
from collections.abc import Callable, Collection
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from sheliak.content.definition import subclasses
from sheliak.core import Handle, Request, Scene, SheliakError, did_you_mean

from .players import Player

log = logging.getLogger("sheliak.requests")

MAX_TEXT = 200


class PlayerRequest(BaseModel):
    """Subclass it with typed fields: text, numbers, flags and literals."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        str_max_length=MAX_TEXT,
        defer_build=True,
    )

    request_name: ClassVar[str] = ""
    """What buttons and commands call it, in any letter case. By default, the class's name."""
    per_second: ClassVar[float] = 10.0
    """How many each player may send. A second's worth may come at once."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.request_name = vars(cls).get("request_name") or cls.__name__

    def as_request(self) -> Request:
        """The form that a `Command` carries."""
        values = self.model_dump(mode="json", exclude_none=True)
        for name, value in values.items():
            if isinstance(value, list | dict):
                raise SheliakError(f"{self.request_name}.{name} must be a text, number or flag")
        return Request(self.request_name, values)


class Refused(SheliakError):
    """Raise it in a request's handler. The player's HUD gets its text as `player.refusal`."""


_R = TypeVar("_R", bound=PlayerRequest)
_Handler = tuple[type[PlayerRequest], Callable[[Any, Player], object], int | None]


class Requests:
    """Checks each request, and hands it to whatever takes its kind."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._handlers: dict[str, list[_Handler]] = {}
        scene.provide(Requests, self)

    def handle(
        self, kind: type[_R], call: Callable[[_R, Player], object], *, owner: int | None = None
    ) -> Handle:
        """Take a kind of request: from everyone, or from the player whose id is `owner`."""
        handlers = self._handlers.setdefault(kind.request_name.lower(), [])
        if handlers and handlers[0][0] is not kind:
            raise SheliakError(f"two kinds of request are named {kind.request_name!r}")
        entry: _Handler = (kind, call, owner)
        handlers.append(entry)
        return Handle(lambda: handlers.remove(entry))

    def receive(self, player: Player, request: Request) -> bool:
        """Whether a handler accepted it. One that none takes becomes the message `Request`."""
        handlers = self._handlers.get(request.name.lower(), ())
        mine = [entry for entry in handlers if entry[2] in (None, player.id)]
        if not mine:
            log.debug("no script takes %r from %s", request.name[:MAX_TEXT], player)
            self._scene.messages.send(
                "Request", player=player.id, name=request.name, values=request.values
            )
            return False
        kind = mine[0][0]
        try:
            self._spend(player, kind)
            typed = _validated(kind, request)
            for _, call, _ in mine:
                call(typed, player)
        except Refused as refusal:
            self._refuse(player, kind, str(refusal)[:MAX_TEXT])
        except Exception:
            log.exception("the handler of the request %s failed", kind.request_name)
            self._refuse(player, kind, "That did not work")
        else:
            player.refusal = ("", 0)
            return True
        return False

    def _spend(self, player: Player, kind: type[PlayerRequest]) -> None:
        now, most = self._scene.clock.now, max(kind.per_second, 1.0)
        left, then = player._allowances.get(kind, (most, now))
        left = min(most, left + (now - then) * kind.per_second)
        if left < 1.0 - 1e-6:
            raise Refused("Too many requests")
        player._allowances[kind] = (left - 1.0, now)

    def _refuse(self, player: Player, kind: type[PlayerRequest], reason: str) -> None:
        name = kind.request_name
        log.info("refused %s from %s: %s", name, player, reason)
        player.refusal = (reason, self._scene.clock.tick)
        self._scene.messages.send("Request.Refused", player=player.id, name=name, reason=reason)


def check_request(name: str, given: Collection[str]) -> None:
    """Raise `ValueError` unless some imported request has this name and takes these fields."""
    known = [kind for kind in subclasses(PlayerRequest) if kind.request_name]
    causes = []
    for kind in (kind for kind in known if kind.request_name.lower() == name.lower()):
        fields = kind.model_fields
        missing = [key for key, field in fields.items() if field.is_required() and key not in given]
        if extra := [key for key in given if key not in fields]:
            causes.append(f"{name} has no field {extra[0]!r}{did_you_mean(extra[0], fields)}")
        elif missing:
            causes.append(f"`values` needs {name}'s field {missing[0]!r}")
        else:
            return
    hint = did_you_mean(name, (kind.request_name for kind in known))
    raise ValueError(causes[0] if causes else f"no PlayerRequest is named {name!r}{hint}")


def _validated(kind: type[PlayerRequest], request: Request) -> PlayerRequest:
    try:
        return kind.model_validate(request.values)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(part)[:40] for part in first["loc"]) or kind.request_name
        raise Refused(f"{field}: {first['msg']}") from None
