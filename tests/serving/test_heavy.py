"""Heavy requests leave the worker, give the same answers, and are bounded."""

import asyncio
import os
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

from app.base import offload
from app.base.limits import MAX_BODY_BYTES, MAX_CELLS, MAX_DOCUMENT_BYTES, MAX_ROWS
from app.exports.writing import MOST_EDIT_BYTES
from app.main import create_app
from app.runs.commands import Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.serving import admission, pool, turns
from app.serving.exchange import WholeRequest
from app.serving.process import NICENESS
from app.settings import ServerSettings
from app.storage.access import Submission
from tests.servers import ForkedServer, wait_until
from tests.serving.remote import ENDLESS, LARGE, Remote, background_of, children_of, descendants_of, is_running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# Like a workbook it holds zero bytes, which make a request heavy.
TABLE = "a,b,class\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n".encode("utf-16")
MANY_POINTS = {"x": [[row / 7, row % 13] for row in range(4000)], "y": [row % 2 for row in range(4000)]}
HEAVY = {
    "many epochs": ("train", ENDLESS | {"epochs": 2500}),
    "many rows": ("train", LARGE | {"epochs": 1}),
    "many weights": ("train", {"data": {"name": "xor"}, "model": {"hidden": [128, 128]}, "epochs": 1}),
    "a large body": ("train", {"data": MANY_POINTS, "epochs": 1}),
    "a large linear programme": ("separability", {"data": LARGE["data"]}),
    "a refusal": ("train", {"data": MANY_POINTS, "epochs": -1}),
}


def work_of_the_background(server):
    """In nanoseconds."""
    threads = [path for pid in background_of(server.process.pid) for path in Path(f"/proc/{pid}/task").iterdir()]
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads)


@pytest.mark.parametrize(("route", "body"), HEAVY.values(), ids=HEAVY)
def test_a_heavy_request_gets_the_same_answer_from_a_low_priority_process(server, client, route, body):
    before = work_of_the_background(server)
    with server.client() as remote:
        there, here = (each.post(f"/api/v1/{route}", json=body) for each in (remote, client))
    assert (there.status_code, there.json()) == (here.status_code, here.json())
    assert there.headers.get_list("content-security-policy") == [here.headers["content-security-policy"]]
    assert work_of_the_background(server) > before
    lower = min(os.getpriority(os.PRIO_PROCESS, server.process.pid) + NICENESS, 19)
    assert {os.getpriority(os.PRIO_PROCESS, pid) for pid in descendants_of(server.process.pid)} == {lower}


def test_light_requests_stay_in_the_worker_and_the_digits_are_light(sqlite):
    with ForkedServer(sqlite) as server, server.client() as client:
        assert client.get("/runs/preset.digits").status_code == 200
        assert client.get("/lessons/reading-digits/1").status_code == 200
        assert Remote(client).post(client, "step").status_code == 200
        assert client.post("/api/v1/train", json=ENDLESS | {"epochs": 3}).status_code == 200
        assert background_of(server.process.pid) == []


def test_a_long_step_that_is_begun_again_is_applied_once(server):
    before = work_of_the_background(server)
    with server.client() as client:
        run = Remote(client)
        assert run.post(client, "step", {"unit": "epoch", "count": 2500}).json()["epoch"] == 2500
        assert run.state(client)["epoch"] == 2500
    assert work_of_the_background(server) > before


def test_a_request_that_has_stored_something_is_never_begun_again(client):
    runs = client.app.state.runs
    run = runs.create(Run.from_setup(Setup.read(ENDLESS)), "key")
    with offload.making(offload.Attempt(may_move=True)):
        with pytest.raises(offload.TooHeavy):
            runs.change(run.id, "key", Submission(Step(count=10**6)), lambda run: None)
        assert runs.load(run.id).revision == 1
    with offload.making(offload.Attempt(may_move=True)):
        runs.change(run.id, "key", Submission(Step()), lambda run: None)
        offload.restart_if_large(rows=10**6)


