"""Turns a level file's nodes into starts, actors, routes, views and collision."""

import re
from collections.abc import Mapping
from math import asin, atan2, degrees
from typing import Any, TypeVar

import numpy as np

from sheliak.content import Definition, Template
from sheliak.content.context import Context
from sheliak.content.documents import Inherited
from sheliak.content.faults import Fault, InvalidError, faults_of, validate
from sheliak.core import Component, SheliakError, Triple, did_you_mean
from sheliak.geometry import Mesh
from sheliak.geometry.levels import LevelFile, LevelNode
from sheliak.geometry.transforms import Floats

from .brushes import turned
from .imported import Imported, Named, Source, named_nodes
from .materials import CLIP
from .placements import PlacedActor, Start, View
from .points import ROUND

MAX_STARTS, MAX_ACTORS, MAX_VIEWS = 256, 1024, 64
_MOST_ERRORS = 50
_NUMBERED = re.compile(r"(.*?)[\s_.-]*(\d{0,9})", re.DOTALL)

_D = TypeVar("_D", bound=Definition)


def import_level(
    source: Source,
    routes: Mapping[str, tuple[Triple, ...]],
    context: Context | None,
    feature: str | None = None,
) -> Imported:
    """`routes` are the map's own. Ids mean what they do in `feature`, if the mesh is another's."""
    try:
        file = source.read()
        stamps = {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in file.files}
    except (SheliakError, OSError) as error:
        raise InvalidError(Fault(("mesh",), str(error))) from None
    importer = _Importer(file, Imported(source, stamps, routes=dict(routes)), context, feature)
    importer.run()
    if importer.errors:
        raise InvalidError(*(Fault(("mesh",), cause) for cause in importer.errors[:_MOST_ERRORS]))
    return importer.made


