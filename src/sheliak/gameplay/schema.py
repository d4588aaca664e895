"""Every class that data can name, from this package and those below it."""

from sheliak.abilities import schema as abilities
from sheliak.ai import schema as ai
from sheliak.ai.navigation import schema as navigation
from sheliak.motion import schema as motion
from sheliak.physics import schema as physics

from . import actions, phase_steps, tags, visuals
from .ability_host import Abilities
from .appearance import Appearance
from .body_cues import BodyCues
from .bots import combat, services, travel
from .bots.pilot import Pilot
from .bots.skills import Skill
from .camera import schema as camera
from .controllers import Controller
from .death import Death, Respawn
from .experience import Experience
from .health import Health
from .hero import Hero, UseCamera
from .hud import schema as hud
from .input import schema as inputs
from .items import abilities as item_abilities
from .items.definitions import Item
from .items.inventory import Inventory
from .items.loadout import Loadout
from .items.quick_bar import QuickBar
from .maps import schema as maps
from .match_state import MatchState
from .pawn_data import ActorTemplate, PawnData, PawnTemplate
from .pawn_extension import PawnExtension
from .players import Player
from .scoring import Scoring

TAGS = (*abilities.TAGS, *tags.TAGS)

CLASSES: tuple[type, ...] = (
    *abilities.CLASSES,
    *ai.CLASSES,
    *navigation.CLASSES,
    *motion.CLASSES,
    *physics.CLASSES,
    *camera.CLASSES,
    *hud.CLASSES,
    *inputs.CLASSES,
    *maps.CLASSES,
    *visuals.CLASSES,
    # Asset types
    ActorTemplate,
    Experience,
    Item,
    PawnData,
    PawnTemplate,
    Skill,
    # Components
    Abilities,
    Appearance,
    BodyCues,
    Controller,
    Health,
    Hero,
    Inventory,
    Loadout,
    MatchState,
    PawnExtension,
    Pilot,
    Player,
    QuickBar,
    Scoring,
    # Actions
    actions.AddAbilities,
    actions.AddAmbience,
    actions.AddComponents,
    actions.AddCueHandlers,
    actions.AddInputBindings,
    actions.AddMappingContexts,
    actions.AddWidgets,
    actions.AllowSplitScreen,
    # Abilities, their steps and their costs
    Death,
    Respawn,
    UseCamera,
    item_abilities.CycleSlot,
    item_abilities.Fire,
    item_abilities.ItemCost,
    item_abilities.ItemCounterCost,
    item_abilities.Reload,
    item_abilities.ReloadWhenEmpty,
    item_abilities.SelectSlot,
    phase_steps.Announce,
    phase_steps.AnnounceResult,
    phase_steps.Countdown,
    phase_steps.FinishMatch,
    phase_steps.Reset,
    phase_steps.WaitForPlayers,
    phase_steps.WaitForResult,
    # Tree nodes
    combat.Attack,
    combat.Press,
    combat.Strafe,
    services.PickTarget,
    services.WatchSelf,
    travel.MoveTo,
    travel.Roam,
    travel.TakeCover,
)
