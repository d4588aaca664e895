import re
from pathlib import Path

import pytest

from sheliak.abilities import Ability, Activation, schema
from sheliak.content import parse_definition
from sheliak.core import Component

PAGES = [Path(__file__).parents[2] / "docs" / name for name in ("abilities.md", "phases.md")]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    exec("\n".join(blocks(page, "python")), {"__name__": "example"})
    for text in blocks(page, "toml"):
        folder = text.removeprefix("# ").split("/")[0]
        kind = next(kind for kind in schema.CLASSES if kind.asset_type == folder)
        assert isinstance(parse_definition(kind, text, schema.CLASSES), kind)


def test_a_dash_drives_its_avatar_unless_the_commit_fails(world):
    launches = []

    class Movement(Component):
        launch = launches.append

    class Dash(Ability):
        speed: float = 14.0

        async def run(self, use: Activation) -> None:
            use.commit()
            use.avatar.get(Movement).launch(use.avatar.forward * self.speed)
            await use.wait(0.2)

    hero = world.add(world.scene.spawn(Movement()), Stamina=1)
    assert hero.grant(Dash).activate()
    hero.activated.connect(lambda use: hero.set_base("Stamina", 0))
    hero.grant(Dash(cost={"Stamina": 1})).activate()
    world.advance(0.2)
    assert ([tuple(launch) for launch in launches], hero.running) == ([(0, 14, 0)], ())
