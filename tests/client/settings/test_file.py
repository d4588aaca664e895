import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.client.settings import SettingsFile, settings_path
from sheliak.client.settings.installed import InstalledControls
from tests.support.matches import catalog

SAMPLE = Path(__file__).with_name("format_1.toml").read_text("utf-8")


def state(file):
    return file.settings.values, file.settings.keymap.changes


@pytest.mark.parametrize(
    "data",
    [
        SAMPLE.encode(),
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.replace("low", "LOW").replace("jump", "Jump").replace("volume", "Volume").encode(),
        SAMPLE.replace('["t"]', '"T"').replace("x900", " × 900").encode(),
    ],
    ids=["plain", "bom_crlf", "utf_16", "case", "loose"],
)
def test_format_1_is_read_however_an_editor_saved_it(settings_file, data):
    settings_file.write_bytes(data)
    file = SettingsFile()
    settings = file.settings
    assert not file.messages and settings.window_size == (1600, 900)
    assert [settings[name] for name in ("name", "volume", "quality")] == ['Zoë "Z"', 0.5, "low"]
    assert settings.keymap.changes["keyboard", "base:input/movement", "jump"] == ("e", "mouse_4")
    assert settings.keymap.changes["keyboard", "base:input/movement", "move_forward"] == ("t",)
    file.save()
    assert settings_file.read_bytes() == data, "nothing changed, so nothing is written"
    settings["volume"] = 0.25
    file.save()
    assert state(SettingsFile()) == state(file)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nnew = 1", ":1: a newer Sheliak wrote this"),
        ("format = 1\nvolume = ", ":2: not valid TOML"),
        ("\nvolume = nan", ":2: volume"),
        ("volume = true", ":1: volume must be a number from 0 to 1"),
        ("volum = 1", "did you mean 'volume'"),
        ("volume = 1\nVOLUME = 0", ":2: 'VOLUME' is given twice"),
        ('window = "1x1"', ":1: window must be like"),
        ("keyboard = 3", ":1: 'keyboard' must be a table"),
        ('[keyboard."a:input/b"]\njump = ["spcae"]', ":2: jump: there is no key 'spcae'"),
        ('[keyboard."a:input/b"]\njump = "pad_a"', "belongs under [gamepad]"),
        ("\0\0\0", ":1: not valid TOML"),
    ],
)
def test_a_damaged_or_newer_file_is_set_aside_and_never_overwritten(settings_file, text, cause):
    earlier = settings_file.with_name("settings.set-aside-1.toml")
    earlier.write_text("earlier")
    settings_file.write_text(text)
    file = SettingsFile()
    (message,) = file.messages
    assert cause in message and "settings.set-aside-2.toml" in message
    file.settings["volume"] = 0.5
    file.save()
    assert settings_file.with_name("settings.set-aside-2.toml").read_text() == text
    assert earlier.read_text() == "earlier" and SettingsFile().settings["volume"] == 0.5


def test_edits_made_while_the_game_runs_are_kept_whether_good_or_bad(settings_file):
    file = SettingsFile()
    settings_file.write_text('name = "Ada"')
    file.settings["volume"] = 0.5
    file.save()
    assert [SettingsFile().settings[name] for name in ("name", "volume")] == ["Ada", 0.5]
    settings_file.write_text("name = Ada")
    file.settings["aim_assist"] = False
    file.save()
    assert settings_file.with_name("settings.set-aside-1.toml").read_text() == "name = Ada"
    assert state(SettingsFile()) == state(file)


def test_a_place_that_cannot_be_written_gives_one_message(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path / "file" / "settings.toml", tmp_path):
        file = SettingsFile(path)
        for file.settings["volume"] in (0.1, 0.2):
            file.save()
        assert len(file.messages) == 1 and "until you quit" in file.messages[0]


@given(st.text(max_size=24))
def test_any_name_that_is_accepted_comes_back_the_same(tmp_path, name):
    file = SettingsFile(tmp_path / "names.toml")
    try:
        file.settings["name"] = name
    except ValueError:
        return
    file.save()
    assert state(SettingsFile(file.path)) == state(file) and not file.messages


def test_the_path_is_the_users_own_unless_the_environment_moves_it(settings_file, monkeypatch):
    assert settings_path() == settings_file
    monkeypatch.delenv("SHELIAK_SETTINGS")
    assert settings_path().parts[-2:] == ("sheliak", "settings.toml")


def test_a_misspelt_control_is_reported_and_an_absent_games_is_not(settings_file):
    settings_file.write_text(
        'keyboard."base:input/movement".jmup = "e"\nkeyboard."x:input/y".z = 1'
    )
    (cause,) = InstalledControls(catalog()).strangers(SettingsFile().settings.keymap)
    assert "no control 'jmup'" in cause and "'jump'" in cause


def test_a_read_only_file_is_used_and_left_as_it_is(settings_file):
    settings_file.write_text("volume = 0.5")
    settings_file.chmod(0o444)
    file = SettingsFile()
    assert file.settings["volume"] == 0.5
    file.settings["volume"] = 0.1
    file.save()
    assert settings_file.read_text() == "volume = 0.5" and "read-only" in file.messages[0]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
def test_a_link_that_leads_to_itself_gives_a_message(settings_file):
    settings_file.symlink_to(settings_file.name)
    file = SettingsFile()
    file.settings["volume"] = 0.1
    file.save()
    assert "until you quit" in file.messages[0]
