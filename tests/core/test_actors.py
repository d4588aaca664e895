import pytest

from sheliak.core import Component, Scene, SheliakError, TickCycleError, TickStage, replicated


class Badge(Component):
    text: str = ""
    shines: list = replicated([])


def test_a_request_adds_a_component_to_present_and_future_actors_of_a_kind():
    scene = Scene()
    present, other = scene.spawn(kind="pawn"), scene.spawn(kind="controller")
    scene.injector.request("pawn", Badge, {"text": "hello"})
    future = scene.spawn(kind="pawn")
    assert present.get(Badge).text == future.get(Badge).text == "hello"
    assert other.find(Badge) is None


def test_a_request_for_a_template_reaches_its_children():
    scene = Scene()
    scene.injector.request("base:pawns/hero", Badge)
    child = scene.spawn(kind="pawn", templates=["my:pawns/knight", "base:pawns/hero"])
    stranger = scene.spawn(kind="pawn", templates=["my:pawns/cart"])
    assert child.find(Badge) and not stranger.find(Badge)


def test_identical_requests_share_one_component_that_goes_with_the_last():
    scene = Scene()
    actor = scene.spawn(kind="pawn", templates=["hero"])
    requests = [scene.injector.request(kind, Badge) for kind in ("pawn", "pawn", "hero")]
    badge = actor.get(Badge)
    for request in requests:
        assert actor.find(Badge) is badge
        request.close()
    assert actor.find(Badge) is None
    assert len(scene.injector) == 0


def test_settings_are_checked_and_mutable_defaults_are_not_shared():
    with pytest.raises(SheliakError, match="did you mean 'text'"):
        Badge(txt="")
    Badge().shines.append(1)
    assert Badge().shines == []
    assert (Badge.setting_names, Badge.replicated_fields) == (("text",), {"shines": False})


def test_a_failed_attach_is_undone_and_reports_only_its_own_error(caplog):
    lit = []

    class Lamp(Component):
        def on_attach(self):
            lit.append(self)
            self.badge = self.actor.get(Badge)

        def on_detach(self):
            lit.remove(self)
            self.badge.text = ""

    actor = Scene().spawn()
    with pytest.raises(SheliakError, match="no Badge"):
        actor.add(Lamp())
    assert not lit and not actor.components and not caplog.records


def tickers(scene, order, *names, stage=TickStage.ABILITIES):
    def tick(self, dt):
        order.append(self.name)

    kinds = [type(name, (Component,), {"tick": tick, "tick_stage": stage}) for name in names]
    return [scene.spawn(kind()).get(kind) for kind in kinds]


def test_prerequisites_reorder_the_tick_and_can_be_dropped():
    scene, order = Scene(), []
    (late,) = tickers(scene, order, "Late", stage=TickStage.TREES)
    first, _ = tickers(scene, order, "First", "Second")
    handle = first.tick_after(late)
    scene.step()
    handle.close()
    scene.step()
    assert order == ["Second", "Late", "First", "First", "Second", "Late"]


def test_a_cycle_of_prerequisites_is_refused_and_named():
    scene, order = Scene(), []
    a, b, c = tickers(scene, order, "A", "B", "C")
    a.tick_after(b)
    b.tick_after(c)
    with pytest.raises(TickCycleError, match=r"C of .* -> A of .* -> B of .* -> C of"):
        c.tick_after(a)
    b.actor.destroy()
    c.tick_after(a)
    scene.step()
    assert order == ["A", "C"]


def test_an_actor_destroyed_in_a_tick_stays_until_its_end():
    scene, present = Scene(), []
    actor = scene.spawn(Badge())
    scene.clock.call_later(0, actor.destroy)
    scene.ticker.add(TickStage.TREES, lambda _: present.append(actor.id in scene.actors))
    scene.step()
    scene.step()
    assert present == [True, False]
    assert actor.find(Badge) is None


def test_a_prerequisite_asked_for_twice_holds_until_both_handles_close():
    scene, order = Scene(), []
    a, b = tickers(scene, order, "A", "B")
    for handle in [a.tick_after(b), a.tick_after(b)]:
        handle.close()
        scene.step()
    assert order == ["B", "A", "A", "B"]
