"""Drives the page's routes as its script does."""

import html
import json
import re
import secrets

from app.images.feature import FEATURE as IMAGES
from app.playground.frames import PANELS
from app.playground.panels import PLAYGROUND_PANELS
from app.playground.spoken import SPOKEN_PANELS

ON_THE_PAGE = [*PLAYGROUND_PANELS, *SPOKEN_PANELS, *IMAGES.panels]


class Visitor:
    def __init__(self, client, run="preset.blobs"):
        self.client, self.run = client, run
        self.visit = secrets.token_hex(8)
        self.headers = {"Authorization": f"Bearer {secrets.token_hex(16)}"}

    def send(self, do, *, panels=("status",), id=None, gesture=None, playing=False, burst=1, envelope=(), **fields):
        body = {
            "command": {"do": do, **fields},
            "id": id or secrets.token_hex(8),
            "visit": self.visit,
            "gesture": gesture,
            "playing": playing,
            "burst": burst,
            "panels": dict.fromkeys(panels, ""),
            **dict(envelope),
        }
        reply = self.client.post(f"/runs/{self.run}/commands", json=body, headers=self.headers)
        self.run = reply.headers.get("X-Run", self.run)
        return reply

    def do(self, do, **fields):
        reply = self.send(do, **fields)
        assert reply.status_code == 200, reply.text
        return reply

    def look(self):
        """What the page would say that it has on screen."""
        return self.client.get(f"/runs/{self.run}/frame").headers["X-Seen"]

    def other_tab(self):
        tab = Visitor(self.client, self.run)
        tab.headers = self.headers
        return tab

    def spots(self, panel="plane-points"):
        found = re.search('data-handles="([^"]*)"', self.markup(panel))
        return [spot for _, *spot in json.loads(found[1])] if found else []

    @property
    def data(self):
        return self.state["setup"]["data"]

    def markup(self, *panels):
        held = ",".join(f"{name}:" for name in panels or PANELS)
        return self.client.get(f"/runs/{self.run}/frame", params={"panels": held}, headers=self.headers).text

    def text(self, panel):
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", self.markup(panel))).split())

    @property
    def state(self):
        return self.client.get(f"/api/v1/runs/{self.run}").json()
