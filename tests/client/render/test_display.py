import subprocess
import sys

import pytest

from sheliak.client.render import has_display, open_display
from sheliak.core import SheliakError
from tests.support.xvfb import virtual_display

WINDOW = """
from panda3d.core import WindowProperties
from sheliak.client.render import Stage, open_display
from sheliak.gameplay.maps import Map

display = open_display((320, 240))
assert display.quality == ("low" if display.software else "high")
stage = Stage(display)
stage.show_map(Map())
display.base.win.request_properties(WindowProperties.size(1280, 720))
while display.size != (1280, 720):
    display.render_frame()
stage.set_view((0, 0, 0), 0, 10, 90)
stage.update(0.1)
for _ in range(3):  # The driver resizes its own buffers a frame later.
    display.render_frame()
pixels = display.pixels().astype(int)
assert pixels.shape == (720, 1280, 3)
assert pixels.sum(axis=2).min() > 250, "the sky should fill the window"
assert abs(stage.project((1, 1, 0))[0] - 1) < 0.02
stage.close()
display.close()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can lack a display")
def test_no_window_is_tried_without_a_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert not has_display()
    with pytest.raises(SheliakError, match="DISPLAY is not set"):
        open_display()


def test_bad_settings_are_refused():
    with pytest.raises(SheliakError, match="did you mean 'high'"):
        open_display(offscreen=True, quality="hihg")
    with pytest.raises(SheliakError, match="16 to 8192"):
        open_display((0, 100), offscreen=True)


@pytest.mark.skipif(sys.platform != "linux", reason="the advice is for Linux")
def test_a_missing_driver_names_the_packages(monkeypatch, tmp_path):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    code = "from sheliak.client.render import open_display; open_display(offscreen=True)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert "apt install libgl1" in done.stderr
    assert "dnf install mesa-libGL" in done.stderr


def test_a_stage_follows_its_window_as_it_grows():
    with virtual_display(1280, 720) as x:
        game = x.start([sys.executable, "-c", WINDOW], stderr=subprocess.PIPE, text=True)
        _, errors = game.communicate(timeout=120)
        assert game.returncode == 0, errors
