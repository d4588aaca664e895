"""`sheliak check`, on features as their makers write them."""

import json
import sys
import sysconfig
from pathlib import Path

import pytest

from sheliak.cli.terminal import failure_in_feature
from sheliak.content import ContentError, Library
from sheliak.match import check_content, open_catalog
from tests.support.commands import sheliak

ON_SHOOTER = 'dependencies = ["shooter"]\n'
WITH_CODE = f'{ON_SHOOTER}module = "rules"\n'
RIFLE = 'extends = "rifle"\nweapon.damage = 7\n'


def checked(disk, *features):
    """The errors and the warnings, with short paths."""
    report = check_content(open_catalog(disk.root), features or ["mine"])
    return [
        [str(one).replace("\\", "/").replace(f"{disk.root.as_posix()}/", "") for one in found]
        for found in (report.errors, report.warnings)
    ]


@pytest.mark.slow
def test_the_shipped_games_and_the_examples_have_no_error_or_warning():
    report = check_content(open_catalog(Path(__file__).parents[2] / "examples"))
    assert report.assets > 600 and not report.errors and not report.warnings


def test_one_run_reports_every_kind_of_problem_and_fails_with_1(disk):
    files = {
        "items/broken": "title = \n",
        "items/typo": 'extends = "rifle"\nweapon.damge = 7',
        "pawns/unready": "#\ncomponents.Health = {}",
        "pawn_data/unready": 'template = "unready"',
        "hud/ammo": 'type = "Label"\ntext = "{weapon.magazin}"',
        "window.py": 'print("noise")\nraise RuntimeError("no")',
    }
    disk.feature("mine", files, f'{ON_SHOOTER}client_module = "window"')
    *lines, summary = sheliak("check", disk.root, status=1).out.splitlines()
    assert [Path(line.split(": ")[0]).relative_to(disk.root).as_posix() for line in lines] == [
        "mine/hud/ammo.toml:2",
        "mine/items/broken.toml:1",
        "mine/items/typo.toml:2",
        "mine/pawns/unready.toml:2",
        "mine/window.py:2",
    ]
    assert summary == "Checked 5 assets in mine: 4 errors, 1 warning."


@pytest.mark.slow
def test_exit_codes_and_json(disk):
    files = {"hud/a": 'visible = "pawn.alve"', "rules.py": "print('noise')"}
    disk.feature("mine", files, 'module = "rules"')
    report = json.loads(sheliak("check", "--json", cwd=disk.root / "mine").out)
    assert (report["ok"], report["features"], report["errors"]) == (True, ["mine"], [])
    assert [(Path(w["file"]).name, w["line"]) for w in report["warnings"]] == [("a.toml", 1)]
    assert not json.loads(sheliak("check", disk.root, "--strict", "--json", status=1).out)["ok"]
    assert "in mine: 0 errors, 1 warning" in sheliak("check", cwd=disk.root).out
    assert "did you mean 'mine'" in sheliak("check", disk.root / "mien", status=2).err
    assert "no feature.toml" in sheliak("check", disk.root / "mine/hud", status=2).err
    disk.feature("shooter")
    assert "are both named 'shooter'" in sheliak("check", disk.root / "shooter", status=1).out


FLAG = """
from sheliak.core import Component
from sheliak.gameplay import Model, Zone

class Flag(Component):
    def on_attach(self):
        if self.scene.authority:
            self.zone = self.actor.get(Zone)
        if self.actor.team:
            self.actor.get(Model)

class RedFlag(Flag):
    def on_attach(self):
        super().on_attach()

class Judge(Component):
    def on_attach(self):
        self.flag = self.actor.get(Flag)
"""


