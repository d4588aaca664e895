import hashlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.core import SheliakError
from sheliak.motion.matching import Matcher, MatchSettings, cached_database, load_database
from tests.support.walker import skeleton, walk

SAMPLE = Path(__file__).with_name("format_1.motion")


def signed(content):
    return content + hashlib.sha256(content).digest()


def test_a_saved_database_loads_the_same(gaits, tmp_path):
    gaits.save(tmp_path / "gaits.motion")
    loaded = load_database(tmp_path / "gaits.motion")
    assert (loaded.ranges, loaded.settings) == (gaits.ranges, gaits.settings)
    for name in ("features", "records", "legs", "rotations", "usable"):
        assert np.array_equal(getattr(loaded, name), getattr(gaits, name))


def test_a_file_of_format_1_still_plays():
    database = load_database(SAMPLE)
    assert database.ranges == (("walk", 0, 15, True, False, ("standing",)),)
    assert database.speeds == pytest.approx(1.2)
    matcher = Matcher(database)
    matcher.update(0.1, (0, 0, 0), 0, (0, 1.2, 0), (0, 1.2, 0))
    assert matcher.positions[0] == pytest.approx((0, 0, 0.85))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not a motion database"),
        (lambda data: data[:-100], "damaged or cut short"),
        (lambda data: data.replace(b"walk", b"wall"), "checksum"),
        (lambda data: data.replace(b"database 1", b"database 2"), "format 2.*reads format 1"),
        (lambda data: signed(data[:-40]), "15 frames need"),
        (lambda data: signed(data[:-40] + np.float64("nan").tobytes()), "not all finite"),
        (lambda data: signed(data[:-32].replace(b'"walk", 0', b'"walk", 3')), "out of order"),
        (lambda data: signed(data[:-32].replace(b'"parents"', b'"x"')), "header.parents"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_cause(tmp_path, spoil, cause):
    path = tmp_path / "bad.motion"
    path.write_bytes(spoil(SAMPLE.read_bytes()))
    with pytest.raises(SheliakError, match=f"bad.motion: .*{cause}"):
        load_database(path)


@given(place=st.integers(0, 1200), text=st.text('0123456789-e.,[]"', max_size=3))
def test_an_edited_header_loads_or_is_refused(tmp_path, place, text):
    data = SAMPLE.read_bytes()[:-32]
    path = tmp_path / "edited.motion"
    path.write_bytes(signed(data[:place] + text.encode() + data[place + 1 :]))
    try:
        assert len(load_database(path)) == 15
    except SheliakError as error:
        assert "edited.motion" in str(error)


def test_missing_places_are_named(gaits, tmp_path):
    with pytest.raises(SheliakError, match="nothing: cannot be read"):
        load_database(tmp_path / "nothing")
    with pytest.raises(SheliakError, match="file: cannot be written"):
        gaits.save(tmp_path / "no" / "file")


def test_the_cache_goes_by_content_and_mends_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELIAK_CACHE", str(tmp_path))
    first = cached_database(skeleton(), {"walk": walk(1)})
    (file,) = (tmp_path / "motion").iterdir()
    written = file.stat().st_ino
    assert np.array_equal(cached_database(skeleton(), {"walk": walk(1)}).features, first.features)
    assert file.stat().st_ino == written

    file.write_bytes(file.read_bytes()[:500])
    assert len(cached_database(skeleton(), {"walk": walk(1)})) == len(load_database(file)) == 120

    cached_database(skeleton(), {"walk": walk(1.01)})
    cached_database(skeleton(), {"walk": walk(1)}, MatchSettings(hip_velocity=2))
    cached_database(skeleton(), {"walk": walk(1)}, tags={"walk": ["slow"]})
    assert len(list(file.parent.iterdir())) == 4
