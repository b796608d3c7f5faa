"""Who gets the next background process."""

import asyncio
from time import monotonic

import pytest
from starlette.datastructures import Headers

from app.serving.turns import Busy, Patience, Turns


async def served_in_order(slots, *askers):
    """Each is a name, a kind, and how long it says it has waited. Work ends one at a time, the oldest first."""
    turns, order, ends = Turns(slots), [], []

    async def ask(name, kind, waited):
        async with turns.turn(kind, Patience(monotonic() - waited, monotonic() + 60)):
            order.append(name)
            ends.append(end := asyncio.Event())
            await end.wait()

    tasks = [asyncio.create_task(ask(*asker)) for asker in askers]
    at_once = None
    while not all(task.done() for task in tasks):
        for _ in range(10):
            await asyncio.sleep(0)
        at_once = at_once or "".join(order)
        if ends:
            ends.pop(0).set()
    return at_once, "".join(order)


def test_one_kind_of_work_leaves_a_process_free_and_never_keeps_another_kind_waiting():
    replays = [(name, "replay", 9) for name in "abcd"]
    assert asyncio.run(served_in_order(3, *replays)) == ("ab", "abcd")
    assert asyncio.run(served_in_order(3, *replays, ("P", None, 0), ("D", "diagnosis", 0))) == ("abP", "abPDcd")


def test_whoever_comes_back_keeps_their_place():
    assert asyncio.run(served_in_order(1, ("a", None, 0), ("b", None, 0), ("c", None, 5)))[1] == "acb"


def test_one_who_cannot_wait_is_told_how_many_are_ahead_and_leaves_no_gap():
    async def scenario():
        turns, end = Turns(1), asyncio.Event()

        async def ask(seconds):
            async with turns.turn("replay", Patience(monotonic(), monotonic() + seconds, retry_after=0)):
                await end.wait()

        patient, cancelled = [asyncio.create_task(ask(60)) for _ in range(3)], asyncio.create_task(ask(60))
        await asyncio.sleep(0)
        cancelled.cancel()
        with pytest.raises(Busy) as refusal:
            await ask(0.01)
        end.set()
        await asyncio.gather(*patient)
        await ask(0)
        return refusal.value.headers

    assert asyncio.run(scenario()) == {"X-Ahead": "3", "Retry-After": "0"}


@pytest.mark.parametrize(
    ("claim", "seconds"), [("2500", 2.5), ("999999999", 600), ("-5", 0), ("soon", 0), ("9" * 5000, 0), ("²", 0)]
)
def test_a_claim_to_have_waited_is_believed_within_bounds(claim, seconds):
    assert monotonic() - Patience.of(Headers({"x-waited": claim}), False).since == pytest.approx(seconds, abs=0.5)
