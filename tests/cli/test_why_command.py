"""`sheliak why`."""

import json

import pytest

from tests.support.commands import sheliak

MATCH = ("elimination", "--seed", 1, "--bots", 2)


@pytest.mark.slow
def test_it_replays_the_match_of_sim_and_answers_as_text_or_json():
    summary = json.loads(sheliak("sim", *MATCH, "--seconds", 12, "--json").out)
    listing = json.loads(sheliak("why", *MATCH, "--after", 12, "--json").out)
    assert listing["hash"] == summary["hash"]
    name = next(iter(listing["actors"].values()))
    text = sheliak("why", *MATCH, "--after", 12, name, "state").out
    assert "its last changes:" in text
    data = json.loads(sheliak("why", *MATCH, name, "attribute", "Health", "--json").out)
    assert data["answer"]["facts"] == {"attribute": "Health", "value": 100}
    assert data["answer"]["because"][0]["place"]["short"] == "base/attributes/health.toml:3"


@pytest.mark.slow
def test_a_wrong_actor_is_refused():
    refusal = sheliak("why", *MATCH, "--after", 0, "--player", "Ada", "Adda", status=2).err
    assert "did you mean 'Ada'" in refusal
