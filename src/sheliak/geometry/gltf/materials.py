"""The base colour of a glTF's materials."""

from typing import NamedTuple

import numpy as np

from ..transforms import Floats
from .document import Document, MissingFile
from .fields import Field

_SIGNATURES = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"RIFF": "image/webp",
    b"BM": "image/bmp",
    b"DDS ": "image/vnd.ms-dds",
}


class Texture(NamedTuple):
    """An image, still encoded as its file had it."""

    data: bytes
    mime_type: str

    @classmethod
    def of(cls, data: bytes, stated: str = "application/octet-stream") -> "Texture":
        """The first bytes decide the type, since exporters mislabel images."""
        found = (kind for start, kind in _SIGNATURES.items() if data.startswith(start))
        return cls(data, next(found, stated))

    def __repr__(self) -> str:
        return f"<Texture {self.mime_type}, {len(self.data)} bytes>"


class Material(NamedTuple):
    colour: tuple[float, float, float, float]
    """Linear."""
    texture: Texture | None
    uv_set: int
    uv_matrix: Floats
    """3 × 2: (u, v, 1) times this is a place in the texture."""


class Materials:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._images: dict[int, Texture | None] = {}

    def read(self, reference: Field) -> Material:
        """A missing reference gives plain white."""
        material = reference.entry_of(self._document.root["materials"]) if reference else reference
        shading = material["pbrMetallicRoughness"]
        factor, use = shading["baseColorFactor"], shading["baseColorTexture"]
        if older := material["extensions"]["KHR_materials_pbrSpecularGlossiness"]:
            factor, use = older["diffuseFactor"], older["diffuseTexture"]
        red, green, blue, alpha = np.clip(factor.numbers((1, 1, 1, 1)), 0, 1).tolist()
        change = use["extensions"]["KHR_texture_transform"]
        angle = change["rotation"].number(0.0)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        scaled = change["scale"].numbers((1, 1))[:, None] * turn
        return Material(
            (red, green, blue, alpha),
            self.texture(use["index"]) if use else None,
            change["texCoord"].integer(use["texCoord"].integer(0)),
            np.vstack((scaled, change["offset"].numbers((0, 0)))),
        )

    def check_files(self) -> None:
        """Warn of every image file that is not there, used or not."""
        for image in self._document.root["images"].items(4096):
            if image["uri"] and not self._document.has_picture(image["uri"]):
                note = f"the image {image['uri'].text()[:200]!r} is missing"
                self._document.warnings.append(image["uri"].says(note))

    def texture(self, reference: Field) -> Texture | None:
        root = self._document.root
        texture = reference.entry_of(root["textures"])
        if not (source := texture["source"]):
            self._document.warnings.append(texture.says("has no PNG or JPEG image"))
            return None
        if (index := source.index_in(root["images"])) not in self._images:
            self._images[index] = self._image(source.entry_of(root["images"]))
        return self._images[index]

    def _image(self, image: Field) -> Texture | None:
        if image["bufferView"]:
            view, _ = self._document.view(image["bufferView"])
            self._document.spend(len(view), image)
            data = bytes(view)
        elif not self._document.has_picture(image["uri"]):
            return None
        else:
            try:
                data = self._document.fetch(image["uri"])
            except MissingFile as error:
                self._document.warnings.append(str(error))
                return None
        return Texture.of(data, image["mimeType"].text("application/octet-stream"))
