"""What a game's own code may use to feel right for a player who is far from the match."""

from contextlib import AbstractContextManager, nullcontext

from sheliak.core import Actor, Cue, Triple

from .pawn_extension import PawnExtension
from .rewind import Rewind

_PRESENT = nullcontext()


def as_seen_by(pawn: Actor) -> AbstractContextManager[None]:
    """Within it, other pawns are where this one's player saw them. Trace there; act afterwards."""
    rewind = pawn.scene.find(Rewind)
    extension = None if rewind is None else pawn.find(PawnExtension)
    controller = None if extension is None else extension.controller
    if rewind is None or controller is None or not controller.view_tick:
        return _PRESENT
    return rewind.at(controller.view_tick, pawn)


def send_predicted_cue(
    pawn: Actor, tag: str, *, position: Triple | None = None, normal: Triple | None = None
) -> None:
    """For what a pawn does outside any ability, in the match and in its owner's replica alike.

    The owner plays it once. It happens at `position`, or else to the pawn.
    """
    extension = pawn.find(PawnExtension)
    system = None if extension is None else extension.abilities
    actor = pawn.id if position is None else None
    if system is None or not system.prediction_key:
        pawn.scene.cues.send(Cue(tag, actor=actor, position=position, normal=normal))
    else:
        key = system.prediction_key
        system._cues.make(tag, "executed", actor, pawn.id, position, normal, 0.0, key)
