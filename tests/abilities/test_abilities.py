import pytest

from sheliak.abilities import (
    Ability,
    AbilitySet,
    Attribute,
    AttributeSet,
    Cost,
    Effect,
    Execution,
    Failure,
    Relationships,
    TagCost,
    World,
)
from sheliak.core import first_of, forever
from tests.support.abilities import Body, Endless, FakePlayer, buff, scripted


def test_checks_run_in_order_and_the_first_failure_is_the_reason(world):
    class Picky(Ability):
        def can_activate(self, use):
            return "Ready" in use.system.tags

    hero = world.add(player=True, Mana=0)
    grant = hero.grant(
        Picky(cooldown_tag="Wait", cost={"Mana": 1}, required_tags=["Armed"], group="blocking")
    )
    hero.tags.add("Wait")
    blocker = hero.grant(Endless(group="blocking", needs_avatar=False))
    blocker.activate()
    for reason, mend in [
        (Failure.OWNER, lambda: setattr(hero, "avatar", Body())),
        (Failure.COOLDOWN, lambda: hero.tags.remove("Wait")),
        (Failure.COST, lambda: hero.set_base("Mana", 1)),
        (Failure.TAGS, lambda: hero.tags.add("Armed")),
        (Failure.CUSTOM, lambda: hero.tags.add("Ready")),
        (Failure.GROUP, blocker.cancel),
    ]:
        assert grant.activate().reason is reason
        mend()
    assert grant.activate()


@pytest.mark.parametrize(("mana", "affords"), [(30, True), (29, False)])
def test_a_cost_must_be_covered_in_full(world, mana, affords):
    hero = world.add(Mana=mana)
    outcome = hero.grant(Ability(cost={"Mana": 30})).activate()
    assert (bool(outcome), outcome.detail, hero["Mana"]) == (
        (True, "", 0) if affords else (False, "Mana", 29)
    )


def test_activation_pays_nothing_and_commit_checks_again(world):
    reached = []

    async def cast(use):
        await use.wait(1)
        use.commit()
        reached.append(True)

    hero = world.add(Mana=30)
    grant = hero.grant(scripted(cast, cost={"Mana": 30}, cooldown=3))
    assert grant.activate()
    assert hero["Mana"] == 30
    hero.set_base("Mana", 29)
    world.advance(1)
    assert (reached, grant.active, hero["Mana"], hero.effects) == ([], None, 29, ())


def test_a_counter_cost_spends_counts_and_never_half_pays(world):
    hero = world.add()
    hero.tags.add("Charge", 3)
    greedy = hero.grant(Ability(costs=[TagCost(tag="Charge", amount=2)] * 2))
    greedy.activate()
    assert hero.tags.count("Charge") == 3
    grant = hero.grant(Ability(costs=[TagCost(tag="Charge", amount=2)]))
    assert [bool(grant.activate()) for _ in range(2)] == [True, False]
    assert hero.tags.count("Charge") == 1


def test_tries_at_0_1_and_3_1_seconds_activate_twice(world):
    hero = world.add()
    grant, results = hero.grant(Ability(cooldown=3)), []
    for wait in (0, 1, 2.1):
        world.advance(wait)
        results.append((hero.cooldown_remaining(grant.ability), bool(grant.activate())))
    assert results == [(0, True), (2, False), (0, True)]


def test_only_abilities_with_the_same_tag_share_a_cooldown(world):
    hero = world.add()
    tags = ["Cooldown.Fire.Big", "Cooldown.Fire", "Cooldown.Fire", None, None]
    grants = [
        hero.grant(Ability(id=f"a{n}", cooldown=3, cooldown_tag=t)) for n, t in enumerate(tags)
    ]
    assert [bool(grant.activate()) for grant in grants] == [True, True, False, True, True]
    assert hero.cooldown_remaining("cooldown.fire") == hero.cooldown_duration("a3") == 3


