"""Pawns, controllers, teams, health, items, weapons, bots and the rules that run a match.

A *pawn* is a body. A *controller* drives it with commands. A *player* is the lasting record, and
holds the ability system. The scene's `Game` joins players and spawns their pawns; the rest is
components that data lists.
"""

from typing import TYPE_CHECKING

from sheliak.core.lazy import lazy_exports

if TYPE_CHECKING:
    from .ability_host import Abilities
    from .appearance import Appearance
    from .bots.driver import Driver
    from .bots.pilot import Pilot
    from .bots.skills import Skill
    from .controllers import Controller
    from .damage import Hits
    from .experience import Experience
    from .game import Game
    from .gates import Gate
    from .health import Health
    from .hero import Hero
    from .items.definitions import Item
    from .items.fragments import Equipment, Fragment
    from .items.inventory import Inventory, ItemInstance
    from .items.quick_bar import QuickBar
    from .items.weapon import Weapon
    from .match_state import MatchState
    from .models import Model, Waypoint
    from .pawn_data import ActorTemplate, PawnData, PawnTemplate
    from .pawn_extension import PawnExtension
    from .players import Player
    from .remote import as_seen_by, send_predicted_cue
    from .requests import PlayerRequest, Refused
    from .roster import Slot
    from .rounds import LastTeamStanding
    from .saves.fields import saved
    from .saves.slot_format import SaveError
    from .saves.slots import Saves, SlotInfo
    from .saves.store import user_saves
    from .saves.travel import Trip
    from .scoring import Scoring
    from .scripts import Script, on_request
    from .triggers import Trigger
    from .usables import Usable
    from .waves import Waves
    from .zones import Zone

__all__ = [
    "Abilities",
    "ActorTemplate",
    "Appearance",
    "Controller",
    "Driver",
    "Equipment",
    "Experience",
    "Fragment",
    "Game",
    "Gate",
    "Health",
    "Hero",
    "Hits",
    "Inventory",
    "Item",
    "ItemInstance",
    "LastTeamStanding",
    "MatchState",
    "Model",
    "PawnData",
    "PawnExtension",
    "PawnTemplate",
    "Pilot",
    "Player",
    "PlayerRequest",
    "QuickBar",
    "Refused",
    "SaveError",
    "Saves",
    "Scoring",
    "Script",
    "Skill",
    "Slot",
    "SlotInfo",
    "Trigger",
    "Trip",
    "Usable",
    "Waves",
    "Waypoint",
    "Weapon",
    "Zone",
    "as_seen_by",
    "on_request",
    "saved",
    "send_predicted_cue",
    "user_saves",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Waves": ".waves",
        "saved": ".saves.fields",
        "SaveError": ".saves.slot_format",
        "Saves": ".saves.slots",
        "SlotInfo": ".saves.slots",
        "Trip": ".saves.travel",
        "user_saves": ".saves.store",
        "Script": ".scripts",
        "on_request": ".scripts",
        "PlayerRequest": ".requests",
        "Refused": ".requests",
        "as_seen_by": ".remote",
        "send_predicted_cue": ".remote",
        "Slot": ".roster",
        "Abilities": ".ability_host",
        "Appearance": ".appearance",
        "Driver": ".bots.driver",
        "Pilot": ".bots.pilot",
        "Skill": ".bots.skills",
        "Controller": ".controllers",
        "Hits": ".damage",
        "Experience": ".experience",
        "Game": ".game",
        "Gate": ".gates",
        "Trigger": ".triggers",
        "Usable": ".usables",
        "Health": ".health",
        "Hero": ".hero",
        "Item": ".items.definitions",
        "Equipment": ".items.fragments",
        "Fragment": ".items.fragments",
        "Inventory": ".items.inventory",
        "ItemInstance": ".items.inventory",
        "QuickBar": ".items.quick_bar",
        "Weapon": ".items.weapon",
        "Model": ".models",
        "Waypoint": ".models",
        "Zone": ".zones",
        "MatchState": ".match_state",
        "ActorTemplate": ".pawn_data",
        "PawnData": ".pawn_data",
        "PawnTemplate": ".pawn_data",
        "PawnExtension": ".pawn_extension",
        "Player": ".players",
        "Scoring": ".scoring",
        "LastTeamStanding": ".rounds",
    },
)
