"""The view of an image."""

from typing import Any

from panda3d.core import CardMaker

from sheliak.gameplay.hud import Image, Scope
from sheliak.gameplay.hud.colours import WHITE

from .view import Size, View

_RETRY_SECONDS = 0.25


class ImageView(View[Image]):
    def setup(self) -> None:
        self.live = True
        self._read_source = self.bind_text(self.widget.source)
        self._read_colour = self.bind_colour(self.widget.colour)
        self._holder = self.node.attach_new_node("picture")
        self._source = ""
        self._texture: Any = None
        self._retry_in = 0.0
        self._colour = WHITE

    def refresh(self, scope: Scope, dt: float) -> None:
        source = self._read_source(scope)
        self._retry_in -= dt
        if source != self._source or (self._texture is None and self._retry_in <= 0):
            self._source, self._retry_in = source, _RETRY_SECONDS
            texture = self.context.pictures.texture(source)
            if texture is not self._texture:
                self._texture = texture
                self.invalidate()
                self.repaint()
        self.context.moving |= self._texture is None
        if (colour := self._read_colour(scope)) != self._colour:
            self._colour = colour
            self._holder.set_color_scale(*colour)

    def content_size(self) -> Size:
        """The picture's own size; or, given one side, the other that keeps its shape."""
        if self._texture is None:
            return (0, 0)
        across, down = self._texture.get_x_size(), self._texture.get_y_size()
        width, height = self.widget.width, self.widget.height
        zoom = 1.0
        if not isinstance(width, str):
            zoom = width / across
        elif not isinstance(height, str):
            zoom = height / down
        return (self.context.pixels(across * zoom), self.context.pixels(down * zoom))

    def paint(self, width: int, height: int) -> None:
        self._holder.node().remove_all_children()
        if self._texture is None or width <= 0 or height <= 0:
            return
        across, down = self._texture.get_x_size(), self._texture.get_y_size()
        zoom = (max if self.widget.fit == "cover" else min)(width / across, height / down)
        wide, tall = min(across * zoom, width), min(down * zoom, height)
        u, v = wide / (across * zoom) / 2, tall / (down * zoom) / 2
        left, top = (width - wide) / 2, (height - tall) / 2
        card = CardMaker("picture")
        card.set_frame(left, left + wide, -top - tall, -top)
        card.set_uv_range((0.5 - u, 0.5 - v), (0.5 + u, 0.5 + v))
        self._holder.attach_new_node(card.generate()).set_texture(self._texture)
