import pytest

from sheliak.ai import Perception, Senses, StimuliSource
from sheliak.core import Component, Scene, SheliakError, Sockets, Tracer, Vec3, direction_of


class Wall(Tracer):
    """Stands across y = 5."""

    def __init__(self, height):
        self.height, self.batches = height, 0

    def clear_lines(self, lines):
        self.batches += 1
        share = (5 - lines[:, 1]) / (lines[:, 4] - lines[:, 1])
        height = lines[:, 2] + (lines[:, 5] - lines[:, 2]) * share
        return (share > 1) | (share < 0) | (height > self.height)


class Range:
    """A listener at the origin, facing +Y, and an enemy."""

    def __init__(self, at=(0, -50, 0), *parts, **settings):
        self.scene = Scene()
        self.perception = Perception(self.scene)
        self.senses, self.source = Senses(**settings), StimuliSource()
        self.me = self.scene.spawn(self.senses, StimuliSource(), *parts, team=1)
        self.enemy = self.scene.spawn(self.source, position=at, team=2)

    def sense(self, seconds=0.1, at=None):
        if at is not None:
            self.enemy.position = Vec3(*at)
        for _ in range(round(seconds * 30)):
            self.scene.step()
        return self.senses.target(self.enemy)


def test_between_the_two_radii_a_target_is_kept_but_never_acquired():
    here = Range(sight_radius=10, lose_sight_radius=12)
    assert here.sense(at=(0, 11, 0)) is None
    seen = [here.sense(at=(0, y, 0)).visible for y in (10, 11, 12, 12.1, 11, 9)]
    assert seen == [True, True, True, False, False, True]


@pytest.mark.parametrize(("angle", "seen"), [(0, 1), (45, 1), (-44, 1), (46, 0), (180, 0)])
def test_sight_needs_an_angle_within_the_half_angle(angle, seen):
    here = Range(direction_of(90 + angle) * 8, half_angle=45)
    here.me.yaw = 90
    assert bool(here.sense()) == seen


def test_a_wall_hides_what_crouches_behind_it():
    here = Range((0, 6, 0))
    here.scene.provide(Tracer, Wall(1.4))
    assert here.sense().visible
    here.source.height_scale = 1.2 / 1.8
    assert not here.sense().visible


def test_all_lines_of_a_tick_go_in_one_batch():
    here, wall = Range((0, 6, 0)), Wall(0)
    here.scene.provide(Tracer, wall)
    others = [here.scene.spawn(Senses(), team=1).get(Senses) for _ in range(11)]
    here.sense(1)
    assert wall.batches == 30 and all(senses.targets for senses in others)


def test_the_eye_can_ride_a_socket():
    class Head(Component, Sockets):
        def socket(self, name):
            assert name == "head"
            return Vec3(0, -20, 1.6), Vec3(0, -1, 0)

    here = Range((0, 5, 0), Head(), eye_socket="head", sight_radius=10)
    assert here.sense() is None
    assert here.sense(at=(0, -28, 0)).visible


@pytest.mark.parametrize(
    ("distance", "loudness", "heard"),
    [(10, 1, 1), (10.1, 1, 0), (19, 2, 1), (6, 0.5, 0), (0, 0, 0)],
)
def test_hearing_reaches_range_times_loudness(distance, loudness, heard):
    here = Range(hearing_range=10)
    here.perception.report_noise(here.enemy, (distance, 0, 0), loudness, "Step")
    assert bool(target := here.sense()) == heard
    if heard:
        assert (target.sense, target.position, target.visible) == (
            "hearing",
            (distance, 0, 0),
            False,
        )
        assert target.stimuli["hearing"].tag == "Step"


def test_damage_is_sensed_by_its_victim_alone():
    here = Range()
    friend = here.scene.spawn(Senses(), team=1)
    here.perception.report_damage(here.me, here.enemy, 12)
    target = here.sense()
    assert (target.sense, target.position) == ("damage", (0, -50, 0))
    assert target.stimuli["damage"].strength == 12 and not friend.get(Senses).targets


