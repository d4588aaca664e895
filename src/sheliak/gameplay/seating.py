"""Fills a match's slots, and changes who controls one."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sheliak.ai import Brain
from sheliak.ai.navigation import Navigator
from sheliak.core import Command, SheliakError

from .bots.pilot import Pilot
from .bots.skills import Skill
from .controllers import IDLE, Controller
from .pawn_data import ActorTemplate
from .players import Player
from .roster import BOT, HUMAN, Control, Slot

if TYPE_CHECKING:
    from .game import Game

log = logging.getLogger("sheliak.actors")


class Seating:
    def __init__(self, game: "Game") -> None:
        self._game = game
        self.use_roster = True
        """False where the match was given a roster of its own."""
        self._named = 0

    def free_slots(self) -> list[Slot]:
        """Those of the experience's roster that no player has, the humans' first."""
        taken = [player.slot for player in self._game.players.values()]
        slots = self._game.experience.slots if self.use_roster else ()
        free = [slot for slot in slots if not any(slot is held for held in taken)]
        return sorted(free, key=lambda slot: slot.controller != HUMAN)

    def seat_human(self, name: str, team: int | None = None) -> Player:
        fitting = (s for s in self.free_slots() if team is None or s.team in (None, team))
        slot = next(fitting, Slot())
        team = slot.team if team is None else team
        return self.seat(replace(slot, name=name, team=team, controller=HUMAN), slot)

    def seat(self, slot: Slot, standing_for: Slot | None = None) -> Player:
        if not isinstance(slot, Slot):
            raise SheliakError(f"a roster holds Slot objects, not {slot!r:.80}")
        player = self._game.join(
            slot.name or ("Player" if slot.controller == HUMAN else self._bot_name()),
            team=slot.team,
            skill=slot.skill,
            controller=slot.controller,
            pawn_data=slot.pawn_data,
        )
        player.slot = standing_for or slot
        return player

    def add_bots(self, count: int | None, skills: Sequence[Skill]) -> None:
        """Bots take the roster's free slots, then plain ones. `skills` has one for each team."""
        game, free = self._game, self.free_slots()
        experience, bots = game.experience, game.experience.bots
        if bots is None:
            free = [slot for slot in free if slot.controller not in (HUMAN, BOT)]
            if (count or 0) > len(free):
                raise SheliakError(f"{experience.id} has no [bots] table, so it takes no bots")
        if count is None:
            count = max(len(free), 0 if bots is None else bots.wanted(len(game.players)))
        for slot in [*free, *(Slot() for _ in range(count))][:count]:
            team = slot.team or game.next_team()
            skill = skills[(team - 1) % len(skills)] if skills else slot.skill
            control = BOT if slot.controller == HUMAN else slot.controller
            self.seat(replace(slot, team=team, skill=skill, controller=control), slot)

    def template_for(self, control: Control) -> ActorTemplate | None:
        experience = self._game.experience
        if control == HUMAN or callable(control):
            return None
        if control != BOT:
            return self._game.asset(control, ActorTemplate)
        if experience.bots is None:
            raise SheliakError(f"{experience.id} has no [bots] table, so no bot can play it")
        return experience.bots.controller

    def skill_for(self, control: Control, skill: Skill | str | None) -> Skill | None:
        chosen = None if skill is None else self._game.asset(skill, Skill)
        bots = self._game.experience.bots
        return None if control == HUMAN else chosen or (bots.skill if bots else Skill())

    def connect(self, player: Player, controller: Controller, control: Control) -> None:
        if player.skill is not None and (pilot := controller.actor.find(Pilot)):
            pilot.skill = player.skill
        if callable(control):
            controller.pilot = _asking(control, player, controller)

    def hand_over(self, player: Player, control: Control, skill: Skill | str | None) -> None:
        game, controller = self._game, player.controller
        if game.players.get(player.id) is not player or controller is None:
            raise SheliakError(f"{player!r} is not a player in this match")
        slot = player.slot or Slot()
        if control == BOT and slot.controller != HUMAN:
            control = slot.controller
        template = self.template_for(control)
        player.skill = self.skill_for(control, skill or player.skill or slot.skill)
        player.bot = control != HUMAN
        self._let_go(controller)
        actor = controller.actor
        actor.templates = () if template is None else game.templates.lineage(template)
        actor.recipe = actor.template
        made = [] if template is None else template.components.create()
        controller.parts = tuple(part for part in made if part.name not in actor.components)
        with game._starts:
            actor.add_all(controller.parts)
            self.connect(player, controller, control)

    def _let_go(self, controller: Controller) -> None:
        if brain := controller.actor.find(Brain):
            brain.stop()
        for part in reversed(controller.parts):
            controller.actor.remove(part)
        if controller.pawn is not None and (navigator := controller.pawn.find(Navigator)):
            navigator.stop()
        # A new client numbers its commands from the start.
        controller.pilot, controller.sequence = None, 0

    def _bot_name(self) -> str:
        bots = self._game.experience.bots
        names = ("Bot",) if bots is None else bots.names
        lap, index = divmod(self._named, len(names))
        self._named += 1
        return f"{names[index]} {lap + 1}" if lap else names[index]


def _asking(
    decide: Callable[[Player], Command], player: Player, controller: Controller
) -> Callable[[float], Command]:
    def command(_dt: float) -> Command:
        try:
            if not isinstance(given := decide(player), Command):
                raise SheliakError(f"a controller must return a Command, not {given!r:.80}")
        except Exception:
            log.exception("the controller of %s failed, and now stands idle", player)
            controller.pilot = None
            return IDLE
        return given

    return command