@pytest.mark.parametrize(
    ("ending", "status", "cause"),
    [(signal.SIGKILL, 503, "interrupted"), (signal.SIGPROF, 413, "more time"), (signal.SIGABRT, 413, "more memory")],
)
def test_the_death_of_a_background_process_is_explained_and_it_is_replaced(server, ending, status, cause):
    with server.client() as client, ThreadPoolExecutor(1) as threads:
        assert client.post("/api/v1/tables", content=TABLE).status_code == 200
        [process], before = background_of(server.process.pid), work_of_the_background(server)
        assert "1610612736" in Path(f"/proc/{process}/limits").read_text()
        working = threads.submit(client.post, "/api/v1/train", json=ENDLESS | {"epochs": 10**6})
        wait_until(lambda: work_of_the_background(server) > before + 5e7)
        os.kill(process, ending)
        reply = working.result()
        assert reply.status_code == status
        assert cause in reply.json()["detail"]
        assert not is_running(process)
        assert client.post("/api/v1/tables", content=TABLE).status_code == 200


def test_heavy_work_goes_on_when_an_idle_process_or_the_nursery_is_killed(sqlite):
    with ForkedServer(sqlite) as server, server.client() as client:
        assert client.post("/api/v1/tables", content=TABLE).status_code == 200
        [nursery] = children_of(server.process.pid)
        for victims in ([], [nursery]):
            for process in [*background_of(server.process.pid), *victims]:
                os.kill(process, signal.SIGKILL)
                wait_until(lambda process=process: not is_running(process))
            assert client.post("/api/v1/tables", content=TABLE).status_code == 200


def test_forked_processes_hold_none_of_the_workers_files(server):
    """SQLite's locks do not survive a fork, and a copy of the listening socket would keep the port."""
    [nursery] = children_of(server.process.pid)
    assert len([file for file in Path(f"/proc/{nursery}/fd").iterdir() if int(file.name) > 2]) == 1
    assert "halfplane.db" not in Path(f"/proc/{nursery}/maps").read_text()


def with_a_pool(database, scenario):
    async def run():
        settings = ServerSettings(database=database)
        app = create_app(settings, pool.Pool(settings))
        client = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://testserver")
        async with app.router.lifespan_context(app), client:
            return await scenario(client)

    return asyncio.run(run())


def assert_busy(reply):
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")


@pytest.mark.slow
def test_past_a_full_queue_heavy_requests_are_told_to_come_back_and_light_ones_are_served(sqlite, monkeypatch):
    monkeypatch.setattr(pool, "_SIZE", 1)
    monkeypatch.setattr(turns, "_MOST_WAITING", 2)

    async def scenario(client):
        heavy = [client.post("/api/v1/tables", content=TABLE) for _ in range(4)]
        return await asyncio.gather(*heavy, client.post("/api/v1/runs", json=ENDLESS))

    replies = with_a_pool(sqlite, scenario)
    assert [reply.status_code for reply in replies] == [200, 200, 200, 503, 201]
    assert_busy(replies[3])


@pytest.mark.slow
def test_neither_the_wait_nor_the_work_can_go_on_for_ever(sqlite, monkeypatch):
    monkeypatch.setattr(turns, "_PROGRAM_SECONDS", 0.1)
    for name, value in {"_SIZE": 1, "_ANSWER_SECONDS": 0.5}.items():
        monkeypatch.setattr(pool, name, value)

    async def scenario(client):
        return await asyncio.gather(*(client.post("/api/v1/train", json=LARGE | {"epochs": 10**6}) for _ in range(2)))

    replies = with_a_pool(sqlite, scenario)
    for reply in replies:
        assert_busy(reply)
    assert sorted("interrupted" in reply.text for reply in replies) == [False, True]


@pytest.mark.slow
def test_a_background_process_that_cannot_start_is_not_blamed_on_the_request(sqlite, tmp_path):
    async def scenario(client):
        with closing(sqlite3.connect(tmp_path / "halfplane.db")) as upgrade, upgrade:
            upgrade.execute("UPDATE alembic_version SET version_num = '9999'")
        return await client.post("/api/v1/tables", content=TABLE)

    assert_busy(with_a_pool(sqlite, scenario))


