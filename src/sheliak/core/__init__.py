"""What every other package stands on: tags, time, messages, actors and their components.

A `Scene` holds actors and one `Clock`. Stepping it runs the tick's stages in order. Nothing here
is global, so any number of scenes share a process. Units are metres, seconds and degrees.
"""

from .actors import Actor
from .clock import Clock, Timer
from .command import Command, CommandError, Request
from .components import Component
from .cues import Cue, CueRouter
from .curves import Curve
from .errors import SheliakError, did_you_mean
from .handles import Closable, Handle, HandleGroup
from .init_states import InitComponent, InitState, Peer
from .messages import Message, MessageBus
from .protocols import Hit, MontagePlayer, Playback, Sockets, Tracer
from .replication import replicated, replicated_property
from .scene import Scene
from .signals import Signal
from .streams import RandomStreams
from .tag_query import TagQuery
from .tags import Tag, TagCounter, TagError, TagRegistry, tag_matches
from .tasks import Task, Wait, first_of, forever
from .ticking import TickCycleError, TickStage
from .vectors import Triple, Vec3, angles_of, direction_of, wrap_angle

__all__ = [
    "Actor",
    "Clock",
    "Closable",
    "Command",
    "CommandError",
    "Component",
    "Cue",
    "CueRouter",
    "Curve",
    "Handle",
    "HandleGroup",
    "Hit",
    "InitComponent",
    "InitState",
    "Message",
    "MessageBus",
    "MontagePlayer",
    "Peer",
    "Playback",
    "RandomStreams",
    "Request",
    "Scene",
    "SheliakError",
    "Signal",
    "Sockets",
    "Tag",
    "TagCounter",
    "TagError",
    "TagQuery",
    "TagRegistry",
    "Task",
    "TickCycleError",
    "TickStage",
    "Timer",
    "Tracer",
    "Triple",
    "Vec3",
    "Wait",
    "angles_of",
    "did_you_mean",
    "direction_of",
    "first_of",
    "forever",
    "replicated",
    "replicated_property",
    "tag_matches",
    "wrap_angle",
]
