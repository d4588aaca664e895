"""Who gets into a server, and as which player."""

import logging
from functools import partial

import pytest

from sheliak import Command
from sheliak.core import Request, SheliakError
from sheliak.match import open_catalog
from sheliak.match.recording import Recorder, Recording, verify
from sheliak.net import ConnectionState, read_password, reception
from sheliak.net.protocol import PROTOCOL, Hello, Ready, own_version, write_message
from sheliak.net.transport import Identity
from tests.support import matches
from tests.support.online import Lan
from tests.support.relay import ROUGH

PLAYING, CLOSED = ConnectionState.PLAYING, ConnectionState.CLOSED


@pytest.fixture
def own_game(tmp_path):
    """Two copies of a game with no bots, for a server and for a client."""
    for side in ("server", "client"):
        folder = tmp_path / side / "lobby"
        (folder / "experiences").mkdir(parents=True)
        (folder / "feature.toml").write_text(
            'format = 1\nname = "lobby"\ndependencies = ["base"]\n'
        )
        (folder / "experiences/lobby.toml").write_text(
            'map = "base:maps/showroom"\nphysics = false\nmax_players = 2\n'
        )
    return tmp_path / "server", tmp_path / "client"


def lobby(own_game, *overrides, **options):
    return Lan("lobby", catalog=open_catalog(own_game[0], overrides), **options)


def test_a_client_takes_a_bots_slot_and_gets_it_back_only_with_its_token():
    with Lan("arena") as lan:
        lan.run(0.2)
        bots = lan.match.players
        link = lan.join("Ada")
        ada = lan.player(link)
        assert lan.match.players == bots and (ada.nickname, ada.bot) == ("Ada", False)
        ada.kills = 7
        link.close()
        lan.until(lambda: ada.bot, seconds=1)

        namesake = lan.join("Ada")
        assert lan.player(namesake) is not ada and lan.player(namesake).nickname == "Ada 2"
        again = lan.join("Ada", token=link.token)
        assert lan.player(again) is ada and not ada.bot
        assert again.replica.player.kills == 7


def test_a_crashed_client_gets_its_player_back_but_a_live_one_is_not_displaced(own_game):
    with lobby(own_game) as lan:
        first = lan.join(remember=True)
        ada = lan.player(first)
        lan.frozen.add(first)
        lan.run(2)
        second = lan.join(remember=True)
        assert lan.player(second) is ada
        twin = lan.join(token=second.token)
        assert lan.player(twin) is not ada and second.state is PLAYING
        assert lan.join("Cy").reason == "the match is full, with 2 players"


@pytest.mark.slow
def test_without_bots_a_leavers_player_is_kept_for_a_minute(own_game):
    with lobby(own_game) as lan:
        lan.join().close()
        lan.run(50)
        assert len(lan.match.players) == 1
        lan.run(15)
        assert not lan.match.players


def test_a_loading_client_is_neither_dropped_nor_in_the_match(own_game):
    with lobby(own_game, wait_for=0) as lan:
        lan.run(0.1)
        peer, offer = lan.raw(play=False)
        for _ in range(100):
            lan.network.advance(1)
            lan.server.poll()
        assert not lan.match.players and lan.match.tick > 100
        peer.send_message(write_message(Ready(offer.number, offer.contents.digest())))
        lan.until(lambda: lan.server.players, seconds=1)


def pass_seconds(lan, seconds):
    for _ in range(seconds):
        lan.network.advance(1)
        lan.step()


def crash_while_loading(lan, **options):
    link = lan.dial(**options)
    lan.frozen.add(link)
    while link.state is not ConnectionState.LOADING:
        link.poll()
        lan.step()
    return link


def test_a_client_that_crashed_while_loading_gives_way_but_a_slow_one_does_not(own_game):
    with lobby(own_game, max_clients=2) as lan:
        slow, _ = lan.raw(play=False)
        crash_while_loading(lan)
        assert "the server is full" in lan.join("Bob").reason
        pass_seconds(lan, 11)
        assert lan.join("Bob").state is PLAYING
        assert "the server is full" in lan.join("Cy").reason and slow.closed is None


def test_a_client_that_crashed_while_rejoining_still_gets_its_player_back(own_game):
    with lobby(own_game) as lan:
        first = lan.join()
        ada = lan.player(first)
        first.close()
        lan.until(lambda: not lan.server.players)
        crash_while_loading(lan, token=first.token)
        pass_seconds(lan, 2)
        assert lan.player(lan.join(token=first.token)) is ada