def test_an_ability_cancels_blocks_and_owns_tags(world):
    hero = world.add()
    fire = hero.grant(Endless(tags=["Action.Fire"]))
    roll = hero.grant(
        Endless(cancel_tags=["Action"], block_tags=["Action"], owned_tags=["Rolling"])
    )
    use = fire.activate().activation
    roll.activate()
    assert (use.cancelled, "Rolling" in hero.tags) == (True, True)
    assert fire.activate().reason is Failure.TAGS
    roll.cancel()
    assert fire.activate()
    assert "Rolling" not in hero.tags


def test_all_matching_relationship_rows_combine(world):
    hero = world.add()
    dash = hero.grant(Endless(tags=["Action.Dash"]))
    emote = hero.grant(Endless(tags=["Emote"]))
    hero.relationships = Relationships(
        rows=[
            {"tag": "Action", "blocked_tags": ["Dead"], "cancel_tags": ["Emote"]},
            {"tag": "Action.Dash", "required_tags": ["Grounded"], "block_tags": ["Emote"]},
            {"tag": "Other", "required_tags": ["Never"]},
        ]
    )
    assert dash.activate().detail == "needs Grounded"
    hero.tags.add("Grounded")
    with hero.tags.grant("Dead"):
        assert dash.activate().detail == "blocked by Dead"
    assert emote.activate()
    assert dash.activate()
    assert emote.activate().reason is Failure.TAGS


@pytest.mark.parametrize("second", ["independent", "replaceable", "blocking"])
@pytest.mark.parametrize("first", ["independent", "replaceable", "blocking"])
def test_exclusive_groups_replace_or_refuse(world, first, second):
    hero = world.add()
    grants = [hero.grant(Endless(group=group)) for group in (first, second)]
    for grant in grants:
        grant.activate()
    clash = "independent" not in (first, second)
    expected = [first == "blocking", first != "blocking"] if clash else [True, True]
    assert [grant.active is not None for grant in grants] == expected


def play_input(world, hero, ticks):
    for _ in range(ticks):
        hero.process_input()
        world.advance(1 / 30)


@pytest.mark.parametrize(("policy", "starts"), [("on_press", 1), ("while_held", 4)])
def test_a_held_ability_is_retried_when_idle(world, policy, starts):
    hero, started = world.add(), []
    hero.activated.connect(started.append)
    hero.grant(Ability(policy=policy, cooldown=0.1), input="Input.Fire")
    hero.press("input.fire")
    play_input(world, hero, 12)
    hero.release("Input.Fire")
    play_input(world, hero, 12)
    assert len(started) == starts
    hero.press("Input.Fire")
    hero.release("Input.Fire")
    play_input(world, hero, 12)
    assert len(started) == starts + 1


def test_a_release_or_second_press_only_notifies(world):
    heard = []

    async def charge(use):
        heard.append(use.input_held)
        await use.wait_release()
        heard.append("released")
        await use.wait_press()
        heard.append("pressed")

    hero = world.add()
    hero.grant(scripted(charge), input="Go")
    for change in (hero.press, hero.release, hero.press):
        change("Go")
        play_input(world, hero, 2)
    assert (heard, hero.running) == ([True, "released", "pressed"], ())


def test_blocked_input_is_discarded(world):
    hero = world.add()
    hero.grant(Endless, input="Go")
    with hero.tags.grant("Input.Blocked"):
        hero.press("Go")
        hero.process_input()
    hero.process_input()
    assert hero.running == ()


def test_an_on_spawn_ability_starts_with_each_avatar(world):
    hero = world.add(player=True)
    grant = hero.grant(Endless(policy="on_spawn"))
    assert grant.active is None
    hero.avatar = Body()
    first = grant.active
    hero.avatar = Body()
    assert (first.closed, grant.active.closed) == (True, False)
    assert hero.grant(Endless(policy="on_spawn")).active


