import pytest

from sheliak.core import Cue, CueRouter, Scene


def test_a_message_reaches_its_channel_then_ancestors_who_asked_for_descendants():
    messages, heard = Scene().messages, []
    messages.listen("A", lambda _: heard.append("A with descendants"), descendants=True)
    messages.listen("A", lambda _: heard.append("A alone"))
    messages.listen("a.b", lambda _: heard.append("A.B with descendants"), descendants=True)
    messages.listen("A.B.C", lambda _: heard.append("A.B.C"))
    messages.listen("A.B.C.D", lambda _: heard.append("a child"), descendants=True)
    messages.send("A.B.C")
    assert heard == ["A.B.C", "A.B with descendants", "A with descendants"]


def test_a_message_carries_its_fields_and_time():
    scene, heard = Scene(tick_rate=20), []
    scene.messages.listen("Damage", heard.append)
    scene.step()
    scene.messages.send("Damage", amount=3)
    assert heard[0].amount == heard[0]["amount"] == 3
    assert heard[0].as_dict() == {"tick": 1, "time": 0.05, "event": "Damage", "amount": 3}


def test_a_listener_closed_during_a_message_does_not_hear_it():
    messages, heard = Scene().messages, []
    messages.listen("A", lambda _: second.close())
    second = messages.listen("A", heard.append)
    messages.send("A")
    assert heard == []
    assert messages.listener_count == 1


@pytest.mark.logs_errors
def test_a_failing_listener_is_logged_and_the_rest_still_hear(caplog):
    messages, heard = Scene().messages, []
    messages.listen("A", lambda _: 1 / 0)
    messages.listen("A", heard.append)
    messages.send("A")
    assert len(heard) == 1
    assert "a listener to A failed" in caplog.text


def test_an_unhandled_cue_falls_to_its_nearest_handled_ancestor():
    router, heard = CueRouter(), []
    router.handle("Cue", lambda _: heard.append("Cue"))
    router.handle("Cue.Hit", lambda _: heard.append("Cue.Hit"))
    router.handle("Cue.Hit.Head", heard.append).close()
    router.send(Cue("Cue.Hit.Head"))
    assert heard == ["Cue.Hit"]