def test_a_client_that_crashed_while_waiting_does_not_count_towards_the_start(own_game):
    with lobby(own_game, wait_for=2) as lan:
        first = lan.dial()
        lan.run(1)
        lan.frozen.add(first)
        pass_seconds(lan, 11)
        lan.dial("Bob")
        lan.run(1)
        assert lan.match.tick == 0


def test_a_new_match_does_not_renew_the_time_to_load(own_game):
    with lobby(own_game, wait_for=0) as lan:
        lan.run(0.1)
        peer, first = lan.raw(play=False)[0], lan.match
        pass_seconds(lan, 200)
        first.game.state.finished = True
        lan.until(lambda: lan.match is not first)
        pass_seconds(lan, 100)
        assert peer.closed.reason == "loading took over 300 seconds"


def test_strangers_from_one_address_take_no_players_connection(own_game):
    with lobby(own_game, password="secret") as lan:
        peers = [lan.raw(greet=False, host="127.0.9.9")[0] for _ in range(14)]
        lan.run(0.2)
        assert [peer.connected for peer in peers] == [False] * 2 + [True] * 12
        assert lan.join(password="secret", host="127.0.9.9").state is PLAYING


@pytest.mark.logs_errors
def test_a_server_that_cannot_travel_starts_again(own_game, caplog):
    for folder in (side / "lobby/experiences" for side in own_game):
        (folder / "attic.toml").write_text((folder / "lobby.toml").read_text().replace("2", "1"))
    with lobby(own_game) as lan:
        links, first = [lan.join("Ada"), lan.join("Bob")], lan.match
        first.game.travel("attic")
        lan.until(lambda: lan.match is not first and len(lan.server.players) == 2)
        assert {link.experience_id for link in links} == {"lobby:experiences/lobby"}
    (record,) = caplog.records
    assert "cannot travel to lobby:experiences/attic" in record.message
    assert "at most 1 players" in record.message and not record.exc_info


def test_a_match_waits_for_its_players(own_game):
    with lobby(own_game, wait_for=2) as lan:
        first = lan.dial()
        lan.run(1)
        assert lan.match.tick == 0 and first.state is ConnectionState.LOADING
        lan.join("Bob")
        assert [player.nickname for player in lan.match.players] == ["Ada", "Bob"]


def test_a_full_server_says_so(own_game):
    with lobby(own_game, max_clients=1) as lan:
        lan.join()
        assert lan.join("Bob").reason == "the server is full, with 1 clients"


def test_another_version_is_refused_by_name(own_game, monkeypatch):
    monkeypatch.setattr(reception, "own_version", lambda: "99.0")
    with lobby(own_game) as lan:
        assert "the server runs Sheliak 99.0 (protocol 2), and you run 0." in lan.join().reason


def test_different_content_is_refused_by_name(own_game):
    file = own_game[1] / "lobby/experiences/lobby.toml"
    title = "experiences/lobby.title="
    with lobby(own_game, title + "Hall") as lan:

        def refusal(*overrides, **options):
            link = lan.join(catalog=open_catalog(own_game[1], overrides), **options)
            reason = link.reason
            link.close()
            return reason

        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
        (own_game[1] / "lobby/README.md").write_text("Notes")
        assert refusal('LOBBY:experiences/lobby.title="Hall"', "items/rifle.weapon.damage=1") == ""
        assert 'the server has --set lobby:experiences/lobby.title="Hall"' in refusal()
        assert "not on your --map shooter:maps/quarry" in refusal(title + "Hall", map="quarry")
        file.write_text(file.read_text("utf-8-sig").replace("2", "3"))
        assert "lobby/experiences/lobby.toml differs" in refusal(title + "Hall")
        assert "you do not have the feature lobby" in lan.join(catalog=matches.catalog()).reason


def test_a_client_follows_the_servers_map(own_game):
    with lobby(own_game, map="front_end") as lan:
        assert lan.join().replica.game.experience.map.id == "base:maps/front_end"


def test_guesses_at_the_password_are_throttled(own_game):
    with lobby(own_game, password="sésame") as lan:
        assert lan.join().reason == "this server needs a password"
        guess = partial(lan.join, host="127.0.9.9")
        assert {guess(password="no").reason for _ in range(5)} == {"the password is wrong"}
        assert "too many wrong passwords" in guess(password="sésame").reason
        assert lan.join(password="sésame").state is PLAYING
        lan.network.advance(10)
        assert guess(password="se\u0301same").state is PLAYING