def test_an_event_triggers_abilities_of_its_tag_or_an_ancestor(world):
    heard = []

    async def react(use):
        heard.append((use.event.tag, use.event.amount, use.target))

    hero = world.add()
    hero.grant(scripted(react, triggers=["Event.Hit", "Event.Hit.Head"]))
    assert hero.send_event("Event.Hit.Head", amount=5, target="orc") == 1
    assert hero.send_event("Event") == hero.send_event("Event.Hitch") == 0
    assert heard == [("Event.Hit.Head", 5, "orc")]


def test_tag_changes_trigger_abilities(world):
    hero = world.add()
    kinds = ("tag_added", "tag_removed", "tag_present")
    grants = [hero.grant(Endless(triggers=[{kind: "Wet"}])) for kind in kinds]
    with hero.tags.grant("Wet.Through"):
        assert [bool(grant.active) for grant in grants] == [True, False, True]
    assert [bool(grant.active) for grant in grants] == [True, True, False]


def test_waits_for_time_events_attributes_and_tags(world):
    heard = []

    async def wait(use):
        await use.wait(0.5)
        heard.append(world.now)
        heard.append((await use.wait_event("Event")).n)
        heard.append(await first_of(use.wait(9), use.wait_attribute("Mana")))
        await use.wait_tag("Done")
        heard.append("done")

    hero = world.add(Mana=1)
    hero.grant(scripted(wait)).activate()
    world.advance(1)
    hero.send_event("Event.A", n=2)
    hero.set_base("Mana", 3)
    hero.tags.add("Done")
    assert (heard, world.scene.clock.pending_timers) == ([0.5, 2, (1, 3), "done"], 0)


def test_a_montage_gives_its_events_and_stops_with_the_ability(world):
    heard = []

    async def swing(use):
        playing = use.play("swing")
        heard.append(await playing.wait_event("Hit"))
        heard.append(await playing)

    player = FakePlayer()
    grant = world.add(world.scene.spawn(player)).grant(scripted(swing))
    grant.activate()
    player.playback.events.emit("Hit.Left")
    player.playback.close(finished=True)
    grant.activate()
    player.playback.close()
    assert heard == [True, True, False, False]
    grant.activate()
    grant.cancel()
    assert (player.playback.closed, len(heard)) == (True, 4)


def test_ending_cleans_up_once_and_is_heard_after_activation(world):
    heard = []

    async def run(use):
        try:
            use.hold(use.apply(buff("X", add=1)))
            await use.wait(1)
            heard.append("too late")
        finally:
            heard.append("clean-up")

    hero = world.add(Body(4), X=0)
    world.scene.messages.listen(
        "Ability", lambda m: heard.append((m.event, m.actor, m.ability)), descendants=True
    )
    use = hero.grant(scripted(run, id="a")).activate().activation
    use.end()
    use.end()
    world.advance(2)
    assert heard == [("Ability.Activated", 4, "a"), "clean-up", ("Ability.Ended", 4, "a")]
    assert hero["X"] == 0


def test_a_set_revokes_exactly_what_it_granted(world):
    kit = AbilitySet(
        abilities=[{"ability": Endless, "input": "Go"}],
        effects=[buff("Speed", add=1)],
        attributes=[AttributeSet(attributes={"Heat": 5, "Speed": 99})],
    )
    hero, other = world.add(Speed=1), world.add()
    own = hero.grant(Endless)
    other.grant_set(kit)
    handle = hero.grant_set(kit, source="rifle")
    assert (hero.attributes, hero.grants[1].source) == ({"Speed": 2, "Heat": 5}, "rifle")
    hero.set_base("Heat", 6)
    hero.grants[1].activate()
    handle.close()
    handle.close()
    assert (hero.attributes, hero.grants, hero.running) == ({"Speed": 1}, (own,), ())
    assert other.attributes == {"Heat": 5, "Speed": 100}


