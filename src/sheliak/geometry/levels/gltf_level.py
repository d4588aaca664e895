"""A level from a .gltf or .glb file."""

from dataclasses import replace
from math import atan, degrees, tan
from pathlib import Path
from typing import Any

import numpy as np

from sheliak.core import Triple

from ..gltf.accessors import Accessors
from ..gltf.document import Document
from ..gltf.fields import Field
from ..gltf.materials import Material, Materials
from ..gltf.nodes import Nodes, composed
from ..gltf.primitives import read_primitive, size_of
from ..obj import MAX_MATERIALS, MAX_TRIANGLES
from ..transforms import Floats
from .model import NO_MATERIAL, LevelFile, LevelNode, Light, Paint, Skin, to_level

_UNPAINTED = Material((1.0, 1.0, 1.0, 1.0), None, 0, np.eye(3, 2))
_MAX_INSTANCES = 100_000
_MAX_VERTICES = 3 * MAX_TRIANGLES


def read_gltf_level(path: Path, root: Path, up: str, scale: float, drawn: bool) -> LevelFile:
    return _Reader(Document(path, root), drawn).read(up, scale)


class _Reader:
    def __init__(self, document: Document, drawn: bool) -> None:
        self._document, self._root, self._drawn = document, document.root, drawn
        self._accessors, self._materials = Accessors(document), Materials(document)
        self._meshes: dict[int, list[Skin]] = {}
        self._paints: dict[str, Paint] = {}
        self._triangles = self._vertices = 0
        self._names: list[str] = []
        self._properties: dict[str, dict[str, Any]] = {}
        for index, material in enumerate(self._root["materials"].items(MAX_MATERIALS)):
            name = material["name"].text("") or "material"
            # Names need not differ in a glTF.
            name += f".{index:03}" * (name in self._properties or name == NO_MATERIAL)
            self._names.append(name)
            self._properties[name] = _extras(material)

    def read(self, up: str, scale: float) -> LevelFile:
        tree, frame = Nodes(self._document), to_level(up, scale)
        nodes: list[LevelNode] = []
        places = {-1: -1}
        for place, (node, matrix) in enumerate(zip(tree.all, tree.world() @ frame, strict=True)):
            if not node.shown:
                continue
            field = node.field
            fov, light = self._fov(field["camera"]), self._light(field)
            # Cameras and lights look along their -Z, whichever way is up for the rest.
            own_axes = to_level(up if fov is None and light is None else "y", 1.0).T
            mesh = field["mesh"].entry_of(self._root["meshes"]) if field["mesh"] else field["mesh"]
            name = field["name"].text("") or mesh["name"].text("") or field.name
            places[place] = len(nodes)
            nodes.append(
                LevelNode(
                    name,
                    places.get(node.parent, -1),
                    own_axes @ matrix,
                    _extras(mesh) | _extras(field),
                    self._skins(field, mesh, matrix) if mesh else (),
                    fov,
                    light,
                )
            )
        if self._drawn:
            self._materials.check_files()
        warnings = tuple(dict.fromkeys(self._document.warnings))
        files = tuple(dict.fromkeys(self._document.files))
        return LevelFile(tuple(nodes), self._paints, self._properties, files, warnings)

    def _skins(self, node: Field, mesh: Field, matrix: Floats) -> tuple[Skin, ...]:
        copies = self._instances(node) @ matrix
        primitives = []
        for primitive in mesh["primitives"].items(MAX_MATERIALS):
            vertices, triangles = size_of(self._accessors, primitive)
            self._triangles += triangles * len(copies)
            self._vertices += vertices * len(copies)
            primitives += [primitive] * (triangles > 0)
        if self._triangles > MAX_TRIANGLES or self._vertices > _MAX_VERTICES:
            raise node.error(
                f"with {node['name'].text('this node')[:80]!r}, the level has over "
                f"{MAX_TRIANGLES:,} triangles or {_MAX_VERTICES:,} vertices, counting every copy"
            )
        if (index := node["mesh"].integer()) not in self._meshes:
            self._meshes[index] = [self._skin(primitive) for primitive in primitives]
        return tuple(skin.moved(copy) for skin in self._meshes[index] for copy in copies)

    def _instances(self, node: Field) -> Floats:
        attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
        columns = {"TRANSLATION": [0, 1, 2], "ROTATION": [4, 5, 6, 3], "SCALE": [7, 8, 9]}
        counts = {self._accessors.count(attributes[name]) for name in columns if attributes[name]}
        if not counts:
            return np.eye(4)[None]
        if len(counts) > 1 or max(counts) > _MAX_INSTANCES:
            raise attributes.error(f"must all have one count, of at most {_MAX_INSTANCES:,}")
        parts = np.tile([0.0, 0, 0, 1, 0, 0, 0, 1, 1, 1], (max(counts), 1))
        for name, places in columns.items():
            if attributes[name]:
                parts[:, places] = self._accessors.floats(attributes[name], f"VEC{len(places)}")
        return composed(parts)

    def _skin(self, primitive: Field) -> Skin:
        reference, name, base = primitive["material"], NO_MATERIAL, _UNPAINTED
        if reference:
            name = self._names[reference.index_in(self._root["materials"])]
            if self._drawn:
                base = self._materials.read(reference)
                self._paints[name] = self._paint(reference.entry_of(self._root["materials"]), base)
        read = read_primitive(self._accessors, primitive, base)
        skin = Skin(name, read.positions, read.triangles)
        if not self._drawn:
            return skin
        # With no normals, the format asks for flat faces.
        normals = read.normals if primitive["attributes"]["NORMAL"] else None
        return replace(skin, normals=normals, uvs=read.uvs, colours=read.colours)

    def _paint(self, material: Field, base: Material) -> Paint:
        boost = material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"]
        emission = material["emissiveFactor"].numbers((0, 0, 0)) * boost.number(1.0)
        use = material["emissiveTexture"]
        glowing = self._materials.texture(use["index"]) if use else None
        return Paint(
            colour=base.colour[:3],
            opacity=base.colour[3],
            emission=_triple(np.maximum(emission, 0) * (bool(glowing) or not use)),
            roughness=material["pbrMetallicRoughness"]["roughnessFactor"].number(1.0),
            picture=base.texture.data if base.texture else None,
            emission_picture=glowing.data if glowing else None,
            alpha=material["alphaMode"].choice(("OPAQUE", "MASK", "BLEND"), "OPAQUE"),
            cutoff=material["alphaCutoff"].number(0.5),
            two_sided=material["doubleSided"].choice((False, True), False),
        )

    def _fov(self, reference: Field) -> float | None:
        if not reference:
            return None
        lens = reference.entry_of(self._root["cameras"])["perspective"]
        upright, aspect = lens["yfov"].number(0.8), lens["aspectRatio"].number(16 / 9)
        return degrees(2 * atan(tan(upright / 2) * aspect))

    def _light(self, node: Field) -> Light | None:
        if not (reference := node["extensions"]["KHR_lights_punctual"]["light"]):
            return None
        light = reference.entry_of(self._root["extensions"]["KHR_lights_punctual"]["lights"])
        kind = light["type"].choice(("directional", "point", "spot"))
        return Light(
            kind == "directional",
            _triple(np.clip(light["color"].numbers((1, 1, 1)), 0, 1)),
            max(light["intensity"].number(1.0), 0.0),
            degrees(light["spot"]["outerConeAngle"].number(0.785)) if kind == "spot" else 180.0,
        )


def _extras(field: Field) -> dict[str, Any]:
    extras = field["extras"].value
    return dict(extras) if isinstance(extras, dict) else {}


def _triple(values: Floats) -> Triple:
    x, y, z = values.tolist()
    return x, y, z
