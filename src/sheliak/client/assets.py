"""What the window builds from a replica's assets: level art, rigs, props, sounds and pictures."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from panda3d.core import Filename, PNMImage, Texture

from sheliak.content import Library
from sheliak.content.ids import split_id
from sheliak.content.staging import Metered
from sheliak.core import Actor, SheliakError, Triple
from sheliak.gameplay import Experience
from sheliak.gameplay.items.definitions import Item
from sheliak.generate import Body, Prop
from sheliak.generate.interactions import Interaction
from sheliak.generate.sounds import Sound
from sheliak.motion import AnimationStyle, Animator, Montage, PropModel, Rig

from .audio import Audio
from .looks import likely_looks
from .portraits import body_portrait, prop_portrait
from .render import MapArt, build_map_art

_ICON_SIZE = (256, 96)
_LARGEST_PICTURE = 4096
_DRAWN = ("bodies", "props", "sounds", "visuals")
_KEPT_BY_RIGS = ("clips", "montages", "animation_styles")

log = logging.getLogger("sheliak.animation")


class Assets:
    """Builds each thing once: while loading if the experience names it, or else on first use."""

    def __init__(self, audio: Audio) -> None:
        self.library: Library
        self.art: MapArt | None = None
        self.own_body: tuple[Rig, Callable[[int], bool]] | None = None
        """A body that the player has brought, and whether an actor's id is the player's."""
        self._audio = audio
        self._built: dict[str, Any] = {}
        self._pictures: dict[str, Any] = {}
        self._styles: dict[str, str] = {}
        """For each body, a style that it has rehearsed."""

    def jobs(self, experience: Experience) -> Iterator[tuple[str, Callable[[], Any]]]:
        def light(report: Callable[[float], object]) -> None:
            self.art = build_map_art(experience.map, report)

        if self.art is None:
            yield "Lighting the level", Metered(light)
        loaded = [self.library.get(asset_id) for asset_id in self.library.loaded]
        for asset in loaded:
            if isinstance(asset, Body | Prop):
                yield "Building characters and props", partial(self._build, asset)
            elif isinstance(asset, Item) and asset.equipment and (prop := asset.equipment.prop):
                # Or the kill feed would stall a frame to draw it.
                yield "Building characters and props", partial(self.picture, prop.id, (1, 1, 1))
        if self.own_body is not None:
            yield "Teaching your character to move", partial(Animator, self.own_body[0])
        for body_id, style_id in likely_looks(loaded):
            yield "Teaching characters to move", partial(self._rehearse, body_id, style_id)
        montages = [asset for asset in loaded if isinstance(asset, Montage)]
        yield "Fitting clips to bodies", partial(self._fit, montages)
        for asset in loaded:
            if isinstance(asset, Interaction):
                yield "Rehearsing paired moves", partial(self._fit_interaction, asset)
        sounds = [asset for asset in loaded if isinstance(asset, Sound)]
        yield "Making sounds", lambda: list(map(self._audio.prepare, sounds))

    def revised(self, draft: Library, changed: Sequence[str], *, relit: bool) -> "Assets | None":
        """A copy that lacks what edited assets have outdated. None if nothing drawn is edited."""
        kinds = {split_id(asset_id)[1] for asset_id in changed}
        if not relit and kinds.isdisjoint((*_DRAWN, *_KEPT_BY_RIGS)):
            return None
        other = Assets(self._audio)
        other.library, other.own_body = draft, self.own_body
        other.art = None if relit else self.art
        rigs_stand = kinds.isdisjoint(_KEPT_BY_RIGS)
        other._built = {
            asset_id: model
            for asset_id, model in self._built.items()
            if asset_id not in changed and (rigs_stand or not isinstance(model, Rig))
        }
        return other

    def rig(self, body_id: str) -> Rig:
        rig: Rig = self._build(self.library.get(body_id, Body))
        return rig

    def rig_for(self, actor: Actor, body_id: str) -> Rig:
        if self.own_body is not None and actor.kind == "pawn" and self.own_body[1](actor.id):
            return self.own_body[0]
        return self.rig(body_id)

    def prop(self, prop_id: str) -> PropModel:
        model: PropModel = self._build(self.library.get(prop_id, Prop))
        return model

    def icon(self, prop_id: str) -> Any:
        """A prop's outline, or None if the id names no prop."""
        if prop_id not in self.library.ids("props"):
            return None
        return self.library.get(prop_id, Prop).silhouette(*_ICON_SIZE)

    def picture(self, name: str, team: Triple) -> Any:
        """A body (`ID`, `ID#head`) or a prop (`ID`, `ID#lit`); None if the id names neither."""
        if name not in self._pictures:
            self._pictures[name] = self._draw(*name.partition("#")[::2], team)
        return self._pictures[name]

    def _draw(self, asset_id: str, how: str, team: Triple) -> Any:
        if asset_id in self.library.ids("bodies"):
            return body_portrait(self._animator(asset_id), team, head=how == "head")
        if how == "lit" and asset_id in self.library.ids("props"):
            return prop_portrait(self.prop(asset_id).mesh, team)
        return self.icon(asset_id)

    def _animator(self, body_id: str) -> Animator:
        style_id = self._styles.get(body_id)
        style = self.library.get(style_id, AnimationStyle) if style_id else None
        return Animator(self.rig(body_id), style)

    def _rehearse(self, body_id: str, style_id: str) -> None:
        """A rig's first animator in each style builds the motion that the rest share."""
        self._styles[body_id] = style_id
        self._animator(body_id)

    def _rigs(self) -> list[Rig]:
        built = [model for model in self._built.values() if isinstance(model, Rig)]
        return [self.own_body[0], *built] if self.own_body else built

    def _fit_interaction(self, interaction: Interaction) -> None:
        for rig in self._rigs():
            interaction.fit(rig.skeleton)

    def _fit(self, montages: list[Montage]) -> None:
        """Retarget clips now, so that a wrong file or name is an error of the load."""
        rigs = self._rigs()
        for montage in montages:
            errors = []
            for rig in rigs:
                try:
                    rig.clip_of(montage)
                except SheliakError as error:
                    if montage.file is not None:
                        raise SheliakError(f"{montage.id}: {error}") from None
                    errors.append(error)
            # It may be meant for a body that is not in this match.
            if errors and len(errors) == len(rigs):
                log.warning("%s: %s", montage.id, errors[0])

    def _build(self, asset: Body | Prop) -> Any:
        if asset.id not in self._built:
            self._built[asset.id] = asset.build()
        return self._built[asset.id]


def read_body(path: Path | None) -> Rig | None:
    """The character in a file that a player has brought."""
    return None if path is None else Body(file=Path(path)).build()


def read_picture(path: Path) -> Any:
    """A picture file as rows of RGBA, top first; None if it cannot be read or is too large."""
    image, name = PNMImage(), Filename.from_os_specific(str(path))
    if not image.read_header(name) or max(image.size) > _LARGEST_PICTURE or not image.read(name):
        return None
    image.set_maxval(255)
    image.make_rgb()
    if not image.has_alpha():
        image.add_alpha()
        image.alpha_fill(1.0)
    texture = Texture()
    texture.set_auto_texture_scale(0)
    texture.load(image)
    pixels = np.frombuffer(bytes(texture.get_ram_image_as("RGBA")), np.uint8)
    return pixels.reshape(texture.get_y_size(), texture.get_x_size(), 4)[::-1]
