"""The window, or an offscreen stand-in for it."""

import builtins
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from panda3d import core as p3d

from sheliak.core import SheliakError, did_you_mean
from sheliak.core.storage import atomic_write

from .quality import QUALITIES

_MAX_SIDE = 8192
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "basic render")
_UNUSED_TASKS = ("resetPrevTransform", "ivalLoop", "collisionLoop", "audioLoop")
_MERGED_TASKS = ("dataLoop", "eventManager", "garbageCollectStates")
_SWEEP_FRAMES = 10
_USES_X11 = sys.platform not in ("win32", "darwin")


class _Base(ShowBase):  # type: ignore[misc]
    _frames = 0

    def createBaseAudioManagers(self) -> None:
        """Sound opens its own device, and only when it is wanted."""

    def begin_frame(self, task: Any) -> Any:
        """Does the work of `_MERGED_TASKS`, which costs far less as one task."""
        self.devices.update()
        self.dgTrav.traverse(self.dataRootNode)
        self.eventMgr.doEvents()
        self._frames += 1
        if not self._frames % _SWEEP_FRAMES:
            p3d.TransformState.garbage_collect()
            p3d.RenderState.garbage_collect()
        return task.cont


class Display:
    """Owns the process's one `ShowBase`. Made by `open_display`."""

    def __init__(self, base: Any, quality: str) -> None:
        self.base = base
        self.quality = quality
        self.software = _is_software(base.win)
        self._closed = False

    @property
    def size(self) -> tuple[int, int]:
        return self.base.win.get_x_size(), self.base.win.get_y_size()

    def resize(self, size: tuple[int, int], *, fullscreen: bool = False) -> None:
        """Ask for a size, or for the whole desktop. An offscreen display stays as it is."""
        window, pipe = self.base.win, self.base.pipe
        if hasattr(window, "request_properties"):
            desktop = (pipe.get_display_width(), pipe.get_display_height())
            size = desktop if fullscreen and all(desktop) else size
            window.request_properties(p3d.WindowProperties(size=size, fullscreen=fullscreen))

    def render_frame(self) -> None:
        """Handles events, runs tasks and draws."""
        # The task manager's own `step` also swaps the Ctrl-C handler twice, which is slow.
        self.base.taskMgr.mgr.poll()

    def pixels(self) -> NDArray[np.uint8]:
        """Draws, and returns rows × columns × RGB, top row first."""
        picture = self._capture()
        data = np.frombuffer(picture.get_ram_image_as("RGB"), np.uint8)
        return data.reshape(picture.get_y_size(), picture.get_x_size(), 3)[::-1].copy()

    def screenshot(self, path: Path | str) -> None:
        """Draws, and writes a JPEG if the name says so, or else a PNG."""
        path, image, encoded = Path(path), p3d.PNMImage(), p3d.StringStream()
        self._capture().store(image)
        image.remove_alpha()
        image.write(encoded, "shot.jpg" if path.suffix.lower() in (".jpg", ".jpeg") else "shot.png")
        try:
            with atomic_write(path) as stream:
                stream.write(encoded.data)
        except OSError as error:
            raise SheliakError(f"cannot write {path}: {error.strerror}") from None

    def _capture(self) -> Any:
        # Copied as the frame ends: what a window holds after its flip is undefined.
        picture, window = p3d.Texture("capture"), self.base.win
        window.add_render_texture(picture, p3d.GraphicsOutput.RTM_copy_ram)
        self.base.graphicsEngine.render_frame()
        window.clear_render_textures()
        if not picture.has_ram_image():
            raise SheliakError("cannot take a picture while the window is closed or minimised")
        return picture

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.base.destroy()


def has_display() -> bool:
    """Whether there is a desktop to open a window on."""
    return not _USES_X11 or bool(os.environ.get("DISPLAY"))


