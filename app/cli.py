"""The `halfplane` command."""

import argparse
import errno
import http.client
import ipaddress
import math
import os
import shlex
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import uvicorn
from pydantic import ValidationError
from uvicorn.config import LOGGING_CONFIG

from app.base.errors import refusal_from
from app.base.numerals import counted
from app.processes import maintenance
from app.processes.maintenance import fail, warn
from app.settings import ServerSettings
from app.storage import upkeep, uploads
from app.storage.quota import Quota

if TYPE_CHECKING:
    from app.lessons.own_folder import OwnFolder

_FEWEST_FILES = 1024
_PLACEHOLDERS = {
    "workers": "N",
    "database": "URL",
    "max_storage_mb": "MB",
    "auto_prune": "DAYS",
    "public_url": "URL",
    "lessons": "FOLDER",
}
# Ours go where uvicorn's do. There is no access log: it would hold the addresses of runs.
_LOGGING = LOGGING_CONFIG | {"root": {"handlers": ["default"], "level": "WARNING"}}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    given = vars(parser.parse_args(arguments))
    if given["command"] == "check-lessons":
        return _check_lessons(given["folder"])
    if given["command"] == "site":
        return _build_site(given["folder"], given.get("lessons"))
    try:
        settings = ServerSettings(**{name: given[name] for name in ServerSettings.model_fields if name in given})
    except ValidationError as error:
        refusal = refusal_from(error.errors())
        fail(f"--{refusal.field.replace('_', '-')}: {refusal.cause}")
    with suppress(KeyboardInterrupt):
        if given["command"] == "prune":
            maintenance.prune(settings, given["older_than"], given["marks"], given["dry_run"])
        elif given["command"] == "backup":
            maintenance.back_up(settings, given["file"].expanduser())
        elif given["command"] == "delete-frozen":
            maintenance.delete_frozen(settings, given["address"])
        else:
            with uploads.deleted_afterwards():
                _serve(settings)
    return None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "halfplane",
        description="Serve the Halfplane playground.",
        epilog="Each of these flags can also be set as HALFPLANE_<NAME>, as in HALFPLANE_PUBLIC_URL.",
        allow_abbrev=False,
    )
    _add_flags(parser, ServerSettings.model_fields)
    commands = parser.add_subparsers(dest="command", title="other commands", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)

    prune = command("prune", "delete runs and classes that nobody has changed for a while")
    prune.add_argument("--older-than", metavar="DAYS", type=_days, required=True, help="days since the last change")
    prune.add_argument("--marks", action="store_true", help="also delete homework closed that long ago, with its marks")
    prune.add_argument("--dry-run", action="store_true", help="say what would go, and delete nothing")
    backup = command("backup", "copy the database to a new file, even while the server runs")
    backup.add_argument("file", metavar="FILE", type=Path)
    frozen = command("delete-frozen", "delete a frozen copy, whoever made it")
    frozen.add_argument("address", metavar="ADDRESS", help="its address, or the id at the end of that")
    for on_the_database in (prune, backup, frozen):
        _add_flags(on_the_database, ["database"])
    check = command("check-lessons", "report every mistake in a folder of lessons, and fail if there is any")
    check.add_argument("folder", metavar="FOLDER", type=Path)
    site = command("site", "write static files that run in each student's browser, with no server")
    site.add_argument("folder", metavar="FOLDER", type=Path)
    _add_flags(site, ["lessons"])
    return parser