def test_the_password_never_reaches_a_server_with_another_certificate(own_game, monkeypatch):
    heard = []
    monkeypatch.setattr(reception, "read_greeting", heard.append)
    with lobby(own_game, password="secret") as lan:
        address = f"{lan.server.address.partition('#')[0]}#{Identity.generate().fingerprint}"
        link = lan.join(address=address, password="secret")
        lan.run(1)
        assert link.state is CLOSED and "certificate" in link.reason and not heard


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_password_file_is_its_first_line(tmp_path, encoding):
    (tmp_path / "pass").write_bytes("öpen up \r\nnotes".encode(encoding))
    assert read_password(tmp_path / "pass") == "öpen up"


@pytest.mark.parametrize("data", [b"", b"\n", b"\xff\x00", b"x" * 257])
def test_a_bad_password_file_is_named(tmp_path, data):
    (tmp_path / "pass").write_bytes(data)
    with pytest.raises(SheliakError, match="pass:1: a password"):
        read_password(tmp_path / "pass")


def test_a_name_stays_text(own_game, caplog):
    caplog.set_level(logging.INFO, "sheliak.server")
    with lobby(own_game) as lan:
        _, offer = lan.raw(play=False)
        lan.raws[0].close("\x1b[2Jbye\n")
        peer, _ = lan.raw(greet=False)
        peer.send_message(write_message(Hello(PROTOCOL, own_version(), "\x1b[31m%s\nEve\u202e")))
        peer.send_message(write_message(Ready(offer.number, offer.contents.digest())))
        lan.until(lambda: lan.server.players)
        assert lan.server.players[0].nickname == "[31m%s Eve"
    assert "Eve" in caplog.text and all(line.isprintable() for line in caplog.messages)


def test_the_next_match_keeps_the_clients():
    seen = []
    with Lan(seed=5, on_match=seen.append) as lan:
        link = lan.join()
        first, lan.match.game.state.finished = link.replica, True
        lan.until(lambda: first.game.state.finished, seconds=1)
        lan.until(lambda: link.replica is not first and link.state is PLAYING)
        assert [match.seed for match in seen] == [5, 6] and lan.match.time < 0.5
        before = lan.player(link).pawn.position
        lan.pilots[link] = lambda: Command(move=(0, 1))
        lan.run(0.6)
        assert (lan.player(link).pawn.position - before).length > 0.2

        lan.server.close()
        lan.network.advance(0.1)
        link.poll()
        assert (link.state, link.reason) == (CLOSED, "the server has stopped")


@pytest.mark.slow
def test_a_recording_with_joins_leaves_and_loss_verifies(tmp_path):
    file = tmp_path / "served.replay"
    with Lan(conditions=ROUGH, bots=2, on_match=lambda match: Recorder(match, file)) as lan:
        token = None
        for _ in range(2):
            link = lan.join(token=token)
            lan.pilots[link] = lambda: Command(move=(1, 1), yaw=lan.match.tick, held=matches.FIRE)
            lan.run(2)
            token = link.token
            link.close()
            lan.until(lambda: not lan.server.players)
        ticks = lan.match.tick
    with Recording(file) as recording:
        assert recording.last_tick == ticks and verify(recording, lan.catalog).difference is None


@pytest.mark.slow
def test_clients_keep_their_ninjas_through_travel():
    with Lan("ninja", wait_for=2) as lan:
        links = [lan.dial("Ada"), lan.dial("Bob")]
        lan.until(lambda: all(link.state is PLAYING for link in links))

        def ninjas():
            return [lan.player(link).actor.components["Pick"].ninja for link in links]

        assert all(lan.player(link).actor.components["Pick"].choosing for link in links)
        for link in links:
            link.send(Command(requests=(Request("pick"),)))
        lan.until(lambda: "Game.Playing" in lan.match.game.state.phases, seconds=3)
        before = ninjas()
        lan.match.game.travel("ninja_boss", carry=["fields"])
        lan.until(
            lambda: all("boss" in one.experience_id and one.state is PLAYING for one in links)
        )
        assert ninjas() == before and len(set(before)) == 2
        assert [(one.nickname, one.bot) for one in lan.match.players] == [
            ("Ada", False),
            ("Bob", False),
        ]
