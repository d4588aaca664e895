import runpy
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

from sheliak.core import SheliakError
from sheliak.motion import Clip, Skeleton
from sheliak.motion.matching import MatchSettings, build_database
from sheliak.motion.report import find_gaps, write_report
from tests.support.commands import sheliak
from tests.support.walks import write_walks

EXAMPLE = Path(__file__).parents[3] / "examples" / "motion_alone.py"
example = runpy.run_path(str(EXAMPLE))
LEGS, _ = example["made_up_clips"]()
walk = example["walk"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


def repeated(loop, times, drift=0.0):
    """A straight loop played over, and carried sideways by `drift` metres a frame."""
    frames = np.arange(60 * times + 1)
    roots = loop.roots[0] + np.outer(frames, loop.roots[1] - loop.roots[0] + (drift, 0, 0))
    return Clip(loop.rotations[frames % 60], roots, float(times))


def gaps(clips, **settings):
    database = build_database(LEGS, clips, MatchSettings(**settings))
    return {gap.movement: gap for gap in find_gaps(database)}


def test_gaps_are_what_the_clips_lack():
    found = gaps({"ahead": repeated(walk(1.2, 0), 3), "left": walk(1.2, 80)}, mirror=False)
    assert not {"Walking straight", "Walking, turning left"} & found.keys()
    assert {"Walking, turning right", "Standing", "Running straight", "Backwards"} <= found.keys()
    assert "corner to the right" in found["Walking, turning right"].advice


def test_mirroring_fills_the_other_side():
    assert "Walking, turning right" not in gaps({"left": walk(1.2, 80)})


def test_a_gap_says_how_much_there_is():
    gap = gaps({"stand": walk(0, 0)}, mirror=False)["Standing"]
    assert (gap.seconds, gap.wanted) == (1.0, 3.0)


def test_the_page_stands_alone_and_names_stay_text(tmp_path):
    name = '<script>alert("&")</script>\x1b\udc80'
    names = (*LEGS.names[:-1], "<img src=x>")
    skeleton = Skeleton(names, LEGS.parents, LEGS.offsets)
    settings = MatchSettings(feet=("foot_left", names[-1]))
    write_report(
        build_database(skeleton, {name: walk(1.2, 0)}, settings), tmp_path / "x.html", name
    )
    page = Page(tmp_path / "x.html")
    assert page.tags.count("svg") == 5 and not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert '<script>alert("&")</script>\\x1b\\udc80' in page.texts
    assert any("<img src=x>" in text for text in page.texts)
    assert not any(word in (tmp_path / "x.html").read_text("utf-8") for word in ("url(", "nan"))


def test_the_clip_that_skates_comes_first_with_its_slide(tmp_path):
    clips = {"firm": repeated(walk(0, 0), 2), "skating": repeated(walk(0, 0), 2, drift=0.003)}
    write_report(build_database(LEGS, clips), tmp_path / "x.html")
    texts = Page(tmp_path / "x.html").texts
    first, second = texts.index("skating"), texts.index("firm")
    assert "0.300" in texts[first:second] and "0.000" in texts[second:]
    assert any("stay in place" in text for text in texts)


def test_a_page_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(SheliakError, match=r"x\.html: cannot be written"):
        write_report(build_database(LEGS, {"walk": walk(1.2, 0)}), tmp_path / "no" / "x.html")


def test_the_example_runs_without_the_rest_of_the_framework():
    script = f"import runpy, sys; runpy.run_path({str(EXAMPLE)!r}, run_name='__main__')"
    script += "; print(*sys.modules)"
    *lines, summary, modules = sheliak(program=(sys.executable, "-c", script)).out.splitlines()
    assert "facing   90, playing 'walk 1.2" in lines[2] and lines[-1].endswith("'stand'")
    assert float(summary.split()[-4]) < 0.1
    packages = {name.split(".")[1] for name in modules.split() if name.startswith("sheliak.")}
    assert packages <= {"motion", "content", "geometry", "core"}
    assert "panda3d" not in modules and "rapier" not in modules


def test_the_example_takes_bvh_files(tmp_path, capsys):
    example["main"](sorted(write_walks(tmp_path).iterdir()))
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].endswith(("'walk'", "'tall'")) and lines[-2].endswith("'idle'")
