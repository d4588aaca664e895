"""The view of a label."""

from panda3d.core import TextNode

from sheliak.gameplay.hud import Label, Scope
from sheliak.gameplay.hud.colours import WHITE

from .view import ALIGNMENTS, Size, View


class LabelView(View[Label]):
    def setup(self) -> None:
        label, pixels = self.widget, self.context.pixels
        self._face = self.context.fonts.face(
            label.weight,
            label.italic,
            max(pixels(label.size), 4),
            pixels(label.size * label.tracking),
            label.halo,
        )
        self._glyphs = self._face.text_node()
        self._path = self.node.attach_new_node(self._glyphs)
        self._path.set_scale(self._face.pixels)
        self._read_text = self.bind_text(label.text)
        self._read_colour = self.bind_colour(label.colour)
        self._limit = pixels(label.max_width if isinstance(label.width, str) else label.width)
        self._source = ""
        self._colour = WHITE
        self._lines = [""]
        self._size = (0, self._face.line_height)
        self.text = ""
        """As it is drawn: wrapped and cut."""

    def refresh(self, scope: Scope, dt: float) -> None:
        if (source := self._read_text(scope)) != self._source:
            self._source, face = source, self._face
            self._lines = face.fit(source, self._limit, self.widget.lines)
            size = (max(map(face.width, self._lines)), face.line_height * len(self._lines))
            if size != self._size:
                self._size = size
                self.invalidate()
            self.repaint()
        if (colour := self._read_colour(scope)) != self._colour:
            self._colour = colour
            self._path.set_color_scale(*colour)

    def content_size(self) -> Size:
        return self._size

    def paint(self, width: int, height: int) -> None:
        face, lines, (used, tall) = self._face, self._lines, self._size
        if used > width:
            lines = face.fit(self._source, width, len(lines))
            used = max(map(face.width, lines))
        self.text = "\n".join(lines)
        self._glyphs.set_wtext("\n".join(map(face.spelled, lines)))
        share = ALIGNMENTS[self.widget.align]
        if len(lines) > 1 and share:
            self._glyphs.set_align(TextNode.A_right if share == 1 else TextNode.A_center)
            left = int(width * share)
        else:
            # Placed by its left edge, a line falls on whole pixels.
            self._glyphs.set_align(TextNode.A_left)
            left = int((width - used) * share)
        self._path.set_pos(left, 0, -((height - tall) // 2 + face.baseline))