@pytest.mark.slow
def test_idle_background_processes_end_but_for_one(sqlite, monkeypatch):
    monkeypatch.setattr(pool, "_IDLE_SECONDS", 0.2)

    async def scenario(client):
        before = set(children_of(os.getpid()))
        await asyncio.gather(*(client.post("/api/v1/tables", content=TABLE) for _ in range(2)))
        await asyncio.sleep(0.5)
        await asyncio.to_thread(wait_until, lambda: len(set(children_of(os.getpid())) - before) == 1, 10)
        return await client.post("/api/v1/tables", content=TABLE)

    assert with_a_pool(sqlite, scenario).status_code == 200


def test_an_overrun_worker_turns_requests_away_and_then_recovers(sqlite, monkeypatch):
    monkeypatch.setattr(admission, "_MOST_WAITING", 3)

    async def scenario(client):
        rush = await asyncio.gather(*(client.get("/api/v1/datasets") for _ in range(5)), client.get("/healthz"))
        return [*rush, await client.get("/api/v1/datasets")]

    replies = with_a_pool(sqlite, scenario)
    assert [reply.status_code for reply in replies] == [200, 200, 200, 503, 503, 200, 200]
    assert_busy(replies[3])


def test_the_bodies_held_in_memory_are_bounded(sqlite, monkeypatch):
    monkeypatch.setattr(admission, "_MOST_HELD_BYTES", 300_000)
    body = b'{"data": {"name": "and"}, "epochs": 1}' + b" " * 200_000

    async def scenario(client):
        def send():
            return client.post("/api/v1/train", content=body, headers={"content-type": "application/json"})

        return [*await asyncio.gather(send(), send()), await send()]

    assert [reply.status_code for reply in with_a_pool(sqlite, scenario)] == [200, 503, 200]


def test_a_client_that_stops_reading_holds_memory_only_for_a_while(sqlite, monkeypatch):
    monkeypatch.setattr(admission, "_MOST_HELD_BYTES", 100)
    monkeypatch.setattr(admission, "_TRANSFER_SECONDS", 1)
    stalled = asyncio.Event()

    async def scenario(client):
        async def never_read(message):
            stalled.set()
            await asyncio.Future()

        scope = {"type": "http", "method": "POST", "path": "/api/v1/tables", "query_string": b"", "headers": []}
        scope |= {"root_path": "", "scheme": "http", "asgi": {}}
        slow = asyncio.create_task(client._transport.app(scope, WholeRequest(scope, [TABLE]).receiver(), never_read))
        await stalled.wait()
        meanwhile = await client.post("/api/v1/tables", content=TABLE)
        await slow
        return meanwhile, await client.post("/api/v1/tables", content=TABLE)

    assert [reply.status_code for reply in with_a_pool(sqlite, scenario)] == [503, 200]


@pytest.mark.parametrize("announced", [True, False])
def test_a_body_past_the_limit_is_refused_in_json(server, announced):
    body = b" " * (MAX_BODY_BYTES + 1)
    with server.client() as client:
        reply = client.post("/api/v1/train", content=body if announced else iter([body]))
    assert (reply.status_code, reply.json()["detail"]) == (413, "body: It is larger than the limit of 25 MB.")


def test_a_run_document_may_be_larger_than_other_bodies(server):
    with server.client() as client:
        run = Remote(client)
        padded = client.get(f"{run.path}/export").content + b" " * MAX_BODY_BYTES
        for path in ("/api/v1/runs/import", "/importing/open"):
            assert client.post(path, content=padded, headers={"Authorization": f"Bearer {run.key}"}).status_code == 201
        reply = client.post("/api/v1/runs/import", content=b" " * (MAX_DOCUMENT_BYTES + 1))
    assert (reply.status_code, reply.json()["detail"]) == (413, "body: It is larger than the limit of 160 MB.")


@pytest.mark.slow
def test_the_largest_table_fits_a_document_at_any_precision():
    assert (MAX_CELLS + MAX_ROWS) * len(f"{-1 / 3e-100!r},") + MOST_EDIT_BYTES < MAX_DOCUMENT_BYTES
