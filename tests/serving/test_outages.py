import shutil

import pytest
from sqlalchemy import event

from app.storage import quota
from tests.clients import serving
from tests.serving.remote import ENDLESS, LARGE, Remote


def assert_says_to_come_back(reply):
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
    assert reply.json()["detail"].startswith("database: ")


def test_while_postgresql_is_down_runs_answer_503_and_afterwards_carry_on(postgresql):
    with serving(postgresql.new_database()) as client:
        run = Remote(client)
        run.post(client, "step")
        postgresql.stop()
        try:
            assert_says_to_come_back(run.post(client, "step"))
            assert_says_to_come_back(client.get(run.path))
            assert client.post("/api/v1/train", json=ENDLESS | {"epochs": 1}).status_code == 200
        finally:
            postgresql.start()
        assert run.post(client, "step").json()["step"] == 2
        postgresql.stop()
        postgresql.start()
        assert run.post(client, "step").json()["step"] == 3


def test_while_another_program_holds_a_lock_runs_open_and_changes_answer_503(database, engine, monkeypatch):
    monkeypatch.setattr("app.storage.database._LOCK_TIMEOUT_SECONDS", 0.05)
    with serving(database) as client:
        run = Remote(client)
        with engine.connect() as other:
            other.exec_driver_sql("BEGIN IMMEDIATE" if engine.dialect.name == "sqlite" else "LOCK runs IN SHARE MODE")
            assert_says_to_come_back(run.post(client, "step"))
            assert run.state(client)["step"] == 0
        assert run.post(client, "step").json()["step"] == 1


@pytest.mark.parametrize("noticed", ["in advance", "by SQLite"])
def test_on_a_full_disk_new_work_is_refused_and_old_work_opens(sqlite, monkeypatch, noticed):
    monkeypatch.setattr(quota, "_SECONDS_BETWEEN_LOOKS", 0)
    with serving(sqlite) as client:
        run = Remote(client)
        run.post(client, "step")
        if noticed == "in advance":
            full = shutil.disk_usage(".")._replace(free=0)
            monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
        else:
            # The file may not grow, so SQLite gives the very error that a full disk does.
            engine = client.app.state.runs.store.engine
            event.listen(engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count = 1"))
        reply = client.post("/api/v1/runs", json=LARGE)
        assert reply.status_code == 409
        assert reply.json()["detail"].startswith("storage: The server has no room left")
        assert run.state(client)["step"] == 1
