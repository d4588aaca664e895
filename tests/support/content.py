"""A tiny game's classes, and features written to disk, for the content tests."""

from enum import Enum
from textwrap import dedent
from typing import Annotated, Any, ClassVar, Literal

import pytest
from pydantic import Field

from sheliak.content import (
    Action,
    Bundle,
    Catalog,
    ContentError,
    Definition,
    Experience,
    FeatureFile,
    Library,
    Of,
    Ref,
    Template,
)
from sheliak.core import Component, Curve, Handle, Tag, TagQuery


class Sound(Definition):
    asset_type: ClassVar[str] = "sounds"
    volume: float = 1.0


class Shape(Definition):
    asset_type: ClassVar[str] = "shapes"
    radius: float = 1.0


class Effect(Definition):
    asset_type: ClassVar[str] = "effects"
    seconds: float = 0.0
    then: "Effect | None" = None


class Burn(Effect):
    heat: int = 1


class Mode(Enum):
    SINGLE = "single"
    BURST = "burst"


class Weapon(Definition):
    damage: float
    magazine: Annotated[int, Field(ge=1)] = 30
    mode: Mode = Mode.SINGLE
    falloff: Curve = Curve(1.0)


class Item(Definition):
    asset_type: ClassVar[str] = "items"
    title: str = ""
    weapon: Weapon | None = None
    tags: tuple[Tag, ...] = ()
    slots: tuple[str, ...] = ("hand",)
    needs: TagQuery | None = None
    effects: tuple[Effect, ...] = ()
    power: float | Weapon = 0.0
    hand: Literal["left", "right"] = "right"
    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)
    by_team: dict[int, float] = Field(default_factory=dict)
    extra: dict[str, Any] = Field(default_factory=dict)
    mesh: FeatureFile | None = None
    sound: Annotated[Ref[Any] | None, Of("sounds"), Bundle.CLIENT] = None
    shape: Annotated[Ref[Shape], Bundle.SERVER] | None = None
    parts: Annotated[tuple[Ref["Item"], ...], Bundle.EQUIPPED] = ()
    upgrade: Ref["Item"] | None = None
    hum: Annotated[Definition | None, Of("sounds")] = None


class Map(Definition):
    asset_type: ClassVar[str] = "maps"


class Screen(Definition):
    asset_type: ClassVar[str] = "hud"


class Pawn(Template):
    asset_type: ClassVar[str] = "pawns"


class Legs(Component):
    speed: float = 5.0
    grip: Curve = Curve(1.0)
    step: Annotated[Ref[Sound] | None, Bundle.CLIENT] = None


class Hands(Component):
    item: "Item | None" = None
    marks: list[Tag] = []  # noqa: RUF012


class Badge(Component):
    number: int


class Note(Action):
    """Writes to the target, a list."""

    text: str
    fails: Literal["never", "apply", "undo"] = "never"

    def apply(self, target):
        if self.fails == "apply":
            raise RuntimeError("out of ink")
        target.append(f"+{self.text}")

        def undo():
            target.append(f"-{self.text}")
            if self.fails == "undo":
                raise RuntimeError("smudged")

        return Handle(undo)


class GameMode(Experience):
    asset_type: ClassVar[str] = "experiences"
    items: tuple[Item, ...] = ()


CLASSES = (Sound, Shape, Effect, Burn, Item, Map, Screen, Pawn, Legs, Hands, Badge, Note, GameMode)


class Disk:
    """A folder of features."""

    def __init__(self, root):
        self.root = root.resolve()

    def write(self, path, text=""):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        data = text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
        file.write_bytes(data)
        return file

    def feature(self, name, files=(), manifest=""):
        """Keys of `files` with no extension get `.toml`. `manifest` starts on line 3."""
        self.write(f"{name}/feature.toml", f'format = 1\nname = "{name}"\n{manifest}\n')
        for path, text in dict(files).items():
            self.write(f"{name}/{path}" if "." in path else f"{name}/{path}.toml", text)

    def catalog(self, **options):
        return Catalog([self.root], CLASSES, **options)

    def library(self, role="both", **options):
        return Library(self.catalog(**options), role)

    def errors(self, call=None):
        """The lines that `call`, or a check of everything, reports, with short paths."""
        with pytest.raises(ContentError) as caught:
            call() if call else self.catalog().check()
        return (
            str(caught.value).replace("\\", "/").replace(f"{self.root.as_posix()}/", "").split("\n")
        )
