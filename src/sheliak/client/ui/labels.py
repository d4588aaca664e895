"""The view of a label."""

from panda3d.core import TextNode

from sheliak.gameplay.hud import Label, Scope
from sheliak.gameplay.hud.colours import WHITE

from .canvas import blend
from .fonts import Face
from .view import ALIGNMENTS, Size, View

_HALO = (0.03, 0.05, 0.1, 0.7)


class LabelView(View[Label]):
    def setup(self) -> None:
        label, pixels = self.widget, self.context.pixels
        self._origin = self.node.attach_new_node("origin")
        # The halo is a pass of its own, or each letter's would darken the letter before.
        self._passes = [
            self._origin.attach_new_node(TextNode("text")) for _ in range(1 + label.halo)
        ]
        self._use_face(label.italic)
        if label.halo:
            self._passes[0].set_color_scale(*_HALO)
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
            if self.widget.italic and not (source.isascii() and self._source.isascii()):
                # The italics have fewer alphabets than the upright faces.
                self._use_face(self._find_face(italic=True, halo=False).covers(source))
            self._source, face = source, self._face
            self._lines = face.fit(source, self._limit, self.widget.lines)
            size = (max(map(face.width, self._lines)), face.line_height * len(self._lines))
            if size != self._size:
                self._size = size
                self.invalidate()
            self.repaint()
        if (colour := self._read_colour(scope)) != self._colour:
            self._colour = colour
            paler = blend(colour, (1.0, 1.0, 1.0, colour[3]), self.widget.lighten)
            self._passes[-1].set_color_scale(*paler)

    def content_size(self) -> Size:
        return self._size

    def paint(self, width: int, height: int) -> None:
        face, lines, (used, tall) = self._face, self._lines, self._size
        if used > width:
            lines = face.fit(self._source, width, len(lines))
            used = max(map(face.width, lines))
        self.text = "\n".join(lines)
        share = ALIGNMENTS[self.widget.align]
        if len(lines) > 1 and share:
            left, align = int(width * share), TextNode.A_right if share == 1 else TextNode.A_center
        else:
            # Placed by its left edge, a line falls on whole pixels.
            left, align = int((width - used) * share), TextNode.A_left
        for path in self._passes:
            path.node().set_align(align)
            path.node().set_wtext("\n".join(map(face.spelled, lines)))
        baseline = (height - tall) // 2 + face.baseline
        self._origin.set_pos(left - face.drift, 0, face.drift - baseline)

    def _find_face(self, *, italic: bool, halo: bool) -> Face:
        label, pixels = self.widget, self.context.pixels
        size, tracking = max(pixels(label.size), 4), pixels(label.size * label.tracking)
        return self.context.fonts.face(label.weight, italic, size, tracking, halo)

    def _use_face(self, italic: bool) -> None:
        self._face = self._find_face(italic=italic, halo=False)
        self._origin.set_scale(self._face.pixels)
        self._passes[-1].node().set_font(self._face.font)
        if self.widget.halo:
            self._passes[0].node().set_font(self._find_face(italic=italic, halo=True).font)
