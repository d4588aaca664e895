"""The half of a scenario that sets things up. None of it takes any time."""

from contextlib import suppress

from sheliak.abilities import AbilitySystem, Effect
from sheliak.content.features import Feature
from sheliak.content.ids import resolve_id, split_id
from sheliak.core import Actor, Component, SheliakError, Triple, did_you_mean
from sheliak.gameplay import (
    Abilities,
    ActorTemplate,
    Health,
    Hits,
    Inventory,
    Item,
    PawnExtension,
    PawnTemplate,
    Player,
    Skill,
)
from sheliak.match import Match
from sheliak.physics import Movement

from .places import Where, Who, actor_of, point_of

__tracebackhide__ = True

ORIGIN: Triple = (0.0, 0.0, 0.0)


class Stage(Match):
    def add_player(
        self,
        name: str,
        at: Where | None = None,
        *,
        yaw: float | None = None,
        team: int | None = None,
    ) -> Player:
        """Add a player who does only as told. With no `at`, it is at one of the map's starts."""
        return self._placed(self.join(name, team=team), at, yaw)

    def add_bot(
        self,
        name: str = "Bot",
        at: Where | None = None,
        *,
        yaw: float | None = None,
        team: int | None = None,
        skill: str | None = None,
    ) -> Player:
        """Add a player who plays by itself, apart from the ticks in which it has orders."""
        bots = self.experience.bots
        chosen = Skill() if bots is None else bots.skill
        if skill is not None:
            chosen = self.game.library.get(self._id(skill, "skills"), Skill)
        return self._placed(self.game.join(name, team=team, skill=chosen), at, yaw)

    def spawn(
        self, template: str, at: Where = ORIGIN, *, yaw: float = 0.0, team: int | None = None
    ) -> Actor:
        """Make something from `actors/`, or from `pawns/` with the controller that it names."""
        asset = self.game.library.get(self._template_id(template))
        if isinstance(asset, PawnTemplate):
            return self.game.spawn_pawn(asset, point_of(at), yaw, team=team)
        assert isinstance(asset, ActorTemplate)
        return self.game.spawn(asset, point_of(at), yaw, team=team)

    def place(self, who: Who, at: Where, *, yaw: float | None = None) -> None:
        """Put it there, at rest."""
        actor, point = actor_of(who), point_of(at)
        if body := actor.find(Movement):
            body.teleport(point)
        else:
            actor.position = point
        if yaw is not None:
            actor.yaw = yaw
            if (extension := actor.find(PawnExtension)) and extension.controller:
                extension.controller.yaw = yaw

    def set_attributes(self, who: Who, /, **values: float) -> None:
        """Set base values, in the order given: `set_attributes(ada, Health=10)`."""
        system = self._system(who)
        for name, value in values.items():
            system.set_base(name, value)

    def give(self, who: Who, item: str, count: int = 1) -> None:
        found = self.game.library.get(self._id(item, "items"), Item)
        fitted = actor_of(who).get(Inventory).add(found, count)
        if fitted < count:
            raise SheliakError(f"{who} had room for {fitted} of {count} {found.id}")

    def apply(self, who: Who, effect: str, *, by: Who | None = None) -> None:
        found = self.game.library.get(self._id(effect, "effects"), Effect)
        self._system(who).apply(found, None if by is None else self._system(by))

    def hurt(self, who: Who, amount: float, *, by: Who | None = None) -> None:
        """Deal damage as a weapon does: it lands in the next tick, if teams and immunity allow."""
        self.scene.get(Hits).deal(actor_of(who), amount, None if by is None else actor_of(by))

    def kill(self, who: Who) -> None:
        actor_of(who).get(Health).kill()

    def attribute(self, who: Who, name: str) -> float:
        return self._system(who)[name]

    def items(self, who: Who) -> list[str]:
        """The names of the items that it carries, one for each stack: `["rifle", "pistol"]`."""
        stacks = actor_of(who).get(Inventory).items
        return [(stack.definition.id or "").partition("/")[2] for stack in stacks]

    def has_tag(self, who: Who, tag: str) -> bool:
        return self.catalog.tags.resolve(tag) in self._system(who).tags

    def find(self, what: str | type[Component]) -> list[Actor]:
        """The actors that have a component, as `"Flag"`, or come from a template, as `"flag"`."""
        if isinstance(what, str) and what[:1].isupper():
            what = self.game.library.component_class(what)
        actors = [actor for actor in self.scene.actors.values() if not actor.destroyed]
        if isinstance(what, str):
            template = self._template_id(what)
            return [actor for actor in actors if actor.is_a(template)]
        return [actor for actor in actors if actor.find(what) is not None]

    def _placed(self, player: Player, at: Where | None, yaw: float | None) -> Player:
        if at is not None or yaw is not None:
            self.place(player, player if at is None else at, yaw=yaw)
        return player

    def _system(self, who: Who) -> AbilitySystem:
        if isinstance(who, Player):
            return who.abilities
        if (system := self.game.world.system_of(actor_of(who))) is not None:
            return system
        return who.get(Abilities).system

    def _id(self, name: str, asset_type: str) -> str:
        """A bare name means the experience's own feature first, as it does in its files."""
        try:
            return resolve_id(name, asset_type, self.catalog.features, self._visible())
        except LookupError:
            return self.catalog.resolve(name, asset_type)

    def _template_id(self, name: str) -> str:
        found: list[str] = []
        for asset_type in ("actors", "pawns"):
            with suppress(SheliakError):
                if split_id(one := self._id(name, asset_type))[1] in ("actors", "pawns"):
                    found.append(one)
        if len(set(found)) == 2:
            # A pawn and its controller often share a name, and a controller is never spawned alone.
            controller = self.game.library.get(found[1], PawnTemplate).controller
            if controller is not None and controller.id == found[0]:
                return found[1]
        if found:
            return found[0]
        known = (*self.catalog.ids("actors"), *self.catalog.ids("pawns"))
        hint = did_you_mean(name, known if "/" in name else (split_id(k)[2] for k in known))
        raise SheliakError(f"there is no {name!r} in actors/ or pawns/{hint}")

    def _visible(self) -> list[Feature]:
        names = self.catalog.with_dependencies([split_id(self.experience_id)[0]])
        return [self.catalog.features[name] for name in reversed(names)]