def test_a_missing_sibling_is_found_in_a_users_own_component(disk):
    files = {
        "rules.py": FLAG,
        "actors/parent": "components.Flag = {}",
        "actors/whole": 'extends = "parent"#\ncomponents.Zone = {}',
        "actors/unused": "#\ncomponents.RedFlag = {}",
        "experiences/game": 'extends = "elimination"\nrules.Judge = {}',
    }
    disk.feature("mine", files, WITH_CODE)
    errors, warnings = checked(disk)
    assert errors == [
        "mine/experiences/game.toml:2: rules.Judge: "
        "needs the component Flag beside it; add that to its rules"
    ]
    assert warnings == [
        "mine/actors/unused.toml:2: components.RedFlag: "
        "needs the component Zone beside it; add that to this template"
    ]


def test_a_sibling_that_an_action_adds_is_not_missing(disk):
    action = 'actions = [{ type = "AddComponents", to = "actor", components.Zone = {} }]'
    disk.feature("mine", {"rules.py": FLAG, "actors/a": "components.Flag = {}"}, WITH_CODE + action)
    assert checked(disk) == [[], []]


@pytest.mark.parametrize(
    ("wrong", "right", "hint"),
    [
        ("wepon.spare", "weapon.spare", "weapon"),
        ("team.mine.scor", "team.mine.score", "score"),
        ("pawn.Heroe.pitch", "pawn.Hero.pitch", "Hero"),
        ("player.Player.kils", "player.Player.kills", "kills"),
        ("attributes.Helth", "attributes.Health", "Health"),
        ("cues.Cue.Kil.age", "cues.Cue.Kill.age", "Cue.Kill"),
        ("cooldowns.Cooldown.Dash.fracton", "cooldowns.Cooldown.Dash.fraction", "fraction"),
        ("abilities.Input.Jump.redy", "abilities.Input.Jump.ready", "ready"),
        ("effects.Status.Roted.stacks", "effects.Status.Rooted.stacks", "Status.Rooted"),
        ("item.activ", "item.active", "active"),
    ],
)
def test_a_misspelt_binding_is_a_warning(disk, wrong, right, hint):
    widget = 'type = "List"\nitems = "slots"\n[row]\ntype = "Label"\ntext = "{{{} + 1}}"'
    disk.feature("mine", {"hud/a": widget.format(wrong), "hud/b": widget.format(right)}, ON_SHOOTER)
    errors, [warning] = checked(disk)
    assert not errors and warning.startswith(
        f"mine/hud/a.toml:5: row.text: '{wrong}' reads nothing"
    )
    assert warning.endswith(f"did you mean {hint!r}?")


@pytest.mark.slow
def test_an_input_that_no_key_leads_to_is_a_warning_until_both_links_exist(disk):
    game = (
        'extends = "elimination"\nactions.add = [{{ type = "AddAbilities", ability_sets = ["a"] }}'
    )
    bind = ', { type = "AddInputBindings", configs = ["a"] }'
    keys = ', { type = "AddMappingContexts", contexts = ["a"] }'
    files = {
        "ability_sets/a": '[[abilities]]\nability = {}\ninput = "Input.Shout"',
        "input_configs/a": '[actions]\nShout = "Input.Shout"',
        "input/a": 'mappings = [{ key = "k", action = "Shout" }]',
    }
    found = []
    for actions in ("", bind, bind + keys):
        files["experiences/game"] = f"{game.format()}{actions}]"
        disk.feature("mine", files, f'{ON_SHOOTER}tags = ["Input.Shout"]')
        found.append(checked(disk))
    [_, [unbound]], [_, [keyless]], whole = found
    assert unbound.startswith("mine/ability_sets/a.toml:3: ") and "'Input.Shout'" in unbound
    assert keyless.startswith("mine/input_configs/a.toml:2: ") and "a key" in keyless
    assert whole == [[], []]


