import pytest

from sheliak.core import SheliakError, Vec3
from sheliak.motion.interactions import Availability
from tests.support.interactions import Stage, meeting

MEETING = meeting()
ANY = Availability(MEETING)


def test_a_result_arrives_exactly_one_tick_after_its_availability():
    stage, heard = Stage(), []
    pair = stage.pair()

    def ask():
        heard.append([member.publish(ANY) for member in pair])

    for tick in (3, 4):
        stage.scene.clock.call_at(tick / 30, ask)
    stage.step(4)
    assert heard[0] == [None, None]
    a, b = heard[1]
    assert (a.database, a.clip, a.time) == (MEETING, "meet", pytest.approx(0.3))
    assert (a.partners, b.partners, {a.role, b.role}) == ((2,), (1,), {"a", "b"})
    assert (a.interaction, a.time, a.cost) == (b.interaction, b.time, b.cost)
    assert [m.tick for m in stage.messages] == [4, 4]


def test_publishing_between_ticks_works_the_same_way():
    stage = Stage()
    pair, times = stage.pair(), []
    for _ in range(4):
        results = [member.publish(ANY) for member in pair]
        times.append(results[0] and results[0].time)
        stage.step()
    assert times == [None, *(pytest.approx(0.3 + n / 30) for n in range(3))]


def test_an_availability_that_is_not_renewed_lapses():
    stage = Stage()
    a, b = stage.pair()
    a.publish(ANY)
    stage.step()
    b.publish(ANY)
    stage.step(3)
    assert (a.result, b.result, stage.messages) == (None, None, [])


def test_each_member_is_announced_as_it_starts_and_ends():
    stage = Stage()
    a, _ = stage.pair(ANY)
    updates = []
    a.updated.connect(lambda result: updates.append(result.time))
    stage.step(60)
    fields = "actor", "interaction", "clip", "role"
    expected = [(1, 1, "meet", "a"), (2, 1, "meet", "b")]
    assert sorted(stage.sent("Started", *fields)) == expected
    assert sorted(stage.sent("Ended", *fields)) == expected
    assert a.ending.reason == "finished"
    assert updates == pytest.approx([0.3 + n / 30 for n in range(52)])


def test_roles_go_only_to_those_who_would_take_them():
    stage = Stage()
    a, b = stage.pair()
    a.wanted, b.wanted = [Availability(MEETING, ["b"])], [ANY]
    same = stage.pair(Availability(MEETING, ["a"]), x=20)
    stage.step(2)
    assert (a.result.role, b.result.role, a.result.members) == ("b", "a", (2, 1))
    assert [member.result for member in same] == [None, None]
    assert stage.system.islands == ((1, 2),)


@pytest.mark.parametrize(
    ("mine", "theirs", "meets"),
    [
        ({"requires": ["Team.Red"]}, {"offers": ["team.red.Leader"]}, True),
        ({"requires": ["Team.Red"]}, {"offers": ["Team"]}, False),
        ({"offers": ["A"], "requires": ["B"]}, {"offers": ["B"], "requires": ["A", "C"]}, False),
        ({"radius": 2.5}, {"radius": 9.0}, True),
        ({"radius": 2.3}, {"radius": 9.0}, False),
        ({"radius": 9.0}, {"radius": 2.3}, False),
    ],
)
def test_both_must_accept_the_others_tags_and_distance(mine, theirs, meets):
    stage = Stage()
    a, b = stage.pair()
    a.wanted, b.wanted = [Availability(MEETING, **mine)], [Availability(MEETING, **theirs)]
    stage.step(2)
    assert (a.result is not None) == meets


def test_nothing_starts_across_a_large_height_difference():
    stage = Stage()
    low, high = stage.pair(ANY), stage.pair(ANY, x=20)
    low[0].actor.position += Vec3(z=0.45)
    high[0].actor.position += Vec3(z=0.55)
    stage.step(2)
    assert (low[0].result.position.z, high[0].result) == (0.45, None)


def test_a_character_that_is_nowhere_spoils_nothing_for_the_rest():
    stage = Stage()
    a, _ = stage.pair(ANY)
    lost = stage.add(float("nan"), float("inf"), 0, ANY)
    dizzy = stage.add(0.1, 1.2, float("nan"), ANY)
    stage.step(2)
    assert (a.result.partners, lost.result, dizzy.result) == ((2,), None, None)


@pytest.mark.logs_errors
def test_a_character_whose_motion_cannot_be_read_is_left_out(caplog):
    stage = Stage()
    a, broken = stage.pair(ANY)
    stage.add(0.3, 1.2, 180, ANY)
    broken.pose = [1.0, 2.0]
    stage.step(2)
    assert a.result.partners == (3,)
    assert "the motion of actor#2 could not be read" in caplog.text


def test_only_availabilities_can_be_published():
    with pytest.raises(SheliakError, match="an Availability, but not InteractionDatabase"):
        Stage().add(0, 0, 0).publish(MEETING)


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"roles": ["aa"]}, "has no role 'aa'.*'a'"),
        ({"radius": 0}, "radius must be above 0"),
        ({"radius": float("nan")}, "radius must be above 0"),
    ],
)
def test_a_bad_availability_is_refused(settings, problem):
    with pytest.raises(SheliakError, match=problem):
        Availability(MEETING, **settings)
