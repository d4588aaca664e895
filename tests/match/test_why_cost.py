"""Asking changes nothing, and costs nothing until it is done."""

import json
import sys
from collections import Counter

import pytest

from sheliak.match import Match, Why
from sheliak.match.why.feed import InspectorFeed

SLOW = pytest.mark.slow


def ask_everything(why):
    return [why.ask(who, one).as_dict() for who in why.actors() for one in why.questions(who)]


@pytest.mark.parametrize(
    ("experience", "bots", "seconds"),
    [
        ("elimination", 2, 8),
        *(pytest.param(name, None, 30, marks=SLOW) for name in ("elimination", "plaza", "arena")),
        *(pytest.param(name, None, 30, marks=SLOW) for name in ("ninja", "ninja_boss", "control")),
    ],
)
def test_recording_and_asking_everything_leave_the_hash_alone(experience, bots, seconds):
    with (
        Match(experience, seed=3, bots=bots) as plain,
        Match(experience, seed=3, bots=bots, wait=False) as asked,
    ):
        why = Why(asked, record=True)
        for _ in range(seconds // 2):
            plain.run(2)
            asked.run(2)
            answers = ask_everything(why)
            assert json.loads(json.dumps(answers, allow_nan=False)) == answers
            assert asked.hash() == plain.hash()


def calls_in_play(prepare):
    calls = Counter()

    def count(frame, event, _):
        if event == "call" and "sheliak" in frame.f_code.co_filename:
            calls[frame.f_code] += 1

    with Match("elimination", seed=1, bots=2) as match:
        match.run(6)
        prepare(match)
        sys.setprofile(count)
        try:
            match.run(1)
        finally:
            sys.setprofile(None)
    return calls


def test_a_tick_makes_the_same_calls_unless_it_is_recording():
    def record_and_stop(match):
        with Why(match, record=True) as why:
            ask_everything(why)

    def ours(calls):
        return sum(count for code, count in calls.items() if "why" in code.co_filename)

    calls_in_play(lambda _: None)  # Fills the caches that matches share.
    plain = calls_in_play(lambda _: None)
    assert ours(plain) == 0
    assert calls_in_play(lambda match: ask_everything(Why(match))) == plain
    assert ours(calls_in_play(record_and_stop)) == 0
    assert ours(calls_in_play(lambda match: Why(match, record=True))) > 0


def test_the_inspectors_feed_is_plain_data_and_survives_an_actor_going():
    with Match("elimination", bots=2) as match:
        feed = InspectorFeed(match.game)
        first, second = match.players
        report = feed.report(second.id, "attribute Health")
        assert json.loads(json.dumps(report)) == report
        assert report["answer"]["text"] == "Health is 100"
        match.leave(second)
        assert feed.report(second.id, "attribute Health")["actor"] == first.id