def _add_flags(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    for name in names:
        field, flag = ServerSettings.model_fields[name], f"--{name.replace('_', '-')}"
        if field.annotation is bool:
            parser.add_argument(flag, action="store_true", default=argparse.SUPPRESS, help=field.description)
        else:
            default = f" (default: {field.default})" if isinstance(field.default, int | str) else ""
            text = f"{field.description}{default}"
            parser.add_argument(flag, metavar=_PLACEHOLDERS.get(name), default=argparse.SUPPRESS, help=text)


def _days(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError("give a number of days, such as 180")


def _serve(settings: ServerSettings) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each of its idle threads would hold buffers.
    address, settings.port = _free_address(settings.host, settings.port)
    _allow_many_connections()
    lessons = _checked_lessons(settings.lessons) if settings.lessons else None
    quota = Quota(maintenance.open_database(settings), settings.max_storage_mb * 2**20)
    if settings.public_url and ipaddress.ip_address(address).is_loopback:
        advice = f"Unless a proxy here serves {settings.public_url}, add --host 0.0.0.0."
        warn(f"only this machine can reach {address}. {advice}")
    if sys.platform == "win32" and not ipaddress.ip_address(address).is_loopback:
        warn("on Windows a class can stop the server. Use WSL 2 or Docker: see “On Windows” in docs/operations.md.")
    # Workers may be new processes, and read their settings from the environment.
    os.environ |= {f"HALFPLANE_{name.upper()}": str(value) for name, value in settings if value is not None}
    if settings.workers == 1:
        _become_the_worker(quota)
    if lessons:
        threading.Thread(target=_report_edits, args=[lessons], daemon=True).start()
    threading.Thread(target=_announce_when_ready, args=[address, settings], daemon=True).start()
    threading.Thread(target=upkeep.for_ever, args=[quota, settings.auto_prune, maintenance.PRUNED], daemon=True).start()
    # uvicorn raises the signal again once it has stopped, which would end this process with the database still open.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run_workers(address, settings)
    finally:
        maintenance.close_database(quota.engine)


def _become_the_worker(quota: Quota) -> None:
    """A worker forks, which it must do before this process starts its threads, and with its database closed."""
    from app.processes import worker  # A supervisor of workers has no use for it.

    quota.engine.dispose()
    worker.prepare()


def _run_workers(address: str, settings: ServerSettings) -> None:
    uvicorn.run(
        "app.processes.worker:create_worker",
        factory=True,
        host=address,
        port=settings.port,
        workers=settings.workers,
        ws="none",
        log_config=_LOGGING,
        log_level="warning",
        access_log=False,
        server_header=False,
        # Longer than Caddy's 120 s and nginx's 60, so that neither sends into a connection that is being closed.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=2,
        timeout_worker_healthcheck=30,
    )


def _allow_many_connections() -> None:
    """Each is an open file. A tab holds up to six, and a Mac starts a program with a limit of 256."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # A Mac's hard limit reads as none, and yet it may refuse more than 10,240.
    for wanted in (65_536, 10_240, hard):
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            break
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
            break
    if 0 <= soft < _FEWEST_FILES:
        warn(f"only {soft} files may be open, enough for about {soft // 7} students a worker. Raise `ulimit -Hn`.")


def _lessons_in(folder: Path) -> "OwnFolder":
    # Imported here, because they bring the whole engine, which a supervisor of workers has no other use for.
    from app.lessons.own_folder import OwnFolder
    from app.lessons.page_review import review_step

    return OwnFolder(folder, review_step)


def _check_lessons(path: Path) -> None:
    folder = _lessons_in(path.expanduser())
    errors, warnings = folder.read()
    for mistake in (*errors, *warnings):
        print(mistake)
    if errors or warnings:
        fail(f"{counted(len(errors) + len(warnings), 'mistake')} found.")
    steps = sum(len(one.stages) for one in folder.lessons)
    print(f"No mistakes in {counted(len(folder.lessons), 'lesson')} ({counted(steps, 'step')}).")


def _checked_lessons(path: Path) -> "OwnFolder":
    """Each worker reloads the files for itself. What is amiss in them is said here, once."""
    folder = _lessons_in(path)
    errors, warnings = folder.read()
    if errors:
        fail(f"--lessons: {errors[0]}")
    for warning in warnings:
        warn(str(warning))
    return folder


def _build_site(folder: Path, lessons: str | None) -> None:
    from app.site.building import build
    from app.site.own_lessons import files_of
    from app.site.tools import CannotBuild

    try:
        own = _checked_lessons(Path(lessons).expanduser()).lessons if lessons else []
        built = build(folder.expanduser(), files_of(own), lambda news: print(news, flush=True))
    except (CannotBuild, OSError) as error:
        fail(f"site: {error}")
    except KeyboardInterrupt:
        fail("site: It was stopped.")
    print(f"Wrote {counted(built.pages, 'page')} to {folder}. A first visit is about {built.download / 1e6:.0f} MB.")
    print(f"Put the folder on any HTTPS host, or try it with: python3 -m http.server -d {shlex.quote(str(folder))}")


def _report_edits(folder: "OwnFolder") -> NoReturn:
    while True:
        time.sleep(1)
        if folder.has_changed():
            errors, warnings = folder.read()
            for mistake in (*errors, *warnings):
                warn(str(mistake))
            print(
                "halfplane: the lessons were read again" + ", but not every file can be served" * bool(errors),
                flush=True,
            )


def _free_address(host: str, port: int) -> tuple[str, int]:
    try:
        choices = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        fail(f"--host: “{host}” is not an address or a known name. Try 127.0.0.1, or 0.0.0.0 to let others in.")
    family, *_, address = min(choices)  # IPv4 first.
    try:
        with socket.create_server(address, family=family) as listener:
            return listener.getsockname()[0], listener.getsockname()[1]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fail(f"--port: Port {port} is already in use, perhaps by another Halfplane. Choose another.")
        if error.errno == errno.EACCES:
            fail(f"--port: You are not allowed to listen on port {port}. Choose one above 1023.")
        fail(f"--host: {host} is not one of this machine's addresses. Try 127.0.0.1, or 0.0.0.0 to let others in.")


def _announce_when_ready(address: str, settings: ServerSettings) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while not _is_ready(host, settings.port):
        time.sleep(0.01)
    url = f"http://{f'[{host}]' if ':' in host else host}:{settings.port}{settings.prefix}/"
    elsewhere = f", and for the class at {settings.public_url}/" if settings.public_url else ""
    print(f"Halfplane is ready at {url}{elsewhere} (Ctrl+C stops it)", flush=True)
    if not settings.no_browser and _has_a_screen():
        webbrowser.open(url)


def _is_ready(host: str, port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=5)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False


def _has_a_screen() -> bool:
    """Over SSH, `webbrowser` would start a text browser on top of the server's own terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
