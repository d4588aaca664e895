"""What a game's rules ask of the world and do to it. `Game` inherits all of this."""

from math import dist, isfinite
from typing import Any, TypeVar

from sheliak.abilities import AbilitySet, AbilitySystem, Application, Effect, World
from sheliak.content import Definition, Library
from sheliak.core import Actor, Cue, Handle, Hit, Scene, SheliakError, Tracer, Triple, Vec3
from sheliak.physics import Movement

from . import tags
from .ability_host import Abilities
from .attachments import Attached, move_actor
from .controllers import Controller
from .damage import Hits
from .health import is_alive
from .items.definitions import Item
from .items.inventory import Inventory
from .pawn_extension import PawnExtension
from .players import Player
from .requests import PlayerRequest, Requests

_T = TypeVar("_T")
_D = TypeVar("_D", bound=Definition)

Who = Actor | Player
"""A pawn, or a player standing for its pawn."""
Where = Actor | Player | Triple

_HEALING = Effect.model_validate(
    {"id": "healing", "modifiers": ({"attribute": "Healing", "add": {"caller": "Healing"}},)}
)


class Verbs:
    scene: Scene
    library: Library
    world: World
    players: dict[int, Player]
    requests: Requests

    # Finding

    def asset(self, which: _D | str, kind: type[_D]) -> _D:
        """The asset with this id, loaded now if need be. An asset stands for itself."""
        if isinstance(which, str):
            return self.library.get(which, kind)
        if not isinstance(which, kind):
            raise SheliakError(f"expected an id or a {kind.__name__}, not {which!r:.80}")
        return which

    def actor(self, actor_id: int | None) -> Actor | None:
        """The actor that a message or a replicated field names, if it is still there."""
        return self.scene.actors.get(actor_id or 0)

    def actors(
        self,
        template: str | None = None,
        *,
        team: int | None = None,
        near: Triple | None = None,
        within: float | None = None,
    ) -> list[Actor]:
        """The pawns and things in the level: oldest first, or with `near`, nearest first.

        `template` is an id, and includes the templates that extend it.
        """
        found = [
            actor
            for actor in self.scene.actors.values()
            if actor.kind in ("pawn", "actor")
            and not actor.destroyed
            and (team is None or actor.team == team)
        ]
        if template is not None:
            wanted = self._template_id(template)
            found = [actor for actor in found if actor.is_a(wanted)]
        if near is None:
            if within is not None:
                raise SheliakError("`within` needs a place to be `near`")
            return found
        if within is not None:
            found = [actor for actor in found if dist(actor.position, near) <= within]
        return sorted(found, key=lambda actor: dist(actor.position, near))

    def find(self, kind: type[_T]) -> list[_T]:
        """Every component of a class, on any actor, oldest first."""
        present = (actor for actor in self.scene.actors.values() if not actor.destroyed)
        return [found for actor in present if (found := actor.find(kind)) is not None]

    def living(self, team: int | None = None) -> list[Actor]:
        """The pawns that are alive, oldest first."""
        pawns = (a for a in self.scene.actors.values() if a.kind == "pawn" and not a.destroyed)
        return [pawn for pawn in pawns if is_alive(pawn) and (team is None or pawn.team == team)]

    def player_of(self, actor: Actor | None) -> Player | None:
        """The player whose pawn, projectile or state this is."""
        return None if actor is None else self.players.get(actor.owner or 0)

    def trace(
        self, start: Triple, end: Triple, *, ignore: Actor | None = None, pawns: bool = True
    ) -> Hit | None:
        """The first wall or pawn between two points."""
        line = Vec3(*end) - Vec3(*start)
        tracer = self.scene.get(Tracer)
        return tracer.trace(start, line.unit(), line.length, ignore=ignore, pawns=pawns)

    def overlap(self, centre: Triple, radius: float) -> list[Actor]:
        """The living pawns that a sphere touches, oldest first. Walls do not hide them."""
        from sheliak.physics import Physics

        return self.scene.get(Physics).overlap_sphere(centre, radius)

    # Health, effects and items

    def abilities_of(self, who: Who) -> AbilitySystem:
        """The ability system of a player or a pawn: its attributes, tags and effects."""
        player = who if isinstance(who, Player) else None
        if isinstance(who, Actor):
            extension = who.find(PawnExtension)
            if extension is not None and extension.abilities is not None:
                return extension.abilities
            if own := who.find(Abilities):
                return own.system
            player = self.player_of(who)
        if player is None:
            raise SheliakError(f"{who} has no abilities: give it an Abilities component")
        return player.abilities

    def damage(self, who: Who, amount: float, *, by: Who | None = None) -> None:
        """Hurt a pawn, as teams and immunity allow. It lands with the tick's other hits."""
        if (pawn := _pawn_of(who)) is not None:
            self.scene.get(Hits).deal(pawn, amount, self._source(by))

    def heal(self, who: Who, amount: float, *, by: Who | None = None) -> None:
        """Heal a living pawn at once, up to its `MaxHealth`."""
        if not isfinite(amount):
            raise SheliakError(f"healing must be a finite number, not {amount}")
        if is_alive(_pawn_of(who)):
            self.apply(_HEALING, who, by=by, Healing=amount)

    def apply(
        self,
        effect: Effect | str,
        who: Who,
        *,
        by: Who | None = None,
        level: float = 1,
        **values: float,
    ) -> Application:
        """Apply an effect at once. `values` are its caller values."""
        system = self.abilities_of(who)
        return system.apply(self.asset(effect, Effect), self._source(by), level, values)

    def grant(self, who: Who, ability_set: AbilitySet | str) -> Handle:
        """Grant a set until the handle closes. A player's outlasts its pawns."""
        return self.abilities_of(who).grant_set(self.asset(ability_set, AbilitySet))

    def give(self, who: Who, item: Item | str, count: int = 1) -> int:
        """Put items in a living pawn's inventory, and say how many fitted."""
        definition, pawn = self.asset(item, Item), _pawn_of(who)
        if pawn is None or not is_alive(pawn):
            return 0
        return pawn.get(Inventory).add(definition, count)

    # Moving things

    def move(self, who: Who, position: Triple) -> None:
        """Put a pawn or any actor somewhere else. An attached one is let go first."""
        if not isfinite(sum(position)):
            raise SheliakError(f"a position must be finite, not {position}")
        if (actor := _pawn_of(who)) is None:
            return
        if attached := actor.find(Attached):
            actor.remove(attached)
        if movement := actor.find(Movement):
            movement.teleport(position)
        else:
            move_actor(actor, position)

    def attach(self, actor: Actor, carrier: Actor, offset: Triple = (0.0, -0.3, 1.0)) -> None:
        """Have an actor ride on another: so far to its right, forward and up."""
        if actor.find(Movement):
            raise SheliakError(f"{actor} moves by itself, so it cannot be attached")
        link: Actor | None = carrier
        while link is not None:
            if link is actor:
                raise SheliakError(f"{actor} cannot ride on itself, or on what rides on it")
            link = self.carrier_of(link)
        if carrier.destroyed or not is_alive(carrier):
            return
        attached = actor.find(Attached) or actor.add(Attached())
        attached.carrier_id, attached.offset = carrier.id, Vec3(*offset)
        attached.tick(0.0)
        self.send("Actor.Attached", actor=actor.id, carrier=carrier.id)

    def detach(self, actor: Actor) -> None:
        """Drop it at its carrier's feet. Harmless if nothing carries it."""
        if attached := actor.find(Attached):
            attached.drop()

    def carrier_of(self, actor: Actor) -> Actor | None:
        attached = actor.find(Attached)
        return None if attached is None else attached.carrier

    # Players and bots

    def set_goal(self, who: Who, goal: Actor | Triple | None) -> None:
        """Send a bot or an AI pawn to a place, or after an actor, until its goal is None."""
        controller: Controller | None
        if isinstance(who, Player):
            controller = who.controller
        else:
            extension = who.find(PawnExtension)
            controller = None if extension is None else extension.controller
        if controller is not None:
            controller.goal = goal

    def ask(self, player: Player, request: PlayerRequest) -> bool:
        """Make a request for a player, checked like any other. True if it was accepted."""
        return self.requests.receive(player, request.as_request())

    # Telling and showing

    def send(self, channel: str, /, **fields: Any) -> None:
        """Send a message now. Viewers get it too, so give ids and plain data, not actors."""
        self.scene.messages.send(channel, **fields)

    def cue(self, tag: str, at: Where | None = None, *, magnitude: float = 0.0) -> None:
        """Show whatever the experience's cue handlers give for a tag."""
        self.scene.cues.send(Cue(tag, magnitude=magnitude, **_placed(at)))

    def play_sound(self, sound: str, at: Where | None = None, *, to: Player | None = None) -> None:
        """Play a sound at a place, or with none everywhere; or only `to` one player."""
        sound = self.library.catalog.resolve(sound, "sounds")
        if to is None:
            self.scene.cues.send(Cue(tags.ASSET_CUE, sound=sound, **_placed(at)))
        else:
            self.scene.cues.send(Cue(tags.OWN_ASSET_CUE, actor=to.id, sound=sound))

    def play_visual(self, visual: str, at: Where) -> None:
        visual = self.library.catalog.resolve(visual, "visuals")
        self.scene.cues.send(Cue(tags.ASSET_CUE, visual=visual, **_placed(at)))

    def _source(self, by: Who | None) -> AbilitySystem | None:
        return None if by is None else self.abilities_of(by)

    def _template_id(self, text: str) -> str:
        try:
            return self.library.catalog.resolve(text, "actors")
        except SheliakError as error:
            try:
                return self.library.catalog.resolve(text, "pawns")
            except SheliakError:
                raise error from None


def _pawn_of(who: Who) -> Actor | None:
    return who.pawn if isinstance(who, Player) else who


def _placed(at: Where | None) -> dict[str, Any]:
    if isinstance(at, Player):
        at = at.pawn or at.actor
    if isinstance(at, Actor):
        # An actor that is destroyed in this tick is in no frame.
        return {"actor": at.id, "position": None if at.kind != "actor" else at.position}
    return {"position": None if at is None else Vec3(*at)}
