"""Recording a match, reading it back, and simulating it again."""

import os
from itertools import islice

import pytest

from sheliak import Command, Match, Slot
from sheliak.core import Cue, SheliakError
from sheliak.match import Recorder, Recording, open_catalog, verify
from sheliak.match.recording import numbered
from tests.support.matches import FIRE, catalog, open_match, place
from tests.support.online import Lan
from tests.support.replays import Fidget, chunks_of, file_of
from tests.support.workshop import Workshop


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.replay"


def verdict_of(source, *overrides, content=None):
    with Recording(source) as recording:
        return verify(recording, content or catalog(*overrides))


def walk(path, ticks=20, *overrides, meddle=lambda match: None):
    with open_match(*overrides, players=["Ada"], record=path) as match:
        for _ in range(ticks):
            if match.tick == 10:
                meddle(match)
            match.step({match.players[0]: Command(move=(0, 1), held=[FIRE])})
        return match.players[0].pawn.id


def test_each_viewer_gets_back_the_frames_that_they_saw(path):
    with open_match(players=["Ada"], bots=1, record=path) as match:
        ada, bot = match.players
        viewers = {None: match.watch(), ada.id: match.watch(ada), bot.id: match.watch(bot)}
        seen, fidget = {key: [] for key in viewers}, Fidget(ada, 1)
        for _ in range(45):
            match.step({ada: fidget()})
            for key, viewer in viewers.items():
                seen[key].append(viewer.frame())
    assert any(frame.cues for frame in seen[None])
    with Recording(path) as recording:
        for key, frames in seen.items():
            for live, read in zip(frames, recording.frames(1, key), strict=True):
                assert (read.tick, read.viewer, read.events) == (live.tick, key, live.events)
                assert [cue.tag for cue in read.cues] == [cue.tag for cue in live.cues]
                for was, now in zip(live.actors, read.actors, strict=True):
                    assert (now.id, now.template) == (was.id, was.template)
                    assert now.position == pytest.approx(was.position, abs=0.0026)
                    was.components.get("Movement", {}).pop("state", None)
                    was.components.get("Abilities", {}).get("private", {})["key"] = 0
                    if hero := was.components.get("Hero"):
                        hero["pitch"] = pytest.approx(hero["pitch"], abs=0.051)
                    assert now.components == was.components


def test_recording_changes_nothing_and_everything_done_to_a_match_verifies(path):
    def play(**options):
        count = iter(range(1000))
        roster = [
            Slot("Code", 1, lambda _: Command(move=(1, 0), yaw=next(count) * 3.0, held=[FIRE])),
            Slot("Bot", 2, skill="hard"),
        ]
        with open_match("items/rifle.weapon.damage=31", seed=5, roster=roster, **options) as match:
            ada = match.join("Ada", team=2)
            fidget = Fidget(ada, 2)
            for tick in range(50):
                match.step({ada: fidget()} if tick < 20 else None)
                if tick == 19:
                    match.hand_over(ada, "bot", name="Ada's bot", skill="easy")
                elif tick == 25:
                    bob = match.join("Bob")
                elif tick == 30:
                    match.hand_over(bob, lambda _: Command(move=(0, -1)))
                    ada.nickname = "Renamed"
                elif tick == 40:
                    match.leave(bob)
            return match.hash()

    recorded, recording = play(record=path), Recording(path.read_bytes())
    assert play() == recorded == recording.standing.hash
    assert recording.complete and recording.last_tick == 50
    verdict = verify(recording, catalog())
    assert verdict and not verdict.notes, verdict


def test_a_map_and_overrides_of_every_shape_are_kept(path):
    sets = ["experiences/elimination.bots={ count = 1, names = ['A \"b\" é'] }"]
    with open_match(*sets, experience="elimination", map="yard", record=path) as match:
        match.run(0.2)
    assert Recording(path.read_bytes()).header.map == "range:maps/yard"
    assert verdict_of(path)


def test_a_difference_names_its_tick_actor_and_field(path):
    pawn = walk(path, meddle=lambda match: place(match.players[0], (3, 3, 0)))
    found = verdict_of(path).difference
    assert (found.tick, found.actor, found.field) == (11, pawn, "position")
    assert "Ada" in found.cause


def test_a_difference_too_small_for_a_frame_is_found_by_the_actors_hash(path):
    def nudge(match):
        place(match.players[0], match.players[0].pawn.position + (1e-7, 0, 0))  # noqa: RUF005

    with open_match(players=["Ada"], record=path) as match:
        match.run(1)
        nudge(match)
        match.run(0.1)
        pawn = match.players[0].pawn.id
    found = verdict_of(path).difference
    assert (found.tick, found.actor) == (31, pawn)


def test_a_random_stream_that_differs_is_found(path):
    walk(path, meddle=lambda match: match.scene.random["stray"].random())
    found = verdict_of(path).difference
    assert found.tick == 11 and "random" in found.cause


def test_another_version_platform_or_override_is_noted(path):
    walk(path, 5)
    chunks = chunks_of(path.read_bytes())
    chunks[0][1]["version"], chunks[0][1]["platform"]["machine"] = "0.0.1", "abacus"
    verdict = verdict_of(file_of(chunks), "experiences/range.rules.EliminationScoring.target=3")
    assert verdict.difference.tick == 0 and verdict.difference.field.endswith(".target")
    for word, note in zip(("0.0.1", "abacus", "target=3"), verdict.notes, strict=True):
        assert word in note