@pytest.mark.parametrize(("wanted", "team"), [("enemy", 2), ("friend", 1), ("neutral", None)])
@pytest.mark.parametrize("sense", ["sight", "hearing", "damage"])
def test_senses_filter_by_affiliation(wanted, team, sense):
    here = Range(affiliations=(wanted,))
    for other in (1, 2, None):
        place = (0, 5 if sense == "sight" else -5, 0)
        actor = here.scene.spawn(StimuliSource(), position=place, team=other)
        if sense == "hearing":
            here.perception.report_noise(actor, place)
        elif sense == "damage":
            here.perception.report_damage(here.me, actor, 1)
    here.sense()
    assert [(target.actor.team, target.sense) for target in here.senses.targets] == [(team, sense)]


def test_a_lost_target_stays_where_it_was_seen_until_its_maximum_age():
    here, changes = Range((0, 5, 0), sight_max_age=2), []
    here.senses.changed.connect(lambda target: changes.append((target.visible, target.known)))
    assert here.sense(0.5).visible_since == pytest.approx(0.1)
    target = here.sense(2, at=(0, -5, 0))
    assert (target.position, target.time, target.visible_since) == ((0, 5, 0), 0.5, None)
    assert here.sense() is None
    assert changes == [(True, True), (False, True), (False, False)]


@pytest.mark.parametrize(("dominant", "position"), [("sight", (0, 5, 0)), ("hearing", (3, 0, 0))])
def test_the_dominant_sense_decides_the_position(dominant, position):
    here = Range((0, 5, 0), dominant_sense=dominant)
    here.perception.report_noise(here.enemy, (3, 0, 0))
    target = here.sense()
    assert (target.sense, target.position, target.visible) == (dominant, position, True)


def test_a_new_noise_is_better_than_an_old_sighting():
    here = Range((0, 5, 0), hearing_max_age=1)
    here.sense()
    here.sense(at=(0, -5, 0))
    here.perception.report_noise(here.enemy, (0, -5, 0))
    assert here.sense().position == (0, -5, 0)
    assert here.sense(1).sense == "sight"


def test_one_who_leaves_is_gone_from_every_sense_at_once():
    here = Range((0, 5, 0))
    here.sense()
    for _ in range(2):
        here.perception.report_noise(here.enemy, (0, 5, 0))
        here.perception.report_damage(here.me, here.enemy, 5)
        if here.source.present:
            here.source.leave()
        assert here.senses.targets == ()
        assert here.sense() is None


def test_a_source_is_noticed_only_by_the_senses_that_it_lists():
    here = Range()
    for senses in (("sight",), ("hearing",)):
        actor = here.scene.spawn(StimuliSource(senses=senses), position=(0, 5, 0), team=2)
        here.perception.report_noise(actor, actor.position)
    here.sense()
    assert [tuple(target.stimuli) for target in here.senses.targets] == [("hearing",), ("sight",)]


def test_an_all_knowing_listener_needs_no_line_or_range():
    here = Range((0, 500, 0), all_knowing=True)
    here.scene.provide(Tracer, Wall(99))
    assert here.sense().visible


def test_a_controller_senses_from_its_body_and_forgets_with_it():
    here, senses = Range((0, 5, 0)), Senses()
    here.scene.spawn(senses, kind="controller")
    here.sense()
    assert senses.body is None and senses.targets == ()
    senses.body = here.me
    here.sense()
    assert [target.actor for target in senses.targets] == [here.enemy]
    here.me.destroy()
    assert senses.body is None and senses.targets == ()


def test_a_destroyed_actor_is_forgotten():
    here = Range()
    bomb = here.scene.spawn(team=2)
    here.perception.report_noise(bomb, (1, 0, 0))
    here.sense()
    (target,) = here.senses.targets
    bomb.destroy()
    assert not target.known and here.senses.targets == ()


def test_a_listener_senses_ten_times_a_second():
    here, updates = Range(), []
    here.senses.updated.connect(updates.append)
    here.sense(2)
    assert len(updates) == 20


def test_reports_must_be_finite():
    here = Range()
    with pytest.raises(SheliakError, match="finite"):
        here.perception.report_noise(here.enemy, (0, float("nan"), 0))
    with pytest.raises(SheliakError, match="finite"):
        here.perception.report_damage(here.me, here.enemy, float("inf"))


def test_a_maximum_age_that_is_lowered_counts_at_once():
    here = Range((0, 5, 0), sight_max_age=60, hearing_max_age=60, damage_max_age=60)
    here.sense()
    assert here.sense(2, at=(0, -5, 0)).known
    here.senses.sight_max_age = 1
    assert here.sense() is None
