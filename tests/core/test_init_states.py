import logging

from sheliak.core import InitComponent, InitState, Peer, Scene


class Gate(InitComponent):
    key: bool = False

    def on_attach(self):
        self.seen = []

    def missing_for(self, state):
        return "a key" if state is InitState.DATA_AVAILABLE and not self.key else None

    def on_init_state(self, state):
        self.seen.append(state)


class Follower(Gate):
    def missing_for(self, state):
        return Peer("Gate", state)


def test_a_component_stops_at_an_unmet_condition_and_climbs_on_when_it_is_met():
    gate, follower = Gate(), Follower()
    actor = Scene().spawn(follower, gate)
    assert gate.seen == follower.seen == [InitState.SPAWNED]
    gate.key = True
    actor.init.retry()
    actor.init.retry()
    assert gate.seen == follower.seen == list(InitState)


def test_a_late_listener_is_called_at_once_and_a_late_component_catches_up():
    actor, calls = Scene().spawn(Gate(key=True)), []
    actor.init.when("Gate", InitState.DATA_INITIALIZED, lambda: calls.append("late"))
    actor.init.when("Follower", InitState.GAMEPLAY_READY, lambda: calls.append("early"))
    assert calls == ["late"]
    assert actor.add(Follower()).seen == list(InitState)
    assert calls == ["late", "early"]


def test_a_component_still_waiting_after_the_limit_is_reported_with_who_waits_for_what(caplog):
    scene = Scene()
    scene.spawn(Gate(), Follower())
    for _ in range(149):
        scene.step()
    assert caplog.text == ""
    scene.step()
    assert "Gate waits for a key to reach DataAvailable" in caplog.text
    assert "Follower waits for Gate at DataAvailable" in caplog.text


def test_a_cycle_of_waits_is_reported_at_once(caplog):
    class Hen(InitComponent):
        def missing_for(self, state):
            return Peer("Egg", state)

    class Egg(InitComponent):
        def missing_for(self, state):
            return Peer("Hen", state)

    Scene().spawn(Hen(), Egg())
    assert "a cycle of waits (Hen -> Egg -> Hen)" in caplog.text


def test_every_transition_goes_to_the_verbose_log(caplog):
    with caplog.at_level(logging.DEBUG, "sheliak.init"):
        Scene().spawn(Gate(key=True))
    labels = ["Spawned", "DataAvailable", "DataInitialized", "GameplayReady"]
    assert caplog.messages == [f"Gate of actor#1 reached {label}" for label in labels]
