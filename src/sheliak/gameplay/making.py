"""Making actors, pawns and projectiles. `Game` inherits all of this."""

from collections.abc import Mapping
from functools import partial

from sheliak.content import ComponentSet, Template
from sheliak.core import Actor, Component, SheliakError, Triple, Vec3, angles_of

from .ability_host import Abilities
from .controllers import Controller
from .match_state import MatchState
from .pawn_data import ActorTemplate, PawnTemplate
from .players import Player
from .population import Population
from .spawn_settings import Settings, with_settings, write_changes
from .starts import Starts
from .template_names import TemplateNames
from .verbs import Verbs

STANDARD_COMPONENTS: Mapping[str, tuple[type[Component], ...]] = {
    "game_state": (MatchState, Abilities),
    "player_state": (Player, Abilities),
    "controller": (Controller,),
}
"""What every actor of a kind has, before its template's components."""


class Making(Verbs):
    templates: TemplateNames
    _population: Population
    _starts: Starts

    def spawn(
        self,
        template: Template | str | None,
        position: Triple = (0.0, 0.0, 0.0),
        yaw: float = 0.0,
        *,
        kind: str = "actor",
        team: int | None = None,
        owner: int | None = None,
        actor_id: int | None = None,
        components: Settings | ComponentSet | None = None,
    ) -> Actor:
        """Make an actor from a template or its id. A pawn's id makes a pawn, as `spawn_pawn` does.

        `components` changes its settings, for viewers too: `{Model: {"scale": 2}}`.
        """
        if isinstance(template, str):
            template = self.library.get(self._template_id(template), Template)
            if isinstance(template, PawnTemplate):
                return self.spawn_pawn(template, position, yaw, team=team, components=components)
        changes = ""
        if components is None:
            components = ComponentSet() if template is None else template.components
        elif not isinstance(components, ComponentSet):
            components = with_settings(self.library, template, components)
            changes = write_changes(template, components)
        own = components.create()
        names = [component.name for component in own]
        standard = [made() for made in STANDARD_COMPONENTS.get(kind, ()) if made.name not in names]
        with self._starts:
            actor = self.scene.spawn(
                *standard,
                *own,
                kind=kind,
                templates=() if template is None else self.templates.lineage(template),
                position=position,
                yaw=yaw,
                owner=owner,
                team=team,
                actor_id=actor_id,
            )
            if changes:
                actor.recipe += f"|{changes}"
            if kind == "controller":
                actor.get(Controller).parts = tuple(c for c in own if not isinstance(c, Controller))
        return actor

    def spawn_pawn(
        self,
        template: PawnTemplate | str,
        position: Triple = (0.0, 0.0, 0.0),
        yaw: float = 0.0,
        *,
        team: int | None = None,
        components: Settings | ComponentSet | None = None,
        restore: bool = False,
    ) -> Actor:
        """Make a pawn that no player has, with the controller that its template names.

        A new round takes a pawn with such a controller away, and with `restore` makes it afresh.
        """
        template = self.asset(template, PawnTemplate)
        if restore and template.controller is None:
            raise SheliakError(f"{template.id} names no controller, so no round removes it")
        make = partial(self._population.add_pawn, template, position, yaw, team, components)
        pawn = make()
        if restore:
            self._population.restorers.append(make)
        return pawn

    def launch(
        self,
        template: ActorTemplate | str,
        origin: Triple,
        velocity: Triple,
        *,
        by: Actor | None = None,
        components: Settings | None = None,
    ) -> Actor:
        """Spawn an actor that has a `Projectile`. The pawn `by` gives it a team, and the credit."""
        # These import this module.
        from .combat.attacks import Credit
        from .combat.projectile import Projectile

        template = self.asset(template, ActorTemplate)
        if Projectile not in template.components:
            raise SheliakError(f"the template {template.id} has no Projectile component")
        credit = Credit(self._source(by), by)
        team, owner = (None, None) if by is None else (by.team, by.owner)
        yaw = angles_of(velocity)[0]
        actor = self.spawn(template, origin, yaw, team=team, owner=owner, components=components)
        projectile = actor.get(Projectile)
        projectile.velocity, projectile.credit = Vec3(*velocity), credit
        return actor
