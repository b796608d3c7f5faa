"""An answer is worked out once for all who ask the same thing, and says nothing of who asked first."""

import asyncio
import json
from functools import partial

import httpx2
import pytest

from app.base import crowding, offload
from app.base.errors import Refusal
from app.experiments.catalogue import EXPERIMENTS
from app.main import create_app
from app.serving import answers
from app.serving.answers import Asked, SharedAnswers
from app.serving.exchange import Outcome, keeping_in
from app.serving.turns import Busy
from app.settings import ServerSettings

STUCK = {"data": {"name": "circle", "points": 40}, "model": {"hidden": [1]}}


class PoolInThisProcess:
    """Does what a background process does, and counts the questions that it answers."""

    load = 0

    def __init__(self, settings):
        self.app, self.answered, self.before_each = create_app(settings), [], None

    async def answer(self, job, kind, patience, has_left):
        outcome = Outcome([], job.attempt)
        if self.before_each:
            await self.before_each()
        with offload.making(job.attempt):
            try:
                await self.app(dict(job.request.scope), job.request.receiver(), keeping_in(outcome.reply))
            except offload.Shareable:
                return outcome
        self.answered.append(kind)
        return outcome

    def close(self):
        pass


@pytest.fixture
def in_a_room(sqlite):
    async def run(scenario):
        pool = PoolInThisProcess(ServerSettings(database=sqlite))
        app = create_app(ServerSettings(database=sqlite), pool)
        client = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://testserver")
        async with app.router.lifespan_context(app), pool.app.router.lifespan_context(pool.app), client:
            await scenario(client, pool)

    return lambda scenario: asyncio.run(run(scenario))


async def step(client, run, epochs):
    key = {"Authorization": f"Bearer {run['key']}"}
    reply = await client.post(f"/api/v1/runs/{run['id']}/step", json={"unit": "epoch", "count": epochs}, headers=key)
    assert reply.json()["status"] == "running"


async def trained(client, epochs, setup=STUCK):
    run = (await client.post("/api/v1/runs", json=setup)).json()
    await step(client, run, epochs)
    return run


@pytest.mark.parametrize(
    ("kind", "address", "epochs"),
    [
        ("diagnosis", "/runs/{id}/diagnosis", 60),
        ("diagnosis", "/api/v1/runs/{id}/diagnosis", 60),
        ("replay", "/api/v1/runs/{id}/replay.html", 1),
    ],
)
def test_runs_that_are_alike_share_one_answer_which_names_none_of_them(in_a_room, kind, address, epochs):
    async def scenario(client, pool):
        first = await trained(client, epochs)
        runs = [first, *[(await client.post(f"/api/v1/runs/{first['id']}/copy")).json() for _ in range(3)]]
        pool.answered.clear()
        replies = await asyncio.gather(*(client.get(address.format(**run)) for run in runs[:3]))
        replies.append(await client.get(address.format(**runs[3]), headers={"accept-encoding": "gzip"}))
        assert {(reply.status_code, reply.text) for reply in replies} == {(200, replies[0].text)}
        assert pool.answered == [kind]
        assert not any(run["id"] in replies[0].text for run in runs)
        plain = await client.get(address.format(**first), headers={"accept-encoding": ""})
        assert ("content-encoding" in plain.headers, plain.text) == (False, replies[0].text)

    in_a_room(scenario)


def test_the_same_points_under_other_names_get_an_answer_of_their_own(in_a_room):
    async def scenario(client, pool):
        for name in ("alice_salary", "bob_height"):
            run = await trained(client, 1, {"data": {"x": [[0, 0], [1, 1]], "y": [0, 1], "columns": [name, "b"]}})
            replay = (await client.get(f"/api/v1/runs/{run['id']}/replay.html")).text
            assert [other for other in ("alice_salary", "bob_height") if other in replay] == [name]
        await client.delete(f"/api/v1/runs/{run['id']}", headers={"Authorization": f"Bearer {run['key']}"})
        assert (await client.get(f"/api/v1/runs/{run['id']}/replay.html")).status_code == 404

    in_a_room(scenario)


def test_a_run_that_moves_on_while_it_waits_gives_its_answer_to_nobody_else(in_a_room):
    async def scenario(client, pool):
        mover, stayer = await trained(client, 60), await trained(client, 60)
        joined = []

        async def join_and_move():
            pool.before_each = None
            joined.append(asyncio.create_task(client.get(f"/api/v1/runs/{stayer['id']}/diagnosis")))
            await step(client, mover, 1)
            await asyncio.sleep(0.1)

        pool.before_each = join_and_move
        moved = await client.get(f"/api/v1/runs/{mover['id']}/diagnosis")
        assert (moved.json()["epoch"], (await joined[0]).json()["epoch"]) == (61, 60)

    in_a_room(scenario)


def test_a_crowd_that_plays_shares_the_diagnosis_of_a_round_epoch_and_a_pause_gets_its_own(in_a_room, monkeypatch):
    async def scenario(client, pool):
        runs = [await trained(client, epochs) for epochs in (50, 63, 99)]
        alone = await client.get(f"/runs/{runs[0]['id']}/diagnosis")
        monkeypatch.setattr(crowding, "is_crowded", lambda: True)
        pool.answered.clear()
        assert {(await client.get(f"/runs/{run['id']}/diagnosis")).text for run in runs} == {alone.text}
        assert (pool.answered, 'data-diagnosed="50"' in alone.text) == (["diagnosis"], True)
        assert 'data-diagnosed="63"' in (await client.get(f"/runs/{runs[1]['id']}/diagnosis?paused=true")).text

    in_a_room(scenario)


