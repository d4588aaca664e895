"""A glTF's skeleton and clips."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from ...geometry.gltf.accessors import Accessors
from ...geometry.gltf.animations import Animation, Track, read_animations
from ...geometry.gltf.document import Document
from ...geometry.gltf.nodes import Nodes, composed
from ...geometry.transforms import Floats
from .gltf_meshes import GltfMeshes
from .hierarchy import carriers, choose_joints, to_world
from .limits import MAX_CLIPS, MAX_JOINTS, MAX_MESHES, clip_excess
from .source import Source, Take


def read_gltf(path: Path) -> Source:
    document = Document(path)
    accessors, nodes = Accessors(document), Nodes(document)
    animations = read_animations(document, accessors, nodes, MAX_CLIPS)
    joints, parents = choose_joints(
        [node.parent for node in nodes.all], _wanted(document, nodes, animations)
    )
    poser = _Poser(nodes, joints)
    if (count := max(len(poser.places), len(joints))) > MAX_JOINTS:
        cause = f"{count:,} nodes are joints or lie above them; the limit is {MAX_JOINTS:,}"
        raise document.root["nodes"].error(cause)
    rest_world = poser.sample([], 0.0, 1.0, np.zeros(1))[0]
    takes = [_take(animation, poser) for animation in animations]
    meshes = GltfMeshes(document, accessors, nodes, joints, rest_world).read()
    names = [nodes.all[node].field["name"].text("") if node >= 0 else "root" for node in joints]
    return Source(
        "glTF", names, parents, rest_world, takes, meshes, {}, 1.0, "y", document.warnings
    )


def _wanted(document: Document, nodes: Nodes, animations: list[Animation]) -> set[int]:
    """Skins' joints and whatever else moves a mesh; with no skin, all that is animated."""
    bones = {
        nodes.place(joint)
        for skin in document.root["skins"].items(MAX_MESHES)
        for joint in skin["joints"].items(MAX_JOINTS)
    }
    animated = {track.node for animation in animations for track in animation.tracks}
    above = carriers([node.parent for node in nodes.all], bones | animated)
    carrying = {
        above[place]
        for place, node in enumerate(nodes.all)
        if node.shown and node.field["mesh"] and not node.field["skin"]
    }
    return bones | (carrying - {-1}) if bones else animated | carrying


class _Poser:
    """Evaluates the joints, and the nodes above them."""

    def __init__(self, nodes: Nodes, joints: list[int]) -> None:
        used = {node for node in joints if node >= 0}
        node = joints[0]
        while node >= 0:
            used.add(node)
            node = nodes.all[node].parent
        # Row 0 is the world itself.
        self.places = {node: row for row, node in enumerate(sorted(used), 1)}
        chosen = [nodes.all[node] for node in self.places]
        self._parents = [-1, *(self.places.get(node.parent, 0) for node in chosen)]
        self._matrices = np.array([np.eye(4), *(node.matrix for node in chosen)])
        self._parts = np.array([np.zeros(10), *(node.parts for node in chosen)])
        self._joints = [self.places.get(node, 0) for node in joints]

    def sample(self, tracks: list[Track], start: float, rate: float, frames: Floats) -> Floats:
        times = start + frames / rate
        parts = np.tile(self._parts, (len(times), 1, 1))
        for track in tracks:
            parts[:, self.places[track.node], track.part] = track.sample(times)
        moved = sorted({self.places[track.node] for track in tracks})
        matrices = np.tile(self._matrices, (len(times), 1, 1, 1))
        matrices[:, moved] = composed(parts[:, moved])
        return to_world(matrices, self._parents)[:, self._joints]


def _take(animation: Animation, poser: _Poser) -> Take:
    keys = [track.keys for track in animation.tracks]
    start = min((float(each.times[0]) for each in keys), default=0.0)
    seconds = max((float(each.times[-1]) for each in keys), default=0.0) - start
    rate = _rate(min((each.closest for each in keys), default=math.inf))
    steps = math.ceil(seconds * rate - 0.05)
    if excess := clip_excess(steps + 1, len(poser.places), seconds):
        raise animation.field.error(excess)
    if steps and abs(steps / rate - seconds) > 2e-7 * (abs(start) + seconds):
        rate = steps / seconds
    tracks = [track for track in animation.tracks if track.node in poser.places]
    name = animation.field["name"].text("")
    return Take(name, steps + 1, rate, partial(poser.sample, tracks, start, rate))


def _rate(closest: float) -> float:
    """glTF has no frames. Use the keys' own rate, or a multiple of it if they are sparse."""
    rate = 1 / closest if closest < math.inf else 30.0
    if rate < 23.5:
        rate *= math.ceil(29.9 / rate)
    return float(round(rate)) if abs(rate - round(rate)) < 5e-4 * rate else rate
