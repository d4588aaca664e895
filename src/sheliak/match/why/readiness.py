"""Why a pawn is ready, or who waits for what."""

from sheliak.core import Actor, InitState, Peer
from sheliak.gameplay.players import Player

from .answer import Answer, number, said
from .context import Context
from .subjects import Subject, label


def why_ready(context: Context, subject: Subject) -> Answer:
    player, name = subject.find(Player), subject.name
    if player is not None and player.pawn is None:
        return said("no_pawn", f"{name} has no pawn", (_respawn(context, player),))
    members = [(actor, part) for actor in subject.actors for part in actor.init._members]
    parts = [_member(context, actor, part, ()) for actor, part in members]
    waiting = [part for part in parts if part.code != "reached"]
    if waiting:
        reached = [part for part in parts if part.code == "reached"]
        return said("not_ready", f"{name} is not ready", (*waiting, *reached))
    return said("ready", f"{name} is ready" + ("" if parts else ": it has no init states"), parts)


def _respawn(context: Context, player: Player) -> Answer:
    clock = context.scene.clock
    if player.respawn_tick is not None:
        left = max(player.respawn_tick - clock.tick, 0) * clock.dt
        return said("respawning", f"it respawns in {number(round(left, 2))} s", remaining=left)
    experience = context.game.experience
    if player.pawn_data is None and experience.pawn_data is None:
        place = context.places.of(experience.id)
        return said("no_pawn_data", "neither it nor the experience has pawn data", place=place)
    return said("no_respawn", "no respawn is due: it waits for the mode to give it a pawn")


def _member(context: Context, actor: Actor, name: str, above: tuple[str, ...]) -> Answer:
    chain = actor.init
    state, need = InitState(max(chain._states[name], 1)), chain._need(name)
    place = context.places.of_class(type(chain._members[name]))
    facts = {"component": name, "state": state.label, "actor": actor.id}
    if state is InitState.GAMEPLAY_READY:
        return said("reached", f"{name} has reached {state.label}", (), place, **facts)
    if need is None:
        text = f"{name} has all it needs at {state.label}, but nothing has called init.retry()"
        return said("not_retried", text, (), place, **facts)
    deeper = None
    if isinstance(need, Peer):
        path = (*above, name)
        if need.component in path:
            loop = [*path[path.index(need.component) :], need.component]
            deeper = said("cycle", f"that is a cycle: {' -> '.join(loop)}", components=loop)
        elif need.component in chain._members:
            deeper = _member(context, actor, need.component, path)
        else:
            text = f"{label(actor)} has no {need.component} that climbs init states"
            deeper = said("missing", text, component=need.component)
    text = f"{name} waits for {need} to reach {InitState(state + 1).label}"
    return said("waits", text, (deeper,), place, waits_for=str(need), **facts)
