"""The container: a glTF's JSON, and the bytes that it refers to."""

import base64
import json
import os
import struct
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from ...core import SheliakError
from ..files import decoded, inside, located, read_bytes
from .fields import Field

MAX_FILE_BYTES = 256 * 2**20
MAX_DECODED_BYTES = 2**30
"""Buffers, images and the arrays made from them, in all."""
MAX_JSON_VALUES = 4_000_000

# Shading and lights change nothing that is read here, so a file may require them.
_HARMLESS = ("KHR_materials_", "KHR_lights_")
_SUPPORTED = ("KHR_mesh_quantization", "KHR_texture_transform")
_SUPPORTED_IN_LEVELS = ("EXT_mesh_gpu_instancing",)


class MissingFile(SheliakError):
    """A URI is allowed, but nothing can be read there."""


class Document:
    def __init__(self, path: Path, feature: Path | None = None) -> None:
        """A level's file may name others anywhere in its `feature`'s folder."""
        self.path, self._feature = path, feature
        self.files = [path]
        self.warnings: list[str] = []
        self._spent = 0
        self._buffers: dict[int, memoryview] = {}
        data = read_bytes(path, MAX_FILE_BYTES)
        text, self._binary = self._chunks(data) if data[:4] == b"glTF" else (data, None)
        self.root = Field(path, self._parsed(text))
        self._check_needs()

    def spend(self, size: int, field: Field) -> None:
        """Count bytes before they are allocated: a small file can ask for any number."""
        self._spent += size
        if self._spent > MAX_DECODED_BYTES:
            raise field.error(
                f"decoding this brings the file to {self._spent:,} bytes; "
                f"the limit is {MAX_DECODED_BYTES:,}"
            )

    def view(self, reference: Field) -> tuple[memoryview, Field]:
        """A buffer view's bytes, and its entry."""
        view = reference.entry_of(self.root["bufferViews"])
        buffer = self._buffer(view["buffer"])
        start = view["byteOffset"].integer(0)
        end = start + view["byteLength"].integer()
        if end > len(buffer):
            raise view.error(f"ends at byte {end:,}, but its buffer has {len(buffer):,}")
        return buffer[start:end], view

    def fetch(self, field: Field) -> bytes:
        """What a URI holds: its own data, or a file in the document's folder."""
        uri = field.text()
        if uri[:5].lower() == "data:":
            return _embedded(field)
        path = self._file(field)
        try:
            data = read_bytes(path, MAX_FILE_BYTES)
        except SheliakError as error:
            cause = str(error).rpartition(": ")[2]
            raise MissingFile(field.says(f"cannot read {uri[:200]!r}: {cause}")) from None
        self.spend(len(data), field)
        self.files.append(path)
        return data

    def has(self, field: Field) -> bool:
        """Whether there is anything at a URI."""
        return field.text()[:5].lower() == "data:" or os.path.isfile(self._file(field))

    def has_picture(self, field: Field) -> bool:
        """A level plays on without a picture that lies outside its feature, as its server does."""
        field.text()
        try:
            return self.has(field)
        except SheliakError as error:
            if self._feature is None:
                raise
            self.warnings.append(str(error))
            return False

    def _file(self, field: Field) -> Path:
        uri = field.text()
        if self._feature is not None:
            if found := located(self._feature, self.path.parent, unquote(uri[:4096])):
                return found
            raise field.error(f"{uri[:200]!r} leads out of the feature; copy the file in")
        if len(uri) > 4096 or (path := inside(self.path.parent, unquote(uri))) is None:
            raise field.error(f"{uri[:200]!r} is not inside this file's folder, so it is not read")
        return path

    def _buffer(self, reference: Field) -> memoryview:
        if (index := reference.index_in(self.root["buffers"])) not in self._buffers:
            buffer = reference.entry_of(self.root["buffers"])
            length = buffer["byteLength"].integer()
            if index == 0 and self._binary is not None and not buffer["uri"]:
                data = self._binary
            else:
                data = memoryview(self.fetch(buffer["uri"]))
            if len(data) < length:
                raise buffer["byteLength"].error(
                    f"is {length:,}, but there are only {len(data):,} bytes; is it cut short?"
                )
            self._buffers[index] = data[:length]
        return self._buffers[index]

    def _chunks(self, data: bytes) -> tuple[bytes, memoryview | None]:
        def error(part: str, cause: str) -> SheliakError:
            return SheliakError(f"{self.path}: GLB {part}: {cause}")

        if len(data) < 20:
            raise error("header", f"the file has only {len(data)} bytes; is it cut short?")
        version, length = struct.unpack_from("<II", data, 4)
        if version != 2:
            raise error("header", f"this is version {version}; only version 2 is read")
        if length > len(data):
            cause = f"declares {length:,} bytes, but the file has {len(data):,}; is it cut short?"
            raise error("header", cause)
        chunks: dict[bytes, memoryview] = {}
        at = 12
        # JSON comes first and the buffer second. Later chunks belong to extensions.
        for number in range(2):
            if at + 8 <= length:
                size, kind = struct.unpack_from("<I4s", data, at)
                at += 8 + size
                if at > length:
                    raise error(f"chunk {number}", f"ends at byte {at:,} of {length:,}")
                chunks.setdefault(kind, memoryview(data)[at - size : at])
        if b"JSON" not in chunks:
            raise error("chunk 0", "must be the JSON")
        return bytes(chunks[b"JSON"]), chunks.get(b"BIN\0")

    def _parsed(self, data: bytes) -> object:
        if sum(data.count(sign) for sign in (b",", b"[", b"{")) > MAX_JSON_VALUES:
            raise SheliakError(
                f"{self.path}: too much JSON; the limit is {MAX_JSON_VALUES:,} values"
            )
        try:
            return json.loads(decoded(data).rstrip("\0\x1a"))
        except json.JSONDecodeError as error:
            cause = f"not a glTF's JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            raise SheliakError(f"{self.path}:{error.lineno}: {cause}") from None
        except RecursionError:
            raise SheliakError(f"{self.path}: the JSON is nested too deeply") from None
        except ValueError:
            raise SheliakError(f"{self.path}: a number in the JSON has too many digits") from None

    def _check_needs(self) -> None:
        version = self.root["asset"]["version"]
        if version.text().partition(".")[0] != "2":
            raise version.error(f"this is glTF {version.text()[:20]!r}; only version 2 is read")
        required = self.root["extensionsRequired"]
        names = [entry.text() for entry in required.items(64)]
        known = _SUPPORTED + (_SUPPORTED_IN_LEVELS if self._feature else ())
        if lacking := [n for n in names if n not in known and not n.startswith(_HARMLESS)]:
            listed = ", ".join(repr(name[:80]) for name in lacking)
            raise required.error(f"not supported: {listed}; export the file without it")


def _embedded(field: Field) -> bytes:
    header, comma, payload = field.text().partition(",")
    if not comma:
        raise field.error("a data URI needs a comma before its data")
    try:
        data = unquote_to_bytes(payload)
        if not header.lower().endswith(";base64"):
            return data
        data = data.translate(None, b" \t\r\n").rstrip(b"=")
        return base64.b64decode(data + b"=" * (-len(data) % 4), b"-_", validate=True)
    except ValueError:
        raise field.error("its data is not valid base64") from None