def test_definitions_are_immutable():
    ability = Ability(cost={"Mana": 1})
    with pytest.raises(ValueError, match="frozen"):
        ability.cooldown = 1
    with pytest.raises(TypeError, match="cannot be changed"):
        ability.cost["Mana"] = 0
    assert hash(ability) == hash(Ability(cost={"Mana": 1}))


def test_death_spares_only_what_survives_it_and_the_system_outlives_the_pawn(world):
    hero = world.add(Body(), Score=3)
    plain, respawn = hero.grant(Endless), hero.grant(Endless(tags=["Ability.SurvivesDeath"]))
    dying = hero.grant(Endless(cancellable=False))
    for grant in hero.grants:
        grant.activate()
    assert hero.cancel_for_death() == 1
    assert [use.grant for use in hero.running] == [respawn, dying]
    hero.avatar = None
    assert plain.activate().reason is Failure.OWNER
    hero.avatar = Body()
    assert ([use.grant for use in hero.running], hero["Score"]) == ([respawn], 3)


class Broken(Cost, Execution):
    def can_pay(self, use):
        return True

    def pay(self, use):
        raise RuntimeError("no")

    execute = pay


class Faulty(Ability):
    where: str

    def can_activate(self, use):
        return 1 / (self.where != "check")

    async def run(self, use):
        if self.where == "run":
            raise RuntimeError("no")
        if self.where == "cost":
            use.commit()
        use.apply(Effect(id="faulty", executions=[Broken()]))
        await forever()


@pytest.mark.logs_errors
@pytest.mark.parametrize("where", ["check", "run", "cost", "execution"])
def test_an_exception_ends_the_ability_and_corrupts_nothing(world, caplog, where):
    hero = world.add(Mana=5)
    hero.tags.add("Charge")
    ability = Faulty(
        id="faulty",
        where=where,
        cost={"Mana": 1},
        costs=[TagCost(tag="Charge"), Broken()],
        owned_tags=["Busy"],
        group="blocking",
    )
    hero.grant(ability).activate()
    assert (hero.running, hero.tags.as_dict(), hero["Mana"]) == ((), {"Charge": 1}, 5)
    assert hero.grant(Ability(group="blocking")).activate()
    assert "faulty" in caplog.text


@pytest.mark.logs_errors
def test_an_ability_that_restarts_itself_for_ever_is_stopped(world, caplog):
    hero = world.add()
    grant = hero.grant(Ability())
    hero.ended.connect(lambda use: grant.activate())
    grant.activate()
    assert "without end" in caplog.text


def test_closing_a_world_leaves_nothing_in_its_scene(world):
    with World() as outer:
        inner = World(scene=outer.scene)
        hero = inner.add(X=0)
        use = hero.grant(Endless(cooldown=5)).activate().activation
        hero.apply(buff("X", 5, add=1))
        inner.close()
        assert (use.closed, inner.systems, outer.scene.clock.pending_timers) == (True, (), 0)


def test_advance_carries_the_remainder(world):
    assert sum(world.advance(1 / 144) for _ in range(1440)) == 300


def test_a_minimum_does_not_make_an_ability_free(world):
    hero = world.add(Mana=Attribute(value=0, min=0))
    hero.apply(buff("Mana", add=50))
    assert hero.grant(Ability(cost={"Mana": 30})).activate().reason is Failure.COST


def test_clean_up_may_start_the_cooldown(world):
    async def channel(use):
        try:
            await forever()
        finally:
            use.commit()

    hero = world.add()
    grant = hero.grant(scripted(channel, cooldown=3))
    grant.activate()
    world.advance(1)
    grant.cancel()
    assert hero.cooldown_remaining(grant) == 3


def test_an_effect_aimed_at_nobody_does_not_hit_the_owner(world):
    async def curse(use):
        use.apply(buff("Luck", add=-1), use.target)

    hero = world.add(Luck=0)
    hero.grant(scripted(curse)).activate()
    assert hero["Luck"] == 0