@pytest.mark.slow
def test_a_hot_reload_and_changed_content_are_noted(tmp_path, path):
    shop = Workshop(tmp_path)
    with Match("bench", content=shop.folder, bots=0, record=path) as match:
        match.run(0.1)
        shop.edit("items/gun.toml", "damage = 10", "damage = 3")
        match.reload()
        match.run(0.1)
    changed, reloaded = verdict_of(path, content=open_catalog(shop.folder)).notes
    assert "workshop/items/gun.toml" in changed and "hot reload" in reloaded and "3" in reloaded
    with pytest.raises(SheliakError, match="needs the feature 'workshop'"):
        verdict_of(path)


RULES = """
from sheliak import Script, replicated

class Tally(Script):
    visits: int = replicated(0)

    async def on_start(self):
        await self.wait(0.1)
        self.visits = (self.game.saves.load("visits", int) or 0) + 1
        self.game.saves.save("visits", self.visits)
        self.game.travel("tally")
"""


def test_saves_and_arrivals_are_stored_and_verifying_leaves_the_slots_alone(tmp_path, path):
    shop, saves = Workshop(tmp_path), tmp_path / "saves"
    shop.write("tally_rules.py", RULES)
    shop.edit("feature.toml", 'name = "workshop"', 'name = "workshop"\nmodule = "tally_rules"')
    shop.write("experiences/tally.toml", 'extends = "bench"\nrules.Tally = {}\n')
    content = open_catalog(shop.folder)
    with Match("tally", catalog=content, bots=0, players=["Ada"], saves=saves) as first:
        first.run(1)
        with first.follow() as second, Recorder(second, path):
            second.run(1)
    slot = next(saves.rglob("*.json"))
    slot.write_text("spoiled")
    assert Recording(path.read_bytes()).standing.travel == "workshop:experiences/tally"
    assert verdict_of(path, content=content) and slot.read_text() == "spoiled"


def test_a_server_with_remote_players_verifies(path):
    with Lan(bots=2, on_match=lambda match: Recorder(match, path)) as lan:
        link = lan.join("Ada")
        lan.pilots[link] = Fidget(lan.player(link), 3)
        lan.run(1)
        link.close()
        lan.run(0.3)
    with Recording(path) as recording:
        assert sum(bool(moment.commands) for moment in recording.moments()) > 20
    assert verdict_of(path)


def test_a_seek_decodes_under_five_seconds_and_brings_the_cues_that_are_on(path):
    with open_match(bots=0, record=path) as match:
        match.run(2)
        match.scene.cues.send(Cue("Cue.Hum", "added", key=4))
        match.run(10)
        match.scene.cues.send(Cue("Cue.Hum", "removed", key=4))
        match.run(2)
    with Recording(path) as recording:
        for tick in (420, 400, 361, 360, 270, 150, 61, 60, 0):
            before = recording.decoded
            frame = next(recording.moments(tick)).frame(first=True)
            assert frame.tick == tick and recording.decoded - before <= 4 * 30
            assert [cue.tag for cue in frame.cues] == ["Cue.Hum"] * (60 < tick <= 360)


def test_a_recording_begun_late_plays_but_cannot_be_verified(path):
    with open_match(bots=1) as match:
        match.run(1)
        with Recorder(match, path):
            match.run(0.1)
        match.run(0.1)
    with Recording(path) as recording:
        assert [frame.tick for frame in islice(recording.frames(), 9)] == [30, 31, 32, 33]
    with pytest.raises(SheliakError, match="began at tick 30"):
        verdict_of(path)


def test_a_match_closed_inside_a_tick_finishes_its_file(path):
    match = open_match(bots=1, record=path)
    match.scene.clock.call_later(0.1, match.close)
    match.run(1)
    recording = Recording(path.read_bytes())
    assert recording.complete and recording.last_tick == 3


def test_a_failed_start_keeps_the_old_file(path):
    path.write_text("old")
    with pytest.raises(SheliakError):
        open_match(roster=[Slot(team=9)], record=path)
    open_match(record=path).close()
    assert path.read_text() == "old" and os.listdir(path.parent) == [path.name]
    for bad in (path.parent, path.parent / "none" / "x.replay"):
        with pytest.raises(SheliakError, match="cannot be written"):
            open_match(record=bad)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
def test_a_full_disk_stops_only_the_recording(caplog):
    with open_match(bots=1) as match, Recorder(match, "/dev/full") as recorder:
        match.run(1.5)
        assert match.tick == 45 and "No space" in recorder.failure
    assert caplog.text.count("the recording has stopped") == 1


def test_later_matches_are_numbered(path):
    assert [numbered(path, n).name for n in (1, 2)] == ["match.replay", "match.2.replay"]


@pytest.mark.slow
@pytest.mark.parametrize("humans", [0, 8])
def test_ten_minutes_of_eight_players_take_under_five_megabytes(path, humans):
    endless = "experiences/elimination.rules.EliminationScoring.target=9999"
    names = [f"Player {number}" for number in range(humans)]
    with open_match(endless, experience="elimination", players=names, record=path) as match:
        fidgets = [Fidget(player, player.id) for player in match.players[:humans]]
        assert len(match.players) == 8
        for _ in range(600 * 30):
            match.step({fidget.player: fidget() for fidget in fidgets})
    print(path.stat().st_size, "bytes")
    assert Recording(path.read_bytes()).last_tick == 600 * 30 and path.stat().st_size < 5e6


@pytest.mark.slow
@pytest.mark.parametrize("experience", ["control", "arena", "ninja", "ninja_boss", "plaza"])
def test_each_shipped_game_verifies(path, experience):
    with open_match(experience=experience, seed=2, record=path) as match:
        match.run(10)
    assert verdict_of(path)
