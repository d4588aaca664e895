"""The stored format: an old file, cut and damaged ones, bombs, and fuzzing."""

import hashlib
import subprocess
import sys
from contextlib import suppress
from random import Random

import msgspec
import pytest

from sheliak.core import SheliakError
from sheliak.match import Recording, ReplayError, verify
from sheliak.match.recording.container import OPENING
from tests.support.matches import ROOT, catalog, open_match
from tests.support.replays import SAMPLE, Fidget, chunks_of, file_of, read_all, spoiled

DATA = SAMPLE.read_bytes()


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    path = tmp_path_factory.mktemp("replays") / "short.replay"
    with open_match(players=["Ada"], record=path) as match:
        fidget = Fidget(match.players[0], 1)
        for tick in range(6):
            match.step({fidget.player: fidget()})
            if tick == 3:
                match.join("Bob")
    return path


def test_a_file_of_format_1_reads_as_it_always_has():
    """Never make the sample again: add one for each new format."""
    recording = Recording(DATA)
    assert (recording.experience, recording.seed) == ("range:experiences/range", 4)
    assert (recording.last_tick, recording.complete) == (180, True)
    assert recording.standing.hash == "38f9129e5c7a1ca8b84ecb7cfce82a27"
    assert [player.name for player in recording.standing.players] == ["Ada", "Vega", "Bob"]
    command = next(recording.moments(170)).command(2)
    assert (command.yaw, command.camera) == (258.547, (-15.758, 27.111, 2.125))
    pawn = next(one for one in next(recording.frames(170, player=2)).actors if one.id == 4)
    assert pawn.position == (-12.895, 26.66, 0.6) and pawn.components["QuickBar"]["active"] == 0
    frames = list(recording.frames())
    assert (sum(len(f.cues) for f in frames), sum(len(f.events) for f in frames)) == (170, 92)
    rows = ([(k, v.values) for k, v in sorted(m.actors.items())] for m in recording.moments())
    digest = hashlib.sha256(b"".join(map(msgspec.msgpack.encode, rows))).hexdigest()
    assert digest.startswith("cfe38f6c788cb48a")


def test_a_file_cut_anywhere_opens_up_to_its_last_whole_chunk():
    reached = []
    for length in range(0, len(DATA), 397):
        try:
            recording = Recording(DATA[:length])
        except ReplayError:
            assert not reached
        else:
            assert not (recording.complete or recording.damage)
            reached.append(recording.last_tick)
    assert list(dict.fromkeys(reached))[:3] == [0, 30, 150] and reached == sorted(reached)


def test_damage_is_told_from_a_cut():
    recording = Recording(DATA[:-200] + bytes([DATA[-200] ^ 1]) + DATA[-199:])
    assert recording.last_tick == 150 and "damaged" in recording.damage


def test_a_later_release_may_add_fields_and_kinds_of_chunk():
    chunks = chunks_of(DATA)
    chunks[0][1]["weather"] = chunks[2][1]["weather"] = "fine"
    chunks.insert(2, [b"NEW!", b"anything"])
    assert len(list(Recording(file_of(chunks)).frames())) == 181


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a Sheliak replay"),
        (b"PK" * 100, "not a Sheliak replay"),
        (OPENING[:-4] + b"\2\0\0\0", "format 2, and this Sheliak reads format 1"),
        (OPENING, "before its first frame"),
    ],
)
def test_what_is_no_replay_is_named(data, cause):
    with pytest.raises(ReplayError, match=cause):
        Recording(data)


def test_bombs_are_refused():
    head, first, *_ = chunks_of(DATA)
    with pytest.raises(ReplayError, match="more than the limit"):
        Recording(file_of([head, [b"PLAY", bytes(20 << 20), 0, 1]]))
    with pytest.raises(ReplayError, match="too long"):
        Recording(file_of([head, [b"PLAY", first[1], 0, 2**31]]))
    life = first[1]["actors"][0]
    crowd = [[n, "pawn", "", 0, 1, life[5][:5], life[6][:5]] for n in range(9000)]
    with pytest.raises(ReplayError, match="over 8192"):
        read_all(file_of([head, [b"PLAY", first[1] | {"actors": crowd}, 0, 1]]))


@pytest.mark.parametrize("name", ["../../rules", "/tmp/rules", "os", "os:system"])
def test_a_replay_can_name_only_what_is_installed(short, name):
    for change in (
        lambda header: header["features"].update({name: {}}),
        lambda header: header["start"].update(experience=name),
        lambda header: header["overrides"].append(f'experiences/range.map="{name}"'),
        lambda header: header["overrides"].append(f'range:maps/yard.mesh="{name}.glb"'),
    ):
        chunks = chunks_of(short.read_bytes())
        change(chunks[0][1])
        with pytest.raises(SheliakError):
            verify(Recording(file_of(chunks)), catalog())


@pytest.mark.parametrize("count", [500, pytest.param(100_000, marks=pytest.mark.slow)])
def test_fuzzed_files_are_read_or_refused(short, count):
    command = [sys.executable, "-m", "tests.support.replays", short, str(count)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stderr
    read, refused = map(int, done.stdout.split())
    print(read, "read;", refused, "refused")
    assert read + refused == count and min(read, refused) > count / 10


@pytest.mark.slow
def test_verifying_fuzzed_files_gives_a_verdict_or_a_clear_error(short):
    random, chunks, verdicts = Random(3), chunks_of(short.read_bytes()), set()
    for _ in range(120):
        changed, at = [list(chunk) for chunk in chunks], random.randrange(3)
        changed[at][1] = spoiled(random, changed[at][1])
        with suppress(SheliakError):
            verdicts.add(bool(verify(Recording(file_of(changed)), catalog())))
    assert verdicts == {True, False}