class _Importer:
    def __init__(
        self, file: LevelFile, made: Imported, context: Context | None, feature: str | None
    ) -> None:
        self.made = made
        self.errors: list[str] = []
        self._file, self._context, self._feature = file, context, feature
        self._nodes = list(named_nodes(file, made.source, self.errors))
        self._rounds: dict[int, tuple[Triple, ...]] = {}
        """Of the actors that have waypoints for children, by the actor's place."""
        self._solids: list[Mesh] = []

    def run(self) -> None:
        made, says = self.made, self.made.source.says
        self._gather_routes()
        for place, named in enumerate(self._nodes):
            made.doubts += [says(named.name, doubt) for doubt in named.meaning.doubts]
            try:
                self._take(place, named)
            except ValueError as error:
                self.errors += [f.cause and says(named.name, f) for f in faults_of(error)]
            if len(self.errors) > _MOST_ERRORS:
                return
        made.collision = Mesh.joined(self._solids)
        if not made.views and self._solids:
            made.views["overview"] = _overview(made.collision.vertices)

    def _take(self, place: int, named: Named) -> None:
        name, node, meaning = named
        made, said = self.made, meaning.properties
        if node.light and node.light.sun and meaning.role != "ignore" and node.aim[2] < -0.01:
            colour = _rounded(np.power(node.light.colour, 1 / 2.2))
            made.sun = {"sun_direction": _rounded(-node.aim), "sun_colour": colour}
        match meaning.role:
            case "mesh" if said.get("solid", True):
                self._solids += [s.mesh(self._material(s.material, said)) for s in node.skins]
            case "spawn":
                table = _stance(named) | _picked(said, "team", "reserved")
                made.starts.append((name, self._valid(Start, table)))
            case "view":
                self._add_view(named)
            case "waypoint" if "label" in said or self._route_of(named) is None:
                marker = {"Waypoint": _picked(said, "label")}
                self._add_actor(place, named, {"template": {}}, marker)
            case "trigger":
                self._add_trigger(place, named)
            case "actor" | "pawn":
                key = "pawn" if "pawn" in said or meaning.role == "pawn" else "template"
                written = said.get(key) or said.get("template") or meaning.subject.lower()
                if not (written or (key == "template" and meaning.components)):
                    raise ValueError(f"it needs a `{key}` property, or a name like {name}_crate")
                self._add_actor(place, named, {key: self._id(written) if written else {}}, {})
        for kind, count, limit in (
            ("spawns", len(made.starts), MAX_STARTS),
            ("actors", len(made.actors), MAX_ACTORS),
            ("views", len(made.views), MAX_VIEWS),
        ):
            if count > limit:
                raise ValueError(f"a level may have at most {limit} {kind}")

    def _material(self, name: str, said: dict[str, Any]) -> str:
        """A node with a surface of its own collides as a material of its own."""
        of_material = {
            k.lower(): v for k, v in self._file.material_properties.get(name, {}).items()
        }
        surface = str(said.get("surface") or of_material.get("surface") or "").strip()
        surface = surface.capitalize() if surface.islower() or surface.isupper() else surface
        name = name if said.get("visible", True) else CLIP
        if surface:
            name += f" ({surface})" * ("surface" in said or name == CLIP)
            self.made.surfaces[name] = surface
        return name

    def _add_view(self, named: Named) -> None:
        _, node, meaning = named
        if node.fov is None and any(
            n.name == named.name and n.node.fov is not None for n in self._nodes
        ):
            return  # Its camera is its child.
        name = (meaning.subject or "view").lower()
        if name in self.made.views:
            name += f".{meaning.copy:03}"
        table = _stance(named) | {
            "pitch": round(degrees(asin(np.clip(node.aim[2], -1, 1))), 3),
            "fov": meaning.properties.get("fov", min(max(node.fov or 80.0, 10.0), 140.0)),
        }
        self.made.views[name] = self._valid(View, table)

    def _add_trigger(self, place: int, named: Named) -> None:
        node, said = named.node, named.meaning.properties
        # An empty that is shown as a cube reaches its scale in each direction.
        corners = (np.indices((2, 2, 2)).reshape(3, -1).T * 2 - 1) @ node.matrix[:3, :3]
        points = _points(node) if node.skins else corners + node.matrix[3, :3]
        yaw = _stance(named)["yaw"]
        axes = np.array([turned(axis, yaw) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))])
        low, high = (points @ axes.T).min(axis=0), (points @ axes.T).max(axis=0)
        base = np.array([*(low + high)[:2] / 2, low[2]]) @ axes
        settings = {"label": named.meaning.subject, "size": _rounded(np.maximum(high - low, 0.1))}
        template = self._id(said["template"]) if "template" in said else {}
        table = {"template": template, "position": _rounded(base)}
        box = {"Trigger": settings | _picked(said, "label", "signal")}
        self._add_actor(place, named, table, box)

    def _add_actor(
        self, place: int, named: Named, table: dict[str, Any], components: dict[str, Any]
    ) -> None:
        meaning = named.meaning
        table = _stance(named) | _picked(meaning.properties, "team", "remote") | table
        bare = self._valid(PlacedActor, dict(table))
        for name, settings in meaning.components.items():
            if isinstance(settings, dict):
                settings = components.get(name, {}) | self._with_flags(name, settings)
            components[name] = settings
        if components:
            bare = self._valid(PlacedActor, table | {"components": components})
        route = meaning.properties.get("route") if meaning.role != "waypoint" else None
        points = route_named(route, self.made.routes) if route else self._rounds.get(place)
        self.made.actors.append((named.name, walking(bare, points) if points else bare))

    def _with_flags(self, component: str, settings: dict[str, Any]) -> dict[str, Any]:
        """Blender before 3.5 has no true or false, only 1 and 0."""
        try:
            cls = self._context.find_class(component, Component) if self._context else None
        except ValueError:
            return settings
        flags = [k for k, v in settings.items() if v in (0, 1) and type(getattr(cls, k, 0)) is bool]
        return settings | {key: bool(settings[key]) for key in flags}

    def _route_of(self, waypoint: Named) -> str | int | None:
        """A route's name, or the place of the actor that is its parent."""
        parent, meaning = waypoint.node.parent, waypoint.meaning
        if "route" in meaning.properties:
            return str(meaning.properties["route"]).lower()
        if parent >= 0 and self._nodes[parent].meaning.role in ("actor", "pawn"):
            return parent
        return _split_number(meaning.subject)[0].lower() or None

    def _gather_routes(self) -> None:
        def order(named: Named) -> tuple[float, int, int]:
            meaning = named.meaning
            number = _split_number(meaning.subject)[1]
            return meaning.properties.get("order", number), number, meaning.copy

        routes: dict[str | int | None, list[Triple]] = {}
        for named in sorted((n for n in self._nodes if n.meaning.role == "waypoint"), key=order):
            routes.setdefault(self._route_of(named), []).append(_stance(named)["position"])
        for key, points in routes.items():
            if isinstance(key, int):
                self._rounds[key] = tuple(points)
            elif key is not None:
                self.made.routes.setdefault(key, tuple(points))

    def _id(self, text: str) -> str:
        if self._feature is None:
            return text
        inherited = Inherited(text)
        inherited.feature = self._feature
        return inherited

    def _valid(self, cls: type[_D], table: dict[str, Any]) -> _D:
        return validate(cls, table, self._context)


