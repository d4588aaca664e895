"""What `sheliak check` looks for in a map: bad starts, and places that nobody can get to."""

from collections.abc import Iterator
from typing import NamedTuple

from sheliak.ai.navigation import AgentSize
from sheliak.content import ContentError, Finding, Library, Template
from sheliak.core import Component, SheliakError, Triple

from ..combat.pickup import Pickup
from ..experience import Experience
from ..models import Waypoint
from ..usables import Usable
from ..zones import Zone
from .map import Map
from .placements import PlacedActor, Start
from .points import ROUND
from .survey import Survey

_REMOTE = "; if that is meant, set `remote = true`"


class _Origin(NamedTuple):
    """Where something was written: a path in the map's file, and what to call it there."""

    path: tuple[str | int, ...]
    title: str

    def finding(self, cause: str, *, warning: bool = False) -> Finding:
        return Finding(self.path, self.title + cause, warning=warning)


def check_map(asset: Map, library: Library) -> Iterator[Finding]:
    if (imported := asset._imported) is not None:
        for doubt in (*imported.source.read(drawn=True).warnings, *imported.doubts):
            yield Finding(("mesh",), doubt, warning=True)
    users = _experiences_on(asset, library)
    if users and not any(user.physics and user.pawn_data for user in users):
        return
    if not (asset.starts or imported):
        return
    bots = [user.bots for user in users if user.bots and user.bots.navmesh]
    try:
        starts = list(_starts(asset))
        survey = Survey(asset, bots[0].agent if bots else AgentSize())
    except SheliakError as error:
        yield Finding(("mesh" if imported else "brushes",), str(error))
        return
    actors = [(origin, placed, _components(placed)) for origin, placed in _actors(asset)]
    for _, placed, components in actors:
        survey.add_links(placed, components)

    sound: list[tuple[_Origin, Start]] = []
    for origin, start in starts:
        if fault := survey.fault_in_standing(start.position):
            yield origin.finding(f"this start, at {_place(start.position)}, is {fault}")
        else:
            sound.append((origin, start))
    reached = survey.spread([start.position for _, start in sound])
    for origin, start in sound if len(sound) > 1 else ():
        onward = survey.spread([start.position])
        if not any(
            survey.gets_to(onward, other.position) for _, other in sound if other is not start
        ):
            yield origin.finding("no path leads from this start to any other", warning=True)
    for origin, placed, components in actors:
        if placed.remote:
            continue
        if placed.pawn is not None:
            yield from _check_pawn(origin, placed, components, survey)
        elif sound and (goal := _goal(components)):
            kind, radius, height = goal
            if not survey.gets_to(reached, placed.position, radius, height):
                cause = f"no path leads from any start to this {kind}, at {_place(placed.position)}"
                yield origin.finding(cause + _REMOTE)


def _check_pawn(
    origin: _Origin, placed: PlacedActor, components: list[Component], survey: Survey
) -> Iterator[Finding]:
    if fault := survey.fault_in_standing(placed.position):
        yield origin.finding(f"this pawn, at {_place(placed.position)}, is {fault}{_REMOTE}")
        return
    for component in components:
        points = getattr(component, ROUND) if ROUND in component.setting_names else ()
        here = placed.position
        for point in (*points, *points[:1]):
            if not survey.walks(here, point):
                cause = f"it cannot walk from {_place(here)} to its waypoint at {_place(point)}"
                yield origin.finding(cause + _REMOTE)
                break
            here = point


def _goal(components: list[Component]) -> tuple[str, float, float] | None:
    """What to call an actor that pawns go to, and how far across and up it reaches."""
    for component in components:
        if isinstance(component, Zone):
            size = getattr(component, "size", None)
            pickup = any(isinstance(other, Pickup) for other in components)
            kind = "pickup" if pickup else "trigger" if size else "zone"
            return (
                (kind, max(size[:2]) / 2, size[2])
                if size
                else (kind, component.radius, component.height)
            )
    for cls, kind in ((Usable, "usable"), (Waypoint, "waypoint")):
        if any(isinstance(component, cls) for component in components):
            return kind, 1.5, 1.0
    return None


def _experiences_on(level: Map, library: Library) -> list[Experience]:
    """Those of its own feature. Their bots say how large a body must fit."""
    feature, found = level.id.partition(":")[0], []
    for asset_id in library.ids("experiences"):
        try:
            if asset_id.startswith(f"{feature}:"):
                found.append(library.get(asset_id, Experience))
        except ContentError:
            continue  # It is reported as itself.
    return [experience for experience in found if experience.map.id == level.id]


def _starts(level: Map) -> Iterator[tuple[_Origin, Start]]:
    indices = list(range(len(level.starts)))
    nodes = [name for name, _ in level._imported.starts] if level._imported else []
    origins = _origins(level, "starts", indices, indices, nodes)
    if level.chooses_starts:
        origins = [_Origin(("mesh",), "")] * len(level.all_starts())
    return zip(origins, level.all_starts(), strict=True)


def _actors(level: Map) -> Iterator[tuple[_Origin, PlacedActor]]:
    paired = [index for index, actor in enumerate(level.actors) if not actor.once]
    nodes = [name for name, _ in level._imported.actors] if level._imported else []
    origins = _origins(level, "actors", list(range(len(level.actors))), paired, nodes)
    return zip(origins, level.all_actors(), strict=True)


def _origins(
    level: Map, field: str, written: list[int], paired: list[int], nodes: list[str]
) -> list[_Origin]:
    origins = [_Origin((field, index), "") for index in written]
    if level.symmetry:
        origins += [_Origin((field, index), "in the symmetric half, ") for index in paired]
    if level._imported:
        origins += [_Origin(("mesh",), level._imported.source.says(name, "")) for name in nodes]
    return origins


def _components(placed: PlacedActor) -> list[Component]:
    template = placed.pawn or placed.template
    assert isinstance(template, Template)
    return (placed.components or template.components).create()


def _place(point: Triple) -> str:
    return "[" + ", ".join(f"{round(value, 2) + 0.0:g}" for value in point) + "]"
