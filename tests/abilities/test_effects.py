import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheliak.abilities import Effect, Refusal, World
from tests.support.abilities import Body, Endless, buff, burn, hear_cues


def test_an_instant_effect_changes_the_base_and_leaves_nothing(world):
    hero = world.add(Mana=10)
    assert hero.apply(Effect(modifiers=[{"attribute": "Mana", "add": 5}], granted_tags=["A"]))
    assert (hero.base("Mana"), hero.effects, len(hero.tags)) == (15, (), 0)


def test_a_timed_effect_holds_its_tags_and_modifiers_until_it_expires(world):
    hero = world.add(Mana=10)
    hero.apply(Effect(duration=2, modifiers=[{"attribute": "Mana", "add": 5}], granted_tags=["A"]))
    world.advance(59 / 30)
    assert (hero["Mana"], hero.base("Mana"), "A" in hero.tags) == (15, 10, True)
    world.advance(1 / 30)
    assert (hero["Mana"], "A" in hero.tags, world.scene.clock.pending_timers) == (10, False, 0)


@pytest.mark.parametrize("tick_rate", [1, 7, 20, 30, 60, 144])
@pytest.mark.parametrize(("opening", "total"), [(True, 40), (False, 30)])
def test_periodic_damage_totals_the_same_at_any_tick_rate(tick_rate, opening, total):
    world = World(tick_rate=tick_rate)
    world.advance(1.3)
    slow, quick = world.add(Health=100), world.add(Health=100)
    slow.apply(burn(tick_on_apply=opening))
    quick.apply(burn(period=0.1, amount=1, tick_on_apply=False))
    world.advance(5)
    assert (slow["Health"], quick["Health"]) == (100 - total, 70)


@pytest.mark.parametrize(
    ("stacking", "stacks"),
    [(None, 8), ({"by": "target", "limit": 3}, 3), ({"by": "source", "limit": 3}, 6)],
)
def test_two_casters_stack_by_target_or_by_source(world, stacking, stacks):
    target, effect = world.add(X=0), buff("X", stacking=stacking, add=1)
    for caster in [world.add(), world.add()] * 4:
        target.apply(effect, caster)
    assert target["X"] == stacks


@pytest.mark.parametrize(
    ("operation", "expected"), [({"add": 5}, 115), ({"percent": 10}, 130), ({"multiply": 2}, 800)]
)
def test_three_stacks_count_three_times(world, operation, expected):
    hero, effect = world.add(X=100), buff("X", stacking={"limit": 3}, **operation)
    for _ in range(3):
        hero.apply(effect)
    assert hero["X"] == pytest.approx(expected)


@pytest.mark.parametrize(("restart", "remaining"), [(True, 5), (False, 3)])
def test_reapplying_may_restart_the_duration(world, restart, remaining):
    hero, effect = world.add(X=0), buff("X", 5, {"restart_duration": restart}, add=1)
    hero.apply(effect)
    world.advance(2)
    assert hero.apply(effect).active.remaining == remaining


@pytest.mark.parametrize(("restart", "health"), [(True, 100), (False, 80)])
def test_reapplying_may_restart_the_period(world, restart, health):
    hero = world.add(Health=100)
    effect = burn(tick_on_apply=False, stacking={"restart_period": restart})
    for _ in range(2):
        hero.apply(effect)
        world.advance(0.6)
    assert hero["Health"] == health


@pytest.mark.parametrize(("at_limit", "left"), [("refresh", 2), ("refuse", 2), ("clear", 0)])
def test_reapplying_at_the_limit_fires_overflow_effects(world, at_limit, left):
    hero = world.add()
    frozen = Effect(duration=1, granted_tags=["Frozen"])
    chill = Effect(duration=5, stacking={"limit": 2, "at_limit": at_limit}, overflow=[frozen])
    hero.apply(chill)
    hero.apply(chill)
    assert "Frozen" not in hero.tags
    assert bool(hero.apply(chill)) == (at_limit == "refresh")
    assert "Frozen" in hero.tags
    assert sum(active.stacks for active in hero.effects if active.effect is chill) == left


