import re
import subprocess
import sys
from pathlib import Path

import pytest

from sheliak.content import ContentError, parse_definition
from sheliak.gameplay.hud import Crosshair, Fade, Label, List, Widget
from sheliak.gameplay.hud.schema import CLASSES
from sheliak.generate.sounds import Sound
from sheliak.generate.sounds.schema import CLASSES as SOUND_CLASSES
from tests.support.hud import shipped_widgets


def test_the_shipped_widgets_load():
    assert {"front_end", "pause_menu", "crosshair", "kill_feed"} <= shipped_widgets().keys()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('text = "{a:clok}"', "did you mean 'clock'"),
        ('visible = "a and"', "a value is missing"),
        ('colour = "#12345"', "is not a colour"),
        ('colour = "3"', "is not a colour"),
        ('colour = "red"', "write '#"),
        ('opacity = "#white"', "is not a number"),
        ("opacity = nan", "finite"),
        ('width = "wide"', "'auto', 'fill'"),
        ("width = -1", "from 0 to"),
        ("size = 1e9", "200"),
    ],
)
def test_a_bad_field_is_reported_with_its_line(line, cause):
    text = "" if line.startswith("text") else 'text = "x"'
    source = f'type = "Panel"\n[[children]]\ntype = "Label"\n{line}\n{text}'
    with pytest.raises(ContentError) as error:
        parse_definition(Widget, source, CLASSES)
    (problem,) = error.value.problems
    assert problem.line == 4 and cause in problem.cause


def test_nested_lists_cannot_ask_for_endless_widgets():
    inner = List(items="item.rows", row=Label(text="x"), limit=500)
    with pytest.raises(ValueError, match="could show 250501 widgets"):
        List(items="rows", row=inner, limit=500)


def test_a_fade_rises_holds_and_falls():
    fade = Fade(age="age", rise=0.2, hold=1.0, fall=0.4)
    ages = (None, -1, 0.1, 1.2, 1.5, 9)
    assert [fade.opacity(age) for age in ages] == pytest.approx([0, 0, 0.5, 1, 0.25, 0])
    assert Fade(age="age").opacity(1e6) == 1


def test_a_cone_as_wide_as_the_view_reaches_the_edge_of_the_screen():
    assert Crosshair.radius(80, 80, 1280) == pytest.approx(640)
    assert Crosshair.radius(2, 90, 1280) == pytest.approx(11.17, abs=0.01)


def test_the_schema_loads_no_renderer():
    script = "import sys, sheliak.gameplay.hud.schema; sys.exit('panda3d' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_manuals_examples_load():
    manual = (Path(__file__).parents[3] / "docs" / "hud.md").read_text("utf-8")
    *widgets, sound = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert [parse_definition(Widget, one, CLASSES).count() for one in widgets] == [2, 3, 33]
    assert parse_definition(Sound, sound, SOUND_CLASSES).render().max() > 0.3
