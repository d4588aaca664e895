"""Typefaces, each rasterised for one size in pixels, and the fitting of text into a width."""

from bisect import bisect_right
from pathlib import Path

import font_source_sans_pro
from panda3d.core import DynamicTextFont, Filename, SamplerState, TextNode

LINE_HEIGHT = 1.22
CAP_HEIGHT = 0.66
ELLIPSIS = "…"
_LARGEST_RASTER = 256
_FILES = Path(font_source_sans_pro.__file__).parent / "files"


class Face:
    def __init__(self, weight: str, italic: bool, pixels: int, tracking: int, halo: bool) -> None:
        style = ("" if weight == "regular" else weight.title()) + ("It" if italic else "")
        path = _FILES / f"SourceSansPro-{style or 'Regular'}.otf"
        font = self.font = DynamicTextFont(Filename.from_os_specific(str(path)))
        raster = min(pixels, _LARGEST_RASTER)
        font.set_scale_factor(1)
        font.set_pixels_per_unit(raster)
        page = 256 if raster <= 40 else 512 if raster <= 120 else 1024
        font.set_page_size(page, page)
        font.set_minfilter(SamplerState.FT_linear)
        font.set_magfilter(SamplerState.FT_linear)
        if halo:
            # In points, of which the font has ten to its size.
            font.set_outline((1, 1, 1, 1), 10 * (2.0 + pixels / 24) / pixels, 0.75)
        self.pixels = pixels
        self.drift = (font.get_texture_margin() - 0.5) * pixels / raster
        """Panda3D puts glyphs this far right and down. Undone, texels fall on pixels."""
        self.line_height = round(pixels * LINE_HEIGHT)
        self.baseline = round((self.line_height + pixels * CAP_HEIGHT) / 2)
        font.set_line_height(self.line_height / pixels)
        self._tracked = tracking > 0
        # Panda3D has no letter spacing, so tracked text has a narrow space after each letter.
        font.set_space_advance((tracking or round(pixels * 0.22)) / pixels)
        self._ruler = TextNode("ruler")
        self._ruler.set_font(font)

    def covers(self, text: str) -> bool:
        return text.isascii() or all(map(self._has, text))

    def spelled(self, line: str) -> str:
        """A line as a text node needs it."""
        return " ".join(line.replace(" ", "\xa0")) if self._tracked else line

    def width(self, line: str) -> int:
        if line.isascii() and not line.isspace():
            # Adding up the advances is far quicker than laying the line out.
            width = self._ruler.calc_width(self.spelled(line).rstrip(" "))
        else:
            self._ruler.set_wtext(self.spelled(line))
            width = self._ruler.get_width()
        return int(width * self.pixels + 0.5)

    def fit(self, text: str, width: int, most_lines: int) -> list[str]:
        """Wrap at spaces where there are any, and end with an ellipsis if something is left out."""
        if not self.covers(text):
            text = "".join([sign if self._has(sign) else "?" for sign in text])
        if most_lines == 1:
            text = text.replace("\n", " ")
        waiting = text.split("\n")[::-1]
        lines: list[str] = []
        while waiting:
            line = waiting.pop()
            fits = len(line) <= width and self.width(line) <= width
            if len(lines) + 1 == most_lines and (waiting or not fits):
                return [*lines, line[: self._room(line, width, ELLIPSIS)].rstrip() + ELLIPSIS]
            if not fits:
                end = max(self._room(line, width, ""), 1)
                if (space := line.rfind(" ", 0, end + 1)) > 0:
                    end = space
                if rest := line[end:].lstrip():
                    waiting.append(rest)
                line = line[:end]
            lines.append(line)
        return lines

    def _room(self, line: str, width: int, ending: str) -> int:
        """How many characters fit before `ending`."""
        counts = range(1, min(len(line), 8 * width // self.pixels + 1) + 1)
        return bisect_right(counts, width, key=lambda count: self.width(line[:count] + ending))

    def _has(self, sign: str) -> bool:
        return sign.isascii() or self.font.get_glyph(ord(sign)) != self.font.get_glyph(0xFFFF)


class Fonts:
    def __init__(self) -> None:
        self._faces: dict[tuple[str, bool, int, int, bool], Face] = {}

    def face(self, weight: str, italic: bool, pixels: int, tracking: int, halo: bool) -> Face:
        key = (weight, italic, pixels, tracking, halo)
        if key not in self._faces:
            self._faces[key] = Face(*key)
        return self._faces[key]

    def clear(self) -> None:
        """Empty the glyph pages, which Panda3D would otherwise keep long after their fonts."""
        for face in self._faces.values():
            for page in face.font.get_pages():
                page.release_all()
                page.clear()
            face.font.clear()
        self._faces.clear()