@pytest.mark.parametrize(("expiry", "seen"), [("drop_one", [2, 1, 0]), ("clear", [0, 0, 0])])
def test_expiry_drops_one_stack_or_all(world, expiry, seen):
    hero, effect = world.add(X=0), buff("X", 5, {"expiry": expiry}, add=1)
    for _ in range(3):
        hero.apply(effect)
    for expected in seen:
        before = hero["X"]
        world.advance(5 - 1 / 30)
        assert hero["X"] == before
        world.advance(1 / 30)
        assert hero["X"] == expected


@given(
    st.sampled_from(["target", "source"]),
    st.integers(1, 4),
    st.booleans(),
    st.sampled_from(["clear", "drop_one"]),
    st.lists(st.sampled_from([0, 1, "tick", "tick"]), max_size=40),
)
def test_stacking_agrees_with_counting_ticks(by, limit, restart, expiry, actions):
    world = World(tick_rate=10)
    target, casters, stacks = world.add(X=0), [world.add(), world.add()], {}
    policy = {"by": by, "limit": limit, "restart_duration": restart, "expiry": expiry}
    effect = buff("X", 0.3, policy, add=1)
    for action in actions:
        if action == "tick":
            world.advance(0.1)
            for key, (count, left) in list(stacks.items()):
                stacks[key] = (count, left - 1) if left > 1 else (count - 1, 3)
                if left == 1 and (count == 1 or expiry == "clear"):
                    del stacks[key]
        else:
            target.apply(effect, casters[action])
            key = action if by == "source" else None
            count, left = stacks.get(key, (0, 3))
            stacks[key] = min(count + 1, limit), 3 if restart else left
        assert target["X"] == sum(count for count, _ in stacks.values())


def test_a_handle_takes_back_only_its_own_stack(world):
    hero, effect = world.add(X=0), buff("X", stacking={"limit": 2}, add=1)
    first, _, surplus = (hero.apply(effect) for _ in range(3))
    surplus.close()
    first.close()
    first.close()
    assert hero["X"] == 1


def test_application_requirements_are_checked_once(world):
    hero, effect = world.add(), Effect(duration=5, application_requires={"all": ["Wet"]})
    assert hero.apply(effect).reason is Refusal.REQUIREMENTS
    with hero.tags.grant("Wet"):
        assert hero.apply(effect)
    assert len(hero.effects) == 1


def test_a_suspended_effect_loses_its_ticks_while_its_timer_runs(world):
    hero, dry = world.add(Health=100, Speed=10), {"none": ["Wet"]}
    hero.apply(burn(5, tick_on_apply=False, granted_tags=["Burning"], ongoing_requires=dry))
    slow = [{"attribute": "Speed", "add": -4}]
    hero.apply(Effect(duration=5, modifiers=slow, ongoing_requires={"all": ["Burning"]}))
    world.advance(1.5)
    with hero.tags.grant("Wet"):
        world.advance(2)
        assert (hero["Health"], hero["Speed"], "Burning" in hero.tags) == (90, 10, False)
    assert (hero["Speed"], "Burning" in hero.tags) == (6, True)
    world.advance(1.5)
    assert (hero["Health"], hero.effects) == (70, ())


def test_meeting_removal_requirements_removes_the_effect(world):
    hero, effect = world.add(), Effect(duration="infinite", removed_when={"any": ["Dead"]})
    hero.apply(effect)
    hero.tags.add("Dead")
    assert hero.effects == ()
    assert not hero.apply(effect)


@pytest.mark.logs_errors
def test_an_effect_that_suspends_itself_is_removed_and_named(world, caplog):
    hero = world.add()
    hero.apply(Effect(id="odd", duration=5, granted_tags=["A"], ongoing_requires={"none": ["A"]}))
    assert (hero.effects, len(hero.tags)) == ((), 0)
    assert "odd" in caplog.text


