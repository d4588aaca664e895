"""A glTF's tree of nodes."""

from typing import NamedTuple

import numpy as np

from .. import transforms
from ..transforms import Floats
from .document import Document
from .fields import Field

MAX_NODES = 16_384


class Node(NamedTuple):
    field: Field
    parent: int
    """Its place in the same list, or -1."""
    matrix: Floats
    """In its parent's frame."""
    parts: Floats
    """The same as ten numbers: translation, rotation and scale."""
    shown: bool
    """Whether it is in the scene that the file opens with."""


class Nodes:
    """Depth first, so that parents come before their children."""

    def __init__(self, document: Document) -> None:
        self._table = document.root["nodes"]
        fields = self._table.items(MAX_NODES)
        children = self._children(fields)
        below = {child for row in children for child in row}
        shown = self._scene(document.root)
        self.all: list[Node] = []
        self._places: dict[int, int] = {}
        pending = [(index, -1) for index in reversed(range(len(fields))) if index not in below]
        while pending:
            index, parent = pending.pop()
            self._places[index] = len(self.all)
            pending += [(child, len(self.all)) for child in reversed(children[index])]
            seen = shown is None or index in shown or (parent >= 0 and self.all[parent].shown)
            self.all.append(Node(fields[index], parent, *_transform(fields[index]), seen))
        for index, field in enumerate(fields):
            if index not in self._places:
                raise field.error("it has no root: the nodes above it form a cycle")

    def place(self, reference: Field) -> int:
        """Where in `all` the node with this index in the file is."""
        return self._places[reference.index_in(self._table)]

    def world(self) -> Floats:
        matrices = np.array([node.matrix for node in self.all]).reshape(-1, 4, 4)
        for place, node in enumerate(self.all):
            if node.parent >= 0:
                matrices[place] = matrices[place] @ matrices[node.parent]
        return matrices

    def _children(self, fields: list[Field]) -> list[list[int]]:
        parents: dict[int, Field] = {}
        rows: list[list[int]] = []
        for field in fields:
            rows.append([])
            for entry in field["children"].items(MAX_NODES):
                if (child := entry.index_in(self._table)) in parents:
                    raise entry.error(f"nodes[{child}] is already a child of {parents[child].name}")
                parents[child] = field
                rows[-1].append(child)
        return rows

    def _scene(self, root: Field) -> set[int] | None:
        if not (scenes := root["scenes"].items(MAX_NODES)):
            return None
        scene = root["scene"].entry_of(root["scenes"]) if root["scene"] else scenes[0]
        return {entry.index_in(self._table) for entry in scene["nodes"].items(MAX_NODES)}


def composed(parts: Floats) -> Floats:
    """Matrices that scale, rotate and translate, from rows like `Node.parts`."""
    matrices = transforms.to_matrices(transforms.normalised(parts[..., 3:7]), parts[..., :3])
    matrices[..., :3, :3] *= parts[..., 7:, None]
    return matrices


def _transform(node: Field) -> tuple[Floats, Floats]:
    if node["matrix"]:
        # Column by column for column vectors is row by row for row vectors.
        matrix = node["matrix"].numbers([0] * 16).reshape(4, 4)
        if np.abs(matrix[:, 3] - (0, 0, 0, 1)).max() > 1e-4:
            raise node["matrix"].error("its last row must be 0, 0, 0, 1; is it stored by rows?")
        matrix[:, 3] = (0, 0, 0, 1)
        scale = np.linalg.norm(matrix[:3, :3], axis=1)
        scale[0] *= -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1
        rotation = transforms.from_matrices(matrix[:3, :3] / np.where(scale, scale, 1)[:, None])
        return matrix, np.concatenate((matrix[3, :3], rotation, scale))
    rotation = node["rotation"].numbers((0, 0, 0, 1))[[3, 0, 1, 2]]
    if np.abs(rotation).max() < 1e-6:
        raise node["rotation"].error("a quaternion of zeros is no rotation")
    translation, scale = node["translation"].numbers((0, 0, 0)), node["scale"].numbers((1, 1, 1))
    parts = np.concatenate((translation, rotation, scale))
    return composed(parts), parts
