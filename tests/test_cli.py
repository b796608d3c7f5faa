import os
import signal
import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from fastapi.testclient import TestClient

from app import cli, settings
from app.main import create_app
from app.settings import ServerSettings
from app.storage.database import connect
from tests.lessons.nor import LESSON
from tests.servers import Server, free_port, is_listening, wait_until
from tests.serving.remote import LARGE, Remote, background_of, descendants_of, is_running

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def complaint(sqlite, monkeypatch):
    monkeypatch.setattr(cli.uvicorn, "run", lambda *_, **__: pytest.fail("It started"))

    def run(*flags):
        with pytest.raises(SystemExit) as ending:
            cli.main(["--port", "0", "--database", sqlite, "--no-browser", *flags])
        assert "\n" not in ending.value.code
        return ending.value.code

    return run


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--port", "70000", "the limit is 65,535"),
        ("--port", "http", "integer"),
        ("--workers", "0", "at least 1"),
        ("--host", "a..b", "not an address"),
        ("--public-url", "example.edu/halfplane", "Give an address"),
        ("--public-url", 'http://example.edu/a"b', "Give an address"),
        ("--public-url", "http://example.edu/../a", "Give an address"),
        ("--max-storage-mb", "-1", "at least 1"),
        ("--lessons", "no such folder", "no folder no such folder"),
        ("--database", "halfplane.db", "Give a URL"),
        ("--database", "mysql://127.0.0.1/halfplane", "Give a URL"),
        ("--database", "sqlite://", "needs a file"),
        ("--database", "sqlite:////dev/null/halfplane.db", "Cannot open /dev/null/halfplane.db"),
    ],
)
def test_a_bad_flag_is_named_with_its_cause(complaint, flag, value, cause):
    message = complaint(flag, value)
    assert message.startswith(f"halfplane: {flag}: ")
    assert cause in message


def test_a_port_in_use_is_named(complaint):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is already in use" in complaint("--port", str(port))


def test_a_mistake_in_a_lesson_is_named_with_its_file_and_line(complaint, tmp_path):
    (tmp_path / "mine.md").write_text("---\ntitle: [\n---\n")
    assert complaint("--lessons", str(tmp_path)).startswith(f"halfplane: --lessons: {tmp_path / 'mine.md'}:")
    assert not (tmp_path / "halfplane.db").exists()


def test_a_flaw_in_a_lesson_fails_the_check_but_only_warns_the_server(complaint, tmp_path, capsys):
    (tmp_path / "nor.md").write_text(LESSON, "utf-8")
    cli.main(["check-lessons", str(tmp_path)])
    assert capsys.readouterr().out == "No mistakes in 1 lesson (2 steps).\n"
    (tmp_path / "flawed.md").write_text(LESSON.replace("is {{ b }}", "is {{ weight }}"), "utf-8")
    cli._checked_lessons(tmp_path)
    assert f"warning: {tmp_path / 'flawed.md'}:23: " in capsys.readouterr().err
    (tmp_path / "wrong.md").write_text("NOR")
    assert complaint("check-lessons", str(tmp_path)) == "halfplane: 2 mistakes found."
    places = [line.split(": ")[0] for line in capsys.readouterr().out.splitlines()]
    assert places == [f"{tmp_path / 'wrong.md'}:1", f"{tmp_path / 'flawed.md'}:23"]


