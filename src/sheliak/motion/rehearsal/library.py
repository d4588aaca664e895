"""The database that a rig moves by, in one style."""

import hashlib
import logging
from pathlib import Path
from weakref import WeakKeyDictionary

from ...core import SheliakError
from ...core.storage import cache_folder
from ..clip import Clip
from ..humanoid import Humanoid
from ..matching import Database, MatchSettings, build_database, load_database
from ..rig import Rig
from ..style import AnimationStyle
from .posing import IN_PLACE, travelling_clips
from .recording import RATE, record
from .script import takes

log = logging.getLogger("sheliak.animation")

# A pawn is at full speed in a tenth of a second, so its far future says little.
SETTINGS = MatchSettings(
    rate=RATE,
    mirror=False,
    times=(0.1, 0.25, 0.45),
    foot_position=1.4,
    foot_velocity=2.0,
    hip_velocity=0.7,
    trajectory_position=3.0,
    trajectory_facing=0.6,
    hips="hips",
    feet=("foot_left", "foot_right"),
    toes=("toe_left", "toe_right"),
    # Longer than a take's tail, so that a body at rest finds the idle and not the end of a stop.
    end_margin=0.25,
    fault_speed=100.0,
    skip_jumps=False,
)

_SOURCES = ("rehearsal/*.py", "matching/*.py", "humanoid.py", "scalar.py", "stride.py")

# Only a memo: each entry follows from its keys alone, and goes with its rig.
_built: WeakKeyDictionary[Rig, dict[str, Database]] = WeakKeyDictionary()


def rehearsed_clips(rig: Rig, style: AnimationStyle) -> dict[str, Clip]:
    body, script = Humanoid(rig.skeleton), takes()
    footwork = [record(take, body.scale, style, rig.clips["idle"].seconds) for take in script]
    clips = travelling_clips(body, rig.clips, style, footwork)
    return {take.name: clip for take, clip in zip(script, clips, strict=True)}


def movement_database(rig: Rig, style: AnimationStyle) -> Database:
    styles, key = _built.setdefault(rig, {}), style.model_dump_json()
    if key not in styles:
        styles[key] = _load_or_build(rig, style)
    return styles[key]


def _load_or_build(rig: Rig, style: AnimationStyle) -> Database:
    path = cache_folder("motion") / f"{_fingerprint(rig, style)}.motion"
    if path.exists():
        try:
            return load_database(path)
        except SheliakError as error:
            log.warning("%s; building it again", error)
    tags = {take.name: take.tags for take in takes()}
    database = build_database(rig.skeleton, rehearsed_clips(rig, style), SETTINGS, tags=tags)
    try:
        database.save(path)
    except SheliakError as error:
        log.warning("%s", error)
    return database


def _fingerprint(rig: Rig, style: AnimationStyle) -> str:
    """Of all that the clips are made from, so that finding them cached takes no rehearsal."""
    skeleton, clips = rig.skeleton, [rig.clips[name] for name in IN_PLACE]
    seconds = [clip.seconds for clip in clips]
    digest = hashlib.sha256(repr((skeleton.names, skeleton.parents, seconds)).encode())
    digest.update(style.model_dump_json().encode() + skeleton.offsets.tobytes())
    for clip in clips:
        digest.update(clip.rotations.tobytes() + clip.roots.tobytes())
    motion = Path(__file__).parents[1]
    for pattern in _SOURCES:
        for source in sorted(motion.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:32]
