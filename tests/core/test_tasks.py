import asyncio
import gc

import pytest

from sheliak.core import Clock, Curve, HandleGroup, RandomStreams, Signal, Task, first_of


def run(clock, ticks):
    for _ in range(ticks):
        clock.advance()


@pytest.mark.parametrize("rate", [20, 30, 60, 144])
def test_waiting_for_exact_times_never_drifts(rate):
    clock, count = Clock(rate), 0

    async def every_tenth():
        nonlocal count
        while True:
            await clock.wait_until((count + 1) * 0.1)
            count += 1

    Task(every_tenth()).start()
    run(clock, 60 * rate)
    assert count == 600


def test_cancelling_runs_finally_once_and_drops_the_timer():
    clock, log = Clock(), []

    async def sleeper():
        try:
            await clock.wait(1)
            log.append("woke")
        finally:
            log.append("finally")

    task = Task(sleeper(), on_done=lambda _: log.append("done")).start()
    task.close()
    task.close()
    assert clock.pending_timers == 0
    run(clock, 60)
    assert log == ["finally", "done"]


def test_a_task_that_cancels_itself_stops_at_its_next_wait():
    clock, log = Clock(), []

    async def quitter():
        await clock.wait()
        task.close()
        log.append("before")
        await clock.wait()
        log.append("after")

    task = Task(quitter()).start()
    run(clock, 3)
    assert log == ["before"] and task.closed


def test_first_of_gives_the_winner_and_drops_the_rest():
    clock, signal = Clock(), Signal()

    async def racer():
        return await first_of(clock.wait(5), signal.wait(lambda value: value > 1))

    task = Task(racer()).start()
    signal.emit(1)
    signal.emit(2)
    assert task.result == (1, 2)
    assert clock.pending_timers == len(signal) == 0


@pytest.mark.logs_errors
def test_awaiting_asyncio_fails_the_task_with_the_cause(caplog):
    async def confused():
        await asyncio.sleep(0)

    assert Task(confused(), "Confused").start().closed
    assert "Confused failed: TypeError: only Sheliak's waits" in caplog.text


def test_a_group_closes_in_reverse_even_when_one_fails():
    group, closed = HandleGroup(), []
    group.on_close(lambda: closed.append(1))
    group.on_close(lambda: 1 / 0)
    group.on_close(lambda: closed.append(3))
    with pytest.raises(ZeroDivisionError):
        group.close()
    assert closed == [3, 1]


def test_random_streams_are_independent_and_restorable():
    first, second = RandomStreams(7), RandomStreams(7)
    first["other"].random()
    assert first["aim"].random() == second["aim"].random()
    saved = first.save()
    expected = first["aim"].random()
    first.restore(saved)
    assert first["aim"].random() == expected != RandomStreams(8)["aim"].random()


def test_a_curve_is_straight_between_points_and_flat_beyond():
    curve = Curve([(0, 1), (10, 3), (20, 0)])
    assert [curve(x) for x in (-5, 5, 10, 15, 99)] == [1, 2, 3, 1.5, 0]
    with pytest.raises(ValueError, match="must rise"):
        Curve([(1, 0), (1, 2)])


def test_an_abandoned_task_whose_clean_up_ends_its_own_wait_is_collected_quietly():
    cleaned = []

    async def watcher(ended):
        try:
            await ended.wait()
        finally:
            ended.emit(None)
            cleaned.append(True)

    Task(watcher(Signal())).start()
    gc.collect()
    assert cleaned == [True]