def test_an_effect_removes_others_by_tag(world):
    hero = world.add()
    for fields in ({"tags": ["Debuff.Poison"]}, {"granted_tags": ["Debuff.Slow"]}, {"id": "kept"}):
        hero.apply(Effect(duration=9, **fields))
    hero.apply(Effect(removes=["Debuff"]))
    assert [active.name for active in hero.effects] == ["kept"]


def test_an_effect_grants_abilities_while_it_lasts(world):
    hero = world.add()
    hero.apply(Effect(duration=1, abilities=[Endless]))
    assert hero.find_grant(Endless).activate()
    world.advance(1)
    assert (hero.grants, hero.running) == ((), ())


def test_immunity_rejects_matching_effects_and_reports_it(world):
    hero, fire, reported = world.add(Health=100), burn(tags=["Damage.Fire"]), []
    hero.immune.connect(lambda context: reported.append(context.effect))
    with hero.apply(Effect(duration="infinite", immunity=["Damage"])):
        assert hero.apply(fire).reason is Refusal.IMMUNE
    assert (reported, hero["Health"]) == ([fire], 100)
    assert hero.apply(fire)


def test_an_effect_removed_and_reapplied_in_one_tick_is_active_once(world):
    hero, effect = world.add(X=0), buff("X", 2, add=1)
    stale = hero.apply(effect)
    world.advance(1)
    hero.remove_effects(effect)
    hero.apply(effect)
    stale.close()
    world.advance(1.5)
    assert (hero["X"], len(hero.effects)) == (1, 1)


def test_duration_and_period_are_magnitudes_too(world):
    hero = world.add(Health=100, Stamina=4)
    effect = burn({"attribute": "Stamina"}, {"caller": "Every"}, tick_on_apply=False)
    hero.apply(effect, values={"Every": 2})
    world.advance(9)
    assert hero["Health"] == 80


def test_cues_are_added_and_removed_once_and_executed_on_each_tick(world):
    cues, handled, hero = hear_cues(world), [], world.add(Body(7), Health=100)
    world.scene.cues.handle("Cue", handled.append)
    effect = burn(2, cues=["Cue.Burn"], stacking={})
    hero.apply(effect, context={"position": (1, 2, 3)})
    hero.apply(effect)
    world.advance(3)
    assert [cue.event for cue in cues] == ["added", *["executed"] * 3, "removed"]
    assert (cues[1].actor, cues[1].position, cues[1].magnitude) == (7, (1, 2, 3), 10)
    assert handled == cues


def test_a_global_effect_reaches_every_player_and_later_joiners(world):
    early, crate = world.add(player=True, X=0), world.add(X=0)
    with world.apply_global(buff("X", add=1)):
        late = world.add(player=True, X=0)
        assert (early["X"], late["X"], crate["X"]) == (1, 1, 0)
    assert (early["X"], late["X"], world.add(player=True, X=0)["X"]) == (0, 0, 0)


def test_a_listener_may_remove_an_effect_as_it_begins(world):
    hero = world.add(Health=100)
    hero.tags.watch("A", lambda count: hero.remove_effects("A"))
    hero.apply(burn(granted_tags=["A", "B"]))
    world.advance(4)
    assert (hero["Health"], len(hero.tags), hero.effects) == (100, 0, ())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"period": 1}, "period needs a duration"),
        ({"duration": 1, "period": 0}, "period must be from"),
        ({"duration": -1}, "duration must be from"),
        ({"duration": float("nan")}, "finite"),
        ({"duration": "forever"}, "infinite"),
        ({"modifiers": [{"attribute": "X", "add": 1, "percent": 1}]}, "exactly one"),
    ],
)
def test_a_senseless_effect_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Effect(**fields)