def test_a_file_that_is_no_database_is_named_and_left_alone(complaint, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Lecture notes\n" * 100)
    assert "file is not a database" in complaint("--database", f"sqlite:///{notes}")
    assert notes.read_text() == "Lecture notes\n" * 100


def test_an_unreachable_database_is_named_without_its_password(complaint):
    message = complaint("--database", f"postgresql://me:hunter2@127.0.0.1:{free_port()}/runs?password=hunter2")
    assert "Connection refused" in message
    assert "hunter2" not in message


@pytest.mark.parametrize(("quota", "most"), [("50000 100000", 1), ("max 100000", 8), ("250000 100000", 3)])
def test_automatic_workers_keep_to_a_containers_share_of_the_cores(tmp_path, monkeypatch, quota, most):
    (limit := tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(settings, "_CPU_QUOTA", limit)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("HALFPLANE_WORKERS", "auto")
    assert ServerSettings().workers == most


def test_prune_says_what_it_deletes_and_shrinks_the_file(sqlite, tmp_path, capsys):
    with TestClient(create_app(ServerSettings(database=sqlite))) as client:
        run = Remote(client, LARGE)
        cli.main(["prune", "--database", sqlite, "--older-than", "1"])
        assert capsys.readouterr().out.startswith("Deleted 0 runs")
        cli.main(["--database", sqlite, "prune", "--older-than", "0", "--dry-run"])
        assert capsys.readouterr().out.startswith("Would delete 1 run (1.4 MB)")
        assert run.post(client, "step").status_code == 200
        cli.main(["prune", "--database", sqlite, "--older-than", "0"])
        assert capsys.readouterr().out == "Deleted 1 run (1.4 MB). The database holds 0 runs (0.0 MB).\n"
        assert "pruned" in client.get(run.path).json()["detail"]
    connect(f"sqlite:///{tmp_path / 'empty.db'}").dispose()
    assert (tmp_path / "halfplane.db").stat().st_size <= (tmp_path / "empty.db").stat().st_size


@pytest.mark.slow
def test_the_browser_opens_on_a_server_that_is_ready(sqlite, tmp_path):
    browser, seen = tmp_path / "browser", tmp_path / "seen"
    browser.write_text(
        f"#!{sys.executable}\nimport httpx2, pathlib, sys\n"
        "status = httpx2.get(sys.argv[1] + 'healthz', trust_env=False).status_code\n"
        f"pathlib.Path({str(seen)!r}).write_text(f'{{sys.argv[1]}} {{status}}')\n"
    )
    browser.chmod(0o755)
    flags = ["--public-url", "http://example.edu/class/"]
    with Server(sqlite, *flags, BROWSER=str(browser), HALFPLANE_NO_BROWSER="false") as server:
        assert wait_until(lambda: seen.exists() and seen.read_text()) == f"{server.url}/class/ 200"
        assert "warning: only this machine can reach 127.0.0.1" in server.log


@on_linux
@pytest.mark.parametrize(
    ("workers", "ending"), [(1, signal.SIGTERM), (2, signal.SIGTERM), (2, signal.SIGINT), (2, signal.SIGKILL)]
)
@pytest.mark.slow
def test_no_process_outlives_the_command_and_a_clean_stop_leaves_one_whole_file(sqlite, tmp_path, workers, ending):
    with Server(sqlite, "--workers", str(workers)) as server, server.client() as client:
        run = Remote(client, LARGE)
        processes = descendants_of(server.process.pid)
        assert background_of(server.process.pid)
        # A terminal sends Ctrl+C to every process.
        (os.killpg if ending == signal.SIGINT else os.kill)(server.process.pid, ending)
        wait_until(lambda: not any(map(is_running, [server.process.pid, *processes])), seconds=20)
        assert not is_listening(server.port)
        assert "Traceback" not in server.log
    if ending != signal.SIGKILL:
        assert [path.name for path in tmp_path.iterdir()] == ["halfplane.db"]
        with closing(sqlite3.connect(tmp_path / "halfplane.db")) as database:
            assert database.execute("SELECT id FROM runs").fetchall() == [(run.id,)]


@pytest.mark.slow
@on_linux
def test_a_request_that_outlasts_a_stop_is_told_to_try_again(sqlite):
    with Server(sqlite) as server, server.client() as client, ThreadPoolExecutor() as threads:
        asked = threads.submit(client.post, "/api/v1/train", json=LARGE | {"epochs": 100_000})
        wait_until(lambda: background_of(server.process.pid))
        server.stop()
        assert (asked.result().status_code, asked.result().json()["field"]) == (503, "server")
        assert "Retry-After" in asked.result().headers
        assert "Traceback" not in server.log


@pytest.mark.slow
@on_linux
def test_a_server_started_with_a_macs_256_files_holds_a_class_of_connections(sqlite):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
        server = stack.enter_context(Server(sqlite))
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        for _ in range(6 * 60):
            connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=60)))
            connection.request("GET", "/healthz")
            assert connection.getresponse().read() == b'{"status":"ok"}'
