"""The system's own Firefox, driven over WebDriver BiDi. Playwright can drive only a build of its own."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.servers import find_program, free_port, is_listening, wait_until


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._context, viewport={"width": 1280, "height": 720})

    def _call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=60))).get("id") != number:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")
        # Firefox often answers before the page's scripts have run, and a click would then go unheard.
        wait_until(lambda: self.evaluate("document.readyState") == "complete")

    def evaluate(self, expression):
        as_json = f"JSON.stringify(({expression}) ?? null)"
        reply = self._call("script.evaluate", expression=as_json, target={"context": self._context}, awaitPromise=False)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def read(self, selector, what="textContent"):
        return self.evaluate(f"document.querySelector({selector!r})?.{what}")

    def style(self, selector, name):
        return self.evaluate(f"getComputedStyle(document.querySelector({selector!r})).{name}")

    def drag(self, selector, *spots):
        """Each spot is a share of the element's width and height."""
        box = self.read(selector, "getBoundingClientRect()")
        first, *rest = (
            {"type": "pointerMove", "x": int(box["x"] + x * box["width"]), "y": int(box["y"] + y * box["height"])}
            for x, y in spots
        )
        self._act("pointer", first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0})

    def click(self, selector, spot=(0.5, 0.5)):
        self.drag(selector, spot)

    def press(self, key):
        self._act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def _act(self, device, *actions):
        sources = [{"type": device, "id": device, "actions": actions}]
        self._call("input.performActions", context=self._context, actions=sources)


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')  # So that it cannot call home.
    port = free_port()
    flags = ["--headless", "--no-remote", "--profile", profile, f"--remote-debugging-port={port}"]
    process = subprocess.Popen([find_program("firefox"), *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: is_listening(port))
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.kill()
        process.wait()
