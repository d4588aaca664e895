"""The menu for joining, its text entry and its list of servers, with no window."""

from unittest.mock import patch

import pytest

from sheliak.client.menu import Menu
from sheliak.client.online.host import Host
from sheliak.client.online.page import OnlinePage
from sheliak.client.online.recent import Recent, RecentServers
from sheliak.client.settings import Settings
from sheliak.client.text_prompt import TextPrompt
from sheliak.net.transport import ServerAddress
from tests.support.matches import catalog

LINE = f"127.0.0.1:7777#{'ab' * 32}"
VERSION_1 = '{"version": 1, "servers": [{"address": "[::1]:7777", "title": "Arena"}]}'


class Form:
    def __init__(self):
        self.menu, self.settings = Menu(catalog()), Settings()
        self.values = self.menu.values
        self.prompt = TextPrompt(self.values)
        self.page = OnlinePage(self.menu, self.settings, self.prompt)
        self.page.act("online", "join")

    def type(self, text):
        for character in text:
            self.prompt.act(f"typed {character}")

    def fill(self, field, text):
        self.page.act("online_field", field)
        self.type(f"\x15{text}")
        self.prompt.act("done")


@pytest.fixture
def form(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELIAK_NETWORK", str(tmp_path))
    form = Form()
    yield form
    form.menu.close()


@pytest.mark.parametrize(
    "text", [LINE, f" '{LINE.upper()}'\r\n", f"sheliak play --connect '{LINE}' --password-file p"]
)
def test_a_join_line_is_pasted_bare_or_in_its_command(form, text):
    with patch("sheliak.client.clipboard.paste", return_value=text):
        form.page.act("paste_address")
    assert str(form.page.address()) == LINE


@pytest.mark.parametrize(
    ("text", "cause"), [("", "First type"), ("nowhere", "HOST:PORT"), (LINE[:-1], "64 hex digits")]
)
def test_a_bad_join_line_is_explained(form, text, cause):
    form.fill("address", text)
    assert form.page.address() is None and cause in form.values["online.notice"]


def test_text_is_edited_at_the_caret_up_to_its_limit_and_cancelling_keeps_nothing(form):
    kept = []
    form.prompt.ask("Word", "ac", kept.append, limit=5)
    form.prompt.act("left")
    form.type("x\b\r\x1bb")
    assert (form.values["entry.before"], form.values["entry.after"]) == ("ab", "c")
    form.prompt.act("end")
    with patch("sheliak.client.clipboard.paste", return_value="d" * 10**6):
        form.prompt.act("paste")
    form.prompt.act("done")
    form.prompt.ask("Word", "other", kept.append, limit=5)
    form.prompt.act("cancel")
    assert kept == ["abcdd"] and not form.values["entry.open"]


def test_a_password_is_never_shown_stored_or_sent_on_to_the_next_server(form):
    form.page.act("online_field", "password")
    form.type("sesame")
    assert "sesame" not in str(form.values)
    form.prompt.act("done")
    form.fill("address", LINE)
    assert form.page.password == "sesame" and "sesame" not in str(form.values)
    form.page.joined(form.page.address(), "sesame", "Arena")
    assert "sesame" not in RecentServers().path.read_text()
    form.fill("address", "127.0.0.1:1")
    assert form.page.password is None


def test_a_name_goes_to_the_settings_unless_it_is_no_name(form):
    assert form.page.name == "Player"
    form.fill("name", "Ada")
    form.fill("name", "")
    assert form.settings["name"] == form.page.name == "Ada"
    assert form.values["online.notice"].startswith("A name must")


def test_the_last_four_servers_are_remembered_newest_first(form):
    RecentServers().path.write_text(f"\ufeff{VERSION_1}", encoding="utf-8")
    assert RecentServers().read() == [Recent("[::1]:7777", "Arena")]
    for port in (1, 2, 3, 4, 2):
        form.page.joined(ServerAddress("127.0.0.1", port), None, "Plaza")
    form.page.act("online", "join")
    assert [row["place"][-1] for row in form.values["online.recent"]] == ["2", "4", "3", "1"]


@pytest.mark.parametrize("text", ["{", "[" * 9999, VERSION_1.replace('n": 1', 'n": 2')], ids=len)
def test_a_list_that_cannot_be_read_is_reported_and_left_alone(form, caplog, text):
    recent = RecentServers()
    recent.path.write_text(text)
    recent.remember(Recent(LINE, "Arena"))
    assert recent.read() == [] and recent.path.read_text() == text
    assert str(recent.path) in caplog.text


def test_a_server_that_is_still_loading_ends_when_it_is_closed(form):
    host = Host(catalog(), form.menu.listing_of("arena:experiences/arena"))
    host.close()
    assert host.process.returncode is not None