def route_named(name: str, routes: Mapping[str, tuple[Triple, ...]]) -> tuple[Triple, ...]:
    for known, points in routes.items():
        if known.lower() == name.lower():
            return points
    hint = did_you_mean(name, routes) or f"; it has {', '.join(list(routes)[:12]) or 'none'}"
    raise ValueError(f"the map has no route {name[:60]!r}{hint}")


def walking(placed: PlacedActor, points: tuple[Triple, ...]) -> PlacedActor:
    """With these points for the `waypoints` of its components."""
    template = placed.pawn or placed.template
    assert isinstance(template, Template)
    components = placed.components or template.components
    changes = {cls: {ROUND: points} for cls, _ in components if ROUND in cls.setting_names}
    if not changes:
        raise ValueError(f"it has a route, but none of its components has a `{ROUND}` setting")
    return placed.model_copy(update={"components": components.changed(changes)})


def _stance(named: Named) -> dict[str, Any]:
    """A mesh stands on the middle of its base, wherever its origin was left."""
    node = named.node
    position = node.matrix[3, :3]
    if node.skins:
        low, high = _points(node).min(axis=0), _points(node).max(axis=0)
        position = np.array([*(low + high)[:2] / 2, low[2]])
    # Looking straight down, the top of the picture shows the way.
    x, y, _ = node.aim if abs(node.aim[2]) < 0.9999 else node.matrix[2, :3] * -node.aim[2]
    yaw = named.meaning.properties.get("yaw", round(degrees(atan2(-x, y)), 3) + 0.0)
    return {"position": _rounded(position), "yaw": yaw}


def _overview(points: Floats) -> View:
    """From above its south side, far enough off to see it all."""
    low, high = points.min(axis=0), points.max(axis=0)
    back = 0.55 * float(np.linalg.norm(high - low))
    position = np.clip((low + high) / 2 + (0.0, -back, back * 0.9), -2000, 2000)
    return View(position=_rounded(position), pitch=-45.0)


def _points(node: LevelNode) -> Floats:
    return np.concatenate([skin.positions for skin in node.skins])


def _rounded(values: Floats) -> Triple:
    """Files hold single precision, so 0.1 would be 0.10000000149."""
    x, y, z = (round(value, 4) + 0.0 for value in values.tolist())
    return x, y, z


def _split_number(subject: str) -> tuple[str, int]:
    found = _NUMBERED.fullmatch(subject[:200])
    assert found is not None
    return found[1], int(found[2] or 0)


def _picked(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}
