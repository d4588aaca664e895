from math import dist

import pytest

from sheliak.core import Tracer, Vec3, direction_of, wrap_angle
from sheliak.motion.interactions import Availability, Weights
from tests.support.interactions import Stage, meeting, placement_error

ANY = Availability(meeting())


class Wall(Tracer):
    """Fills the world between two values of Y."""

    def __init__(self, low, high):
        self.low, self.high = low, high

    def clear_line(self, start, end):
        return self.sweep_sphere(start, end, 0.0) == 1.0

    def sweep_sphere(self, start, end, radius):
        low, high = sorted((start[1], end[1]))
        return 0.0 if low - radius < self.high and high + radius > self.low else 1.0


@pytest.mark.parametrize(
    ("weights", "shares"), [((1, 1), (0.2, 0.2)), ((3, 1), (0.3, 0.1)), ((1, 0), (0.4, 0.0))]
)
def test_warp_weights_share_out_the_correction(weights, shares):
    stage = Stage()
    pair = stage.pair(Availability(meeting(warp_weights=weights), radius=4), apart=3.4)
    stage.step(2 + 12)
    # In 0.4 s each has walked 0.4 m, and together they have made up another 0.4 m.
    moved = {m.result.role: 1.7 - abs(m.actor.position.y) - 0.4 for m in pair}
    assert (moved["a"], moved["b"]) == pytest.approx(shares, abs=1e-6)


def test_a_role_that_is_not_warped_is_not_turned_either():
    stage, db = Stage(), meeting(warp_weights=(1, 0))
    stage.add(0, -1.2, 0, Availability(db, "a"))
    victim = stage.add(0, 1.2, 160, Availability(db, "b"))
    stage.step(14)
    assert victim.actor.yaw == pytest.approx(160)
    assert victim.actor.position == pytest.approx(direction_of(160) * 0.4 + (0, 1.2, 0))


@pytest.mark.parametrize("tick_rate", [30, 120])
def test_partners_are_drawn_smoothly_onto_the_placement_and_stay_in_step(tick_rate):
    stage, wanted = Stage(tick_rate=tick_rate), Availability(meeting("abc"))
    trio = [
        stage.add(*(direction_of(yaw) * -reach)[:2], yaw + turn, wanted)
        for yaw, reach, turn in ((170, 1.0, 20), (300, 1.4, -15), (50, 1.2, 0))
    ]
    stage.step(2)
    assert placement_error(*trio[:2])[1] > 20
    for member in trio:
        assert member.result.position == pytest.approx(member.actor.position)
    for _ in range(round(0.4 * tick_rate)):
        for result in (member.result for member in trio):
            assert dist(result.position, result.next_position) * tick_rate < 2.0
            assert abs(wrap_angle(result.next_yaw - result.yaw)) * tick_rate < 100
            assert result.time == trio[0].result.time
        stage.step()
    for other in trio[1:]:
        assert placement_error(trio[0], other) == pytest.approx((0, 0), abs=1e-6)


def test_nothing_starts_across_a_wall_and_the_next_best_is_taken():
    stage = Stage()
    stage.scene.provide(Tracer, Wall(1.0, 1.05))
    a, behind = stage.pair(ANY)
    stage.add(0.4, 0.7, 180, ANY)
    stage.step(2)
    assert (a.result.partners, behind.result) == ((3,), None)


def test_nothing_starts_whose_warp_would_go_into_a_wall():
    # Only the first frame may be entered, so these two would be pushed apart.
    db = meeting(weights=Weights(distance=0.1), entry_rate=0.1)
    for wall, starts in ((Wall(1.0, 2.0), False), (Wall(1.4, 2.0), True)):
        stage = Stage()
        stage.scene.provide(Tracer, wall)
        a, _ = stage.pair(Availability(db), apart=1.2)
        stage.step(2)
        assert (a.result is not None) == starts


def test_a_wall_in_the_way_ends_it_before_anyone_enters_the_wall():
    stage = Stage()
    a, b = stage.pair(ANY)
    stage.step(2)
    stage.scene.provide(Tracer, Wall(0.0, 0.6))
    stage.step(40)
    assert (a.ending.reason, len(stage.messages)) == ("blocked", 4)
    assert 0.8 <= b.actor.position.y < 0.85


def test_an_owner_moves_its_own_pawn_and_one_that_is_held_back_ends_it():
    stage = Stage()
    a, b = stage.pair(ANY, carried=False)
    a.updated.connect(lambda result: setattr(a.actor, "position", result.next_position))
    stage.step(2 + 11)
    assert a.result is not None
    assert b.actor.position == Vec3(0, 1.2, 0)
    stage.step(2)
    assert (a.result, a.ending.reason) == (None, "blocked")


def test_the_rest_blend_out_and_start_nothing_meanwhile():
    stage = Stage()
    a, b = stage.pair(ANY)
    stage.step(3)
    b.leave()
    stage.add(0, 1.2, 180, ANY)
    ending = a.ending
    assert ending.result.time == pytest.approx(0.3 + 1 / 30)
    assert [ending.weight(0.1 + t) for t in (0, 0.125, 0.25)] == pytest.approx([1, 0.5, 0])
    stage.step(7)
    assert a.result is None
    stage.step()
    assert (a.result.partners, a.ending) == ((3,), None)
    assert a.result.interaction != ending.result.interaction