def test_an_imported_checkpoint_that_its_history_does_not_lead_to_misleads_nobody_else(in_a_room, monkeypatch):
    async def scenario(client, pool):
        honest = await trained(client, 45)
        await step(client, honest, 18)
        document = (await client.get(f"/api/v1/runs/{honest['id']}/export")).json()
        assert document["checkpoints"]
        for checkpoint in document["checkpoints"]:
            checkpoint["layers"][0]["bias"] = [40.0]
        altered = (await client.post("/api/v1/runs/import", content=json.dumps(document))).json()
        monkeypatch.setattr(crowding, "is_crowded", lambda: True)
        assert 'data-diagnosed="63"' in (await client.get(f"/runs/{altered['id']}/diagnosis")).text
        assert 'data-diagnosed="50"' in (await client.get(f"/runs/{honest['id']}/diagnosis")).text

    in_a_room(scenario)


def test_an_experiment_on_ones_own_copy_is_shared_and_names_no_run(in_a_room, monkeypatch):
    async def scenario(client, pool):
        runs, worked = [await trained(client, epochs) for epochs in (1, 2)], []
        monkeypatch.setattr(crowding, "fair_share", lambda seconds: worked.append(seconds) or seconds)
        first = await client.post(f"/experiments/starts/slice?run={runs[0]['id']}", data={"until": "1"})
        worked.clear()
        second = await client.post(f"/experiments/starts/slice?run={runs[1]['id']}", data={"until": "1"})
        assert (first.status_code, first.text, worked) == (200, second.text, [])
        assert runs[0]["id"] not in first.text
        assert (await client.post("/experiments/starts/slice", data={"until": "1"})).text != first.text

    in_a_room(scenario)


def test_a_run_that_is_like_an_example_does_not_get_the_examples_controls(in_a_room):
    async def scenario(client, pool):
        run = (await client.post("/api/v1/runs", json=EXPERIMENTS["starts"].examples["xor"].setup)).json()
        example = await client.post("/experiments/starts/slice", data={"until": "1"})
        own = await client.post(f"/experiments/starts/slice?run={run['id']}", data={"until": "1"})
        assert (example.status_code, own.status_code) == (200, 200)
        assert own.text != example.text

    in_a_room(scenario)


def asked(name):
    return Asked(offload.Question("replay", name, True), True)


def working_out(name, size=10, status=200, **attempt):
    async def work_out():
        work_out.times += 1
        await asyncio.sleep(0)
        reply = [{"status": status}, {"body": b"x" * size}]
        return Outcome(reply, offload.Attempt(question=asked(name).question, **attempt))

    work_out.times = 0
    return work_out


@pytest.mark.parametrize(
    ("how", "times"), [({}, 1), ({"is_cut_short": True}, 2), ({"size": 9 * 2**20}, 2), ({"status": 404}, 2)]
)
def test_only_a_whole_answer_of_a_modest_size_is_kept(how, times):
    shared, work = SharedAnswers(), working_out("a", **how)
    for _ in range(2):
        asyncio.run(shared.reply_to(asked("a"), work))
    assert work.times == times


def test_the_oldest_answers_make_room(monkeypatch):
    monkeypatch.setattr(answers, "_MOST_BYTES", 25_000)
    shared, works = SharedAnswers(), {name: working_out(name, 10_000) for name in "abc"}
    for name in "abcbca":
        asyncio.run(shared.reply_to(asked(name), works[name]))
    assert [work.times for work in works.values()] == [2, 1, 1]


@pytest.mark.parametrize(
    ("failure", "passed_on"), [(Refusal("request", "Too long.", 413), Refusal), (Busy(), Busy), (OSError(), type(None))]
)
def test_those_who_wait_for_another_are_never_left_waiting_when_it_fails(failure, passed_on):
    async def fail():
        await asyncio.sleep(0)
        raise failure

    async def scenario():
        shared = SharedAnswers()
        return await asyncio.gather(*(shared.reply_to(asked("a"), fail) for _ in range(2)), return_exceptions=True)

    leader, follower = asyncio.run(scenario())
    assert (leader, type(follower)) == (failure, passed_on)


def test_a_room_counts_as_waiting_only_while_it_shares_an_answer_on_a_crowded_worker(monkeypatch):
    seen = []

    async def look():
        await asyncio.sleep(0)
        seen.append(crowding.a_room_is_waiting())
        return await working_out("a")()

    async def scenario(askers):
        shared = SharedAnswers()
        await asyncio.gather(*(shared.reply_to(asked("a"), partial(look)) for _ in range(askers)))

    asyncio.run(scenario(3))
    monkeypatch.setattr(crowding, "is_crowded", lambda: True)
    for askers in (2, 3):
        asyncio.run(scenario(askers))
    assert (seen, crowding.a_room_is_waiting()) == ([False, False, True], False)