def open_display(
    size: tuple[int, int] = (1280, 720),
    offscreen: bool = False,
    title: str = "Sheliak",
    quality: str | None = None,
) -> Display:
    """`quality` is "high" or "low"; by default `SHELIAK_QUALITY`, or what suits the renderer."""
    quality = (quality or os.environ.get("SHELIAK_QUALITY", "")).lower()
    if quality and quality not in QUALITIES:
        hint = did_you_mean(quality, QUALITIES)
        raise SheliakError(f"the quality is 'high' or 'low', not {quality!r}{hint}")
    if not all(16 <= side <= _MAX_SIDE for side in size):
        raise SheliakError(f"each side of the picture must be 16 to {_MAX_SIDE} pixels, not {size}")
    # Left to itself, Panda3D would try the first screen, which may be someone else's.
    if not offscreen and not has_display():
        raise SheliakError("there is no display to open a window on: DISPLAY is not set")
    if hasattr(builtins, "base"):
        raise SheliakError("a display is already open in this process")

    _configure(size, title)
    module = "p3headlessgl" if offscreen and _USES_X11 else "pandagl"
    pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    if pipe is None or not pipe.is_valid():
        raise SheliakError(_cannot_draw(offscreen))
    quality = quality or _suited_quality(pipe)
    wanted = p3d.FrameBufferProperties()
    wanted.set_rgba_bits(8, 8, 8, 0)
    wanted.rgb_color, wanted.depth_bits, wanted.back_buffers = True, 24, 0 if offscreen else 1
    wanted.multisamples = 0 if offscreen else QUALITIES[quality].samples

    base = _Base(windowType="none")
    base.pipe, base.windowType = pipe, "offscreen" if offscreen else "onscreen"
    base.openMainWindow(type=base.windowType, fbprops=wanted, size=size, requireWindow=False)
    if base.win is None or not _runs_our_shaders(base.win.get_gsg()):
        base.destroy()
        raise SheliakError(_cannot_draw(offscreen))
    base.disableMouse()
    for task in (*_UNUSED_TASKS, *_MERGED_TASKS):
        base.taskMgr.remove(task)
    # Under this name, so that Panda3D removes it as it would its own.
    base.taskMgr.add(base.begin_frame, "eventManager")
    base.setBackgroundColor(0.04, 0.05, 0.08, 1)
    base.camNode.set_active(False)  # Each stage brings its own camera.
    return Display(base, quality)


def _configure(size: tuple[int, int], title: str) -> None:
    settings = {
        "win-size": f"{size[0]} {size[1]}",
        "window-title": " ".join(title.split()),
        "textures-power-2": "none",
        # Nearly every transform is new, so sharing them and sweeping them up only costs time.
        "transform-cache": "false",
        "print-pipe-types": "false",
        "notify-level-device": "fatal",
        "notify-level-x11display": "fatal",
        "notify-level-egldisplay": "fatal",
        "jpeg-quality": "88",
    }
    if sys.platform == "darwin":
        settings["gl-version"] = "3 2"  # macOS has modern GLSL only in the core profile.
    p3d.load_prc_file_data("sheliak", "".join(f"{k} {v}\n" for k, v in settings.items()))


def _suited_quality(pipe: Any) -> str:
    """Asks a tiny buffer who draws it, since a window's samples are fixed once it opens."""
    engine = p3d.GraphicsEngine.get_global_ptr()
    size, flags = p3d.WindowProperties.size(16, 16), p3d.GraphicsPipe.BF_refuse_window
    probe = engine.make_output(pipe, "probe", 0, p3d.FrameBufferProperties(), size, flags)
    if probe is None:
        return "high"
    software = _is_software(probe)
    engine.remove_window(probe)
    return "low" if software else "high"


def _is_software(output: Any) -> bool:
    renderer = output.get_gsg().get_driver_renderer().lower()
    return any(name in renderer for name in _SOFTWARE)


def _runs_our_shaders(gsg: Any) -> bool:
    version = gsg.get_driver_shader_version_major(), gsg.get_driver_shader_version_minor()
    return bool(version >= (1, 50))


def _cannot_draw(offscreen: bool) -> str:
    if not _USES_X11:
        return "cannot start OpenGL 3.2; update the graphics driver"
    where = (
        "" if offscreen else f" on the display {os.environ.get('DISPLAY')!r}; if that is running"
    )
    return (
        f"cannot start OpenGL 3.2{where}{':' if offscreen else ','} install its libraries\n"
        "  Debian, Ubuntu:  sudo apt install libgl1 libegl1 libgl1-mesa-dri libx11-6\n"
        "  Fedora:          sudo dnf install mesa-libGL mesa-libEGL mesa-dri-drivers libX11"
    )
