"""A site as a lecturer has it: built by the command, and put under a path on a plain file server."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.servers import wait_until

UNDER = "/teaching/ml 101"
# A request from a page of the site, with that browser's key or another. It gives the status and the content.
ASK = """async ([method, path, json, key]) => {
  const { root, storage } = document.documentElement.dataset;
  key ??= localStorage[`${storage}key`];
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key}` };
  const response = await fetch(root + path, { method, headers, body: json ? JSON.stringify(json) : undefined });
  const isJson = response.headers.get("Content-Type") === "application/json";
  return [response.status, await (isJson ? response.json() : response.text())];
}"""
KEPT = """async () => {
  const kept = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
  return kept.flat().map((request) => request.url);
}"""


def wait_for_snapshot(page):
    wait_until(lambda: time.sleep(0.3) or any("snapshot" in address for address in page.evaluate(KEPT)), 120)


def build_site(folder, *flags, **options):
    command = [sys.executable, "-m", "app", "site", str(folder), *map(str, flags)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


class _Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        prefix = UNDER.replace(" ", "%20")
        if path.endswith(self.server.held):
            self.server.released.wait()
        is_here = path.startswith(prefix) and not path.endswith(self.server.missing)
        return super().translate_path(path.removeprefix(prefix) if is_here else "/elsewhere")

    def send_head(self):
        del self.headers["If-Modified-Since"]  # A test may change a file twice in one second.
        return super().send_head()

    def send_error(self, code, message=None, explain=None):
        if not (self.server.has_404_page and code == 404):
            return super().send_error(code, message, explain)
        self.send_response(404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        with Path(self.directory, "404.html").open("rb") as page:
            return self.copyfile(page, self.wfile)

    def end_headers(self):
        if self.server.has_404_page and self.path.endswith("/"):
            self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def copyfile(self, source, outputfile):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        outputfile.write(content)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Python's own file server. With `has_404_page` it shows the site's 404.html and lets a browser keep pages.

    GitHub Pages does both.
    """

    request_queue_size = 64
    missing = held = ()  # How the names of some files end.

    def __init__(self, folder, has_404_page=False):
        super().__init__(("127.0.0.1", 0), partial(_Files, directory=str(folder)))
        self.has_404_page, self.sent = has_404_page, []
        self.url = f"http://127.0.0.1:{self.server_port}{UNDER.replace(' ', '%20')}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    @contextmanager
    def holding(self, ending):
        """A slow network: those files do not arrive until this block ends."""
        self.released, self.held = threading.Event(), ending
        try:
            yield
        finally:
            self.released.set()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A browser may leave in the middle of a download.
            super().handle_error(request, client_address)

    def go_away(self):
        """No network, as a service worker meets it too. A browser's own switch for that spares them."""
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.go_away()
