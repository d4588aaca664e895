"""Frames: what one viewer may know of a tick, as plain data."""

import logging
from collections.abc import Sequence
from typing import Any

import msgspec

from sheliak.core import Actor, Cue, HandleGroup, Message, Scene, SheliakError, Triple
from sheliak.core.tags import lineage
from sheliak.gameplay.game import Game
from sheliak.gameplay.players import Player

log = logging.getLogger("sheliak.messages")

# A replica runs its own init states; what bots think is nobody's business.
_WITHHELD = ("init", "ai", "pawn.shown", "request")
_OWNER_ONLY = ("item", "inventory", "ability")
EVERYONE = -1
_SCALARS = frozenset((int, float, str, bool, type(None)))


class ActorState(msgspec.Struct, frozen=True, array_like=True):
    id: int
    kind: str
    template: str
    owner: int | None
    team: int | None
    position: Triple
    yaw: float
    components: dict[str, dict[str, Any]]
    """The replicated fields, by component."""


class Event(msgspec.Struct, frozen=True, array_like=True):
    name: str
    fields: dict[str, Any]


class Frame(msgspec.Struct, frozen=True, omit_defaults=True):
    tick: int
    viewer: int | None
    """The id of the player whom it is for; None for an onlooker."""
    actors: tuple[ActorState, ...]
    cues: tuple[Cue, ...] = ()
    events: tuple[Event, ...] = ()
    acknowledged: int = 0
    """The sequence number of the viewer's last command that has run."""
    accepted: tuple[tuple[int, str], ...] = ()
    """The viewer's activations since the last frame, as prediction key and ability."""


def _plain(value: object) -> object:
    # Vec3 and NumPy's numbers are the usual strangers in a replicated field.
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a frame holds plain data, not a value of type {type(value).__name__}")


UNENCODABLE = (TypeError, ValueError, OverflowError, RecursionError)
encode = msgspec.msgpack.Encoder(enc_hook=_plain).encode
decode_frame = msgspec.msgpack.Decoder(Frame).decode


def state_of(actor: Actor, *, owner: bool) -> ActorState:
    """An actor as its owner sees it, or as others do. It shares values with the live actor."""
    components = {}
    for name, component, fields in actor._replicated_for(owner):
        values = {}
        for field in fields:
            values[field] = getattr(component, field)
        components[name] = values
    return ActorState(
        actor.id,
        actor.kind,
        actor.recipe,
        actor.owner,
        actor.team,
        actor.position,
        actor.yaw,
        components,
    )


def merged(frames: Sequence[Frame]) -> Frame:
    """The last of them, with all that happened in the others."""
    return msgspec.structs.replace(
        frames[-1],
        cues=tuple(cue for frame in frames for cue in frame.cues),
        events=tuple(event for frame in frames for event in frame.events),
        accepted=tuple(verdict for frame in frames for verdict in frame.accepted),
    )


def _with_sets_sorted(state: ActorState) -> ActorState:
    return msgspec.structs.replace(state, components=_sets_sorted(state.components))


def _sets_sorted(value: Any) -> Any:
    """A set's own order depends on the hash seed, at any depth."""
    if isinstance(value, dict):
        return {key: v if type(v) in _SCALARS else _sets_sorted(v) for key, v in value.items()}
    if isinstance(value, list | tuple):
        return [v if type(v) in _SCALARS else _sets_sorted(v) for v in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_sets_sorted, value), key=repr)
    return value


def encode_actor(actor: Actor) -> bytes:
    """An actor as its owner sees it, serialised. A field that cannot be is named."""
    state = state_of(actor, owner=True)
    try:
        return encode(_with_sets_sorted(state))
    except UNENCODABLE:
        for component, values in state.components.items():
            for field, value in values.items():
                try:
                    encode(value)
                except UNENCODABLE as error:
                    cause = f"{component}.{field} of {actor} cannot be replicated: {error}"
                    raise SheliakError(cause) from None
        raise


class Audiences:
    """Decides who hears of each message."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._unsent: set[str] = set()

    def of(self, message: Message) -> int | None:
        """`EVERYONE`, the id of the one player who does, or None for nobody."""
        channels = lineage(message.event)
        if any(channel in channels for channel in _WITHHELD):
            return None
        audience = EVERYONE
        if channels[-1] in _OWNER_ONLY:
            actor = self._scene.actors.get(message.fields.get("actor", 0))
            if actor is None or actor.owner is None:
                return None
            audience = actor.owner
        try:
            encode(message.fields)
        except UNENCODABLE as error:
            if message.event not in self._unsent:
                self._unsent.add(message.event)
                log.warning("viewers do not get the message %s: %s", message.event, error)
            return None
        return audience


class Viewer:
    """Gathers cues and events for one viewer until it takes a frame. Close it to stop."""

    def __init__(self, game: Game, player: Player | None) -> None:
        self._game = game
        self._player = player
        self._id = None if player is None else player.id
        self._cues = list(game.scene.cues.lasting)
        self._events: list[Event] = []
        self._audiences = Audiences(game.scene)
        self._handles = HandleGroup()
        self._handles.add(game.scene.cues.tap.connect(self._cues.append))
        self._handles.add(game.scene.messages.tap.connect(self._note))

    def frame(self) -> Frame:
        """The match as it stands, with all that happened since the last frame."""
        return decode_frame(self.encoded_frame())

    def encoded_frame(self) -> bytes:
        """The same, serialised."""
        scene, player, me = self._game.scene, self._player, self._id
        actors = tuple(
            state_of(actor, owner=mine)
            for actor in scene.actors.values()
            if (mine := me is not None and actor.owner == me) or actor.kind != "controller"
        )
        acknowledged, accepted = 0, []
        if player is not None and player.attached and player.controller is not None:
            acknowledged, accepted = player.controller.sequence, player.abilities.take_accepted()
        cues, events = tuple(self._cues), tuple(self._events)
        self._cues.clear()
        self._events.clear()
        try:
            return encode(
                Frame(scene.clock.tick, me, actors, cues, events, acknowledged, tuple(accepted))
            )
        except UNENCODABLE:
            for actor in scene.actors.values():
                encode_actor(actor)
            raise

    def close(self) -> None:
        self._handles.close()

    def _note(self, message: Message) -> None:
        audience = self._audiences.of(message)
        if audience is not None and audience in (EVERYONE, self._id):
            self._events.append(Event(message.event, message.fields))
