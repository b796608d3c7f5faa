"""Real servers for tests and benchmarks, each on a free port of the loopback address."""

import multiprocessing
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

COMMAND = [sys.executable, "-m", "app"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, f"Still waiting after {seconds} s"
        time.sleep(0.02)
    return result


def clean_environment(**variables):
    return {name: value for name, value in os.environ.items() if not name.startswith("HALFPLANE_")} | variables


class Server:
    """The `halfplane` command. It keeps its port and its log when it is started again."""

    def __init__(self, database, *flags, port=None, checkout=None, **variables):
        self.port, self._checkout = port or free_port(), checkout
        self.url = f"http://127.0.0.1:{self.port}"
        self._arguments = ["--port", str(self.port), "--database", database, *flags]
        self._environment = clean_environment(**{"HALFPLANE_NO_BROWSER": "true"} | variables)
        self._log = tempfile.NamedTemporaryFile("a+b")  # noqa: SIM115 (closed by __exit__)

    def start(self):
        announcements = self.log.count("is ready")
        self.process = self._launch()
        wait_until(lambda: self.log.count("is ready") > announcements or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    def _launch(self):
        command = [*COMMAND, *self._arguments]
        return subprocess.Popen(
            command,
            stdout=self._log,
            stderr=self._log,
            env=self._environment,
            cwd=self._checkout,
            start_new_session=True,
        )

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def client(self):
        # It speaks plain HTTP, so it need not load the system's certificates.
        return httpx2.Client(base_url=self.url, timeout=60, trust_env=False, verify=False)

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        """It and every process that it started, with no chance to tidy up."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_until(lambda: not is_listening(self.port))

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._log.close()


class ForkedServer(Server):
    """The same, without the two seconds of imports. For tests that are not about the command's own start or end."""

    def _launch(self):
        multiprocessing.set_forkserver_preload(["app.cli", "tests.preloading", "alembic.command", __name__])
        process = _Fork(target=_run_command, args=[self._arguments, self._environment, self._log.name])
        process.start()
        return process


class _Fork(multiprocessing.get_context("forkserver").Process):
    """With Popen's names."""

    def poll(self):
        return self.exitcode

    def wait(self, seconds=None):
        self.join(seconds)
        return self.exitcode


def _run_command(arguments, environment, log):
    from app import cli

    os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream.fileno())
    cli.main(arguments)


def find_program(name):
    """Debian keeps these off an ordinary user's PATH."""
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), "/usr/sbin"]
    if not (path := shutil.which(name, path=os.pathsep.join([*folders, os.environ.get("PATH", "")]))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed; .ci/run installs it")
    return path


class PostgreSQL:
    """A cluster of its own in a temporary folder, so that a test may stop it."""

    def __init__(self):
        self._programs = Path(find_program("initdb")).resolve().parent
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="halfplane-postgresql-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)

    def _run(self, program, *arguments):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        command = [self._programs / program, *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, env=environment, check=True, capture_output=True)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--pgdata=data", "--mode=fast", "--wait")

    def new_database(self, *options):
        name = f"test_{secrets.token_hex(4)}"
        self._run("createdb", "--host=127.0.0.1", f"--port={self.port}", "--username=halfplane", *options, name)
        return f"postgresql://halfplane@127.0.0.1:{self.port}/{name}"

    def __enter__(self):
        self._run("initdb", "--pgdata=data", "--username=halfplane", "--auth=trust", "--no-sync", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)


class Nginx:
    """With the very configuration that docs/operations.md gives, but for the ports."""

    def __init__(self, port, replica_ports):
        self._program, self._port = find_program("nginx"), port
        manual = (Path(__file__).parent.parent / "docs" / "operations.md").read_text(encoding="utf-8")
        upstream, location = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
        replicas = "".join(f"server 127.0.0.1:{replica};" for replica in replica_ports)
        temporary = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        self._configuration = f"""
            daemon off; master_process off; pid nginx.pid; error_log errors; events {{}}
            http {{
                access_log off; {temporary}
                {upstream.replace("server 127.0.0.1:8000;", replicas)}
                server {{ listen 127.0.0.1:{port}; {location} }}
            }}"""

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="halfplane-nginx-"))
        (self._folder / "nginx.conf").write_text(self._configuration)
        self._process = subprocess.Popen([self._program, "-p", self._folder, "-c", "nginx.conf", "-e", "errors"])
        wait_until(lambda: is_listening(self._port) or self._process.poll() is not None)
        assert self._process.poll() is None, (self._folder / "errors").read_text()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
