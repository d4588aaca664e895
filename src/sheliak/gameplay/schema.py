"""Every class that data can name, from this package and those below it."""

from sheliak.abilities import schema as abilities
from sheliak.ai import schema as ai
from sheliak.ai.navigation import schema as navigation
from sheliak.motion import schema as motion
from sheliak.physics import schema as physics

from . import actions, phase_steps, tags, visuals
from .ability_host import Abilities
from .aim_assist import schema as aim_assist
from .appearance import Appearance
from .attachments import Attached
from .bots import schema as bots
from .camera import schema as camera
from .character import schema as character
from .combat import schema as combat
from .controllers import Controller
from .death import Death, Respawn
from .environment import Environment
from .experience import Experience
from .gates import Gate
from .health import Health
from .hero import Hero, UseCamera
from .hud import schema as hud
from .input import schema as inputs
from .interactions import schema as interactions
from .items import schema as items
from .maps import schema as maps
from .match_state import MatchState
from .models import Model, Waypoint
from .pawn_data import ActorTemplate, PawnData, PawnTemplate
from .pawn_extension import PawnExtension
from .players import Player
from .rounds import LastTeamStanding
from .saves.steps import Travel
from .scoring import Scoring
from .triggers import Trigger
from .usables import Usable, UseNearest, UsePrompt
from .waves import Waves
from .zones import Zone

_PARTS = (
    abilities,
    ai,
    navigation,
    motion,
    physics,
    aim_assist,
    bots,
    camera,
    character,
    combat,
    hud,
    inputs,
    interactions,
    items,
    maps,
    visuals,
)

TAGS: tuple[str, ...] = (*tags.TAGS, *(tag for part in _PARTS for tag in getattr(part, "TAGS", ())))

CLASSES: tuple[type, ...] = (
    *(kind for part in _PARTS for kind in part.CLASSES),
    # Asset types
    ActorTemplate,
    Environment,
    Experience,
    PawnData,
    PawnTemplate,
    # Components
    Abilities,
    Appearance,
    Attached,
    Controller,
    Gate,
    Health,
    Hero,
    LastTeamStanding,
    MatchState,
    Model,
    PawnExtension,
    Player,
    Scoring,
    Usable,
    UsePrompt,
    Waves,
    Waypoint,
    Zone,
    Trigger,
    # Actions
    actions.AddAbilities,
    actions.AddAmbience,
    actions.AddComponents,
    actions.AddCueHandlers,
    actions.AddInputBindings,
    actions.AddMappingContexts,
    actions.AddWidgets,
    actions.AllowSplitScreen,
    actions.RemoveWidgets,
    # Abilities and their steps
    Death,
    Respawn,
    Travel,
    UseCamera,
    UseNearest,
    phase_steps.Announce,
    phase_steps.AnnounceResult,
    phase_steps.Countdown,
    phase_steps.FinishMatch,
    phase_steps.Reset,
    phase_steps.WaitForPlayers,
    phase_steps.WaitForResult,
)
