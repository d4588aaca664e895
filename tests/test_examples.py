"""The one-idea examples, run as a reader would."""

import re
import runpy

import pytest

from tests.support.matches import ROOT

EXAMPLES = ROOT / "examples"


@pytest.fixture
def output_of(capsys):
    def run(name):
        runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_index_names_every_example():
    index = (EXAMPLES / "README.md").read_text()
    examples = [*EXAMPLES.glob("*.py"), *(path.parent for path in EXAMPLES.glob("*/feature.toml"))]
    assert [path.name for path in examples if f"]({path.name}" not in index] == []


def test_a_key_in_pygame_burns_the_near_orc(monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    space = pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE)
    script = {1: space, 5: space, 40: pygame.event.Event(pygame.QUIT)}

    class ScriptedClock:
        frame = 0

        def tick(self, _rate):
            self.frame += 1
            if self.frame in script:
                pygame.event.post(script[self.frame])
            return 100

    monkeypatch.setattr(pygame.time, "Clock", ScriptedClock)
    try:
        _, orcs = runpy.run_path(str(EXAMPLES / "abilities_in_pygame.py"))["main"]()
    finally:
        pygame.quit()
    assert [orc["Health"] for orc in orcs] == [35, 100, 100]
    assert "Fire!\nNot now: " in capsys.readouterr().out


def test_the_postman_interrupts_the_dogs_doze(output_of):
    deeds = re.findall(r"Rex (\w+)", output_of("trees_alone"))
    assert deeds == ["lies", "gets", "barks", "barks", "barks", "lies", "gets"]


def test_a_loaded_world_ends_as_the_first_does(output_of):
    assert output_of("save_and_load").count("from 76 to 44") == 2


def test_the_walker_goes_round_the_pit(output_of):
    rows = output_of("navigation_alone").split()
    assert "o" in rows[4][4:6] + rows[5][4:6] and "o" in rows[1][7:] + rows[2][7:]


def test_the_scripted_player_fires(output_of):
    assert int(re.search(r"fired (\d+)", output_of("scripted_player"))[1]) > 20


@pytest.mark.slow
def test_a_harder_hitting_rifle_kills_more(output_of):
    weak, strong = map(int, re.findall(r"(\d+) kills", output_of("compare_balance")))
    assert strong > weak