def test_a_features_own_type_adds_findings_and_its_failure_has_a_line(disk):
    code = """
        from sheliak.content import Definition, Finding
        class Wave(Definition):
            asset_type = "waves"
            sizes: tuple[int, ...]
            def findings(self, library):
                if self.sizes[1] < self.sizes[0]:
                    yield Finding(("sizes", 1), "waves should grow", warning=True)
    """
    files = {"rules.py": code, "waves/a": "sizes = [\n5,\n2]", "waves/b": "sizes = [1]"}
    disk.feature("mine", files, 'module = "rules"')
    [error], [warning] = checked(disk)
    assert error.startswith("mine/rules.py:6: checking mine:waves/b failed: IndexError")
    assert warning == "mine/waves/a.toml:3: sizes[1]: waves should grow"


def test_an_installed_features_failures_have_their_lines(disk, monkeypatch):
    files = {"__init__.py": "", "rules.py": "#\nimport not_installed", "late.py": "#\n\n1 / 0"}
    disk.feature("installed_game", files, 'module = "rules"')
    monkeypatch.syspath_prepend(disk.root)
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(disk.root))
    try:
        [error], _ = checked(disk, "installed_game")
        with pytest.raises(ZeroDivisionError) as caught:
            __import__("installed_game.late")
    finally:
        sys.modules.pop("installed_game", None)
    assert error.startswith("installed_game/rules.py:2: importing this failed: ModuleNotFoundError")
    assert "late.py:3: ZeroDivisionError" in failure_in_feature(caught.value)


def test_the_way_that_files_are_saved_and_named_changes_nothing(disk):
    folder = "Mes jeux/Été 2"
    saved = {
        "FEATURE.TOML": f'format = 1\nname = "mine"\n{ON_SHOOTER}',
        "Items/Très Gros/GUN.TOML": RIFLE,
        "Items/child.toml": "extends = 'Très Gros\\Gun'",
        "listings/a.toml": "title = 'A'\nexperience = 'elimination'\npicture = 'Art Work\\A.PNG'",
        "art work/a.png": "",
    }
    for name, text in saved.items():
        disk.write(f"{folder}/{name}", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    backups = "a.toml~ a.toml.bak a.toml.orig .a.toml.swp .#a.toml #a.toml# ._a.toml ~$a.toml"
    for name in backups.split():
        disk.write(f"{folder}/Items/{name}", "not TOML")
    catalog = open_catalog(disk.root / "Mes jeux")
    assert check_content(catalog, ["mine"]) == (("mine",), 3, (), ())
    assert Library(catalog).get("mine:items/child").weapon.damage == 7


@pytest.mark.parametrize(
    "line",
    [
        "extends = '../../other/listings/a'",
        "map = '..\\other\\maps\\a'",
        "map = '/maps/a'",
        "picture = '../other/feature.toml'",
        "picture = 'listings\\..\\..\\other\\feature.toml'",
        "picture = 'C:\\a.png'",
    ],
)
def test_an_id_or_a_path_cannot_leave_its_feature(disk, line):
    listing = "title = 'A'\nexperience = 'elimination'\n"
    disk.feature("other", {"listings/a": listing}, ON_SHOOTER)
    disk.feature("mine", {"listings/a": listing + line}, ON_SHOOTER)
    [error], _ = checked(disk)
    assert error.startswith("mine/listings/a.toml:3: ")
    assert "not a path" in error or "leads out of the feature" in error


def test_two_features_that_define_one_id_are_both_named(disk):
    for name in ("red", "blue"):
        disk.feature(name, {"items/gun": RIFLE}, ON_SHOOTER)
    files = {"items/a": 'extends = "gun"', "items/b": 'extends = "blue:gun"'}
    disk.feature("mine", files, 'dependencies = ["red", "blue"]')
    assert checked(disk)[0] == [
        "mine/items/a.toml:1: extends: 'gun' could be red:items/gun or blue:items/gun; "
        "write one in full"
    ]
    with pytest.raises(ContentError, match="blue:items/gun or red:items/gun"):
        open_catalog(disk.root).resolve("items/gun")
