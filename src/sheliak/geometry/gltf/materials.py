from typing import NamedTuple


class Texture(NamedTuple):
    data: bytes
    mime_type: str
