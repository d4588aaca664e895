import pytest

from sheliak.core import SheliakError
from sheliak.match import open_catalog


def test_an_inline_table_that_extends_is_told_to_move_to_a_file(tmp_path):
    feature = tmp_path / "mine"
    (feature / "items").mkdir(parents=True)
    (feature / "feature.toml").write_text('format = 1\nname = "mine"\ndependencies = ["shooter"]')
    (feature / "items" / "gun.toml").write_text('weapon = { extends = "rifle" }')
    with pytest.raises(SheliakError, match=r"gun\.toml:1: weapon\.extends: .* only a whole file"):
        open_catalog(feature).check(["mine"])
