"""The variants that docs/experiences.md shows are as short as it says, and change the game."""

import re
from pathlib import Path

import pytest

from sheliak import Match
from sheliak.content import ContentError
from sheliak.match import check_content, open_catalog

PAGE = Path(__file__).parents[2] / "docs/experiences.md"


@pytest.fixture
def documented(disk):
    """Writes a feature from the page, and gives each file's count of lines."""

    def write(feature):
        blocks = re.findall(rf"```toml\n# ({feature}/\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.S)
        for path, text in blocks:
            disk.write(path, text)
        assert check_content(open_catalog(disk.root), [feature])[2:] == ((), ())
        return {path: len(text.splitlines()) for path, text in blocks}

    return write


def test_a_weapon_variant_is_five_lines_with_its_manifest(disk, documented):
    assert sum(documented("heavy").values()) <= 5
    arm = 'shooter:pawns/mannequin.components.Loadout.items=["cannon"]'
    hits = []
    with Match("elimination", seed=1, bots=8, catalog=open_catalog(disk.root, [arm])) as match:
        match.listen("Damage", hits.append)
        while not any(hit.item == "heavy:items/cannon" for hit in hits):
            assert match.scene.clock.now < 60
            match.step()
    assert hits[-1].amount > 40


def test_a_mode_variant_is_fifteen_lines_with_its_manifest_and_listing(disk, documented):
    assert sum(documented("duel").values()) <= 15
    deaths = []
    with Match("duel", seed=1, catalog=open_catalog(disk.root)) as match:
        match.listen("Death.Started", deaths.append)
        while not match.finished:
            assert match.scene.clock.now < 300
            match.step()
        assert len(match.game.players) == 2
        assert max(match.game.state.scores.values()) == 3 <= len(deaths)


def test_only_the_command_line_may_point_a_shipped_asset_at_a_users(disk, documented):
    documented("heavy")
    disk.feature("stranger", {"items/a": 'extends = "cannon"'})
    [error] = check_content(open_catalog(disk.root), ["stranger"]).errors
    assert "does not depend on" in error.cause
    with pytest.raises(ContentError, match="did you mean 'cannon'"):
        open_catalog(disk.root, ['shooter:pawns/mannequin.components.Loadout.items=["canon"]'])
