"""A lecturer and students, as programs that use the API."""

import re
import secrets

API = "/api/v1"


class Person:
    """Like a browser, it has one key for its seat and for all its runs."""

    def __init__(self, client, code=None):
        self.client, self.code, self.key = client, code, secrets.token_hex(24)
        self.headers = {"Authorization": f"Bearer {self.key}"}

    def ask(self, method, path="", body=None):
        return self.client.request(method, f"{API}/classes/{self.code}{path}", json=body, headers=self.headers)

    def do(self, method, path="", body=None):
        reply = self.ask(method, path, body)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def poll_panel(self, path=""):
        reply = self.client.get(f"/classes/{self.code}/poll{path}", headers=self.headers)
        assert reply.status_code == 200, reply.text
        return reply.text

    def touch(self, run, **command):
        """Use a control on a run's page. Gives the id of the run that changed: that one, or a new copy."""
        body = {"command": command or {"do": "step"}, "id": secrets.token_hex(8), "visit": secrets.token_hex(8)}
        reply = self.client.post(f"/runs/{run}/commands", json=body, headers=self.headers)
        assert reply.is_success, reply.text
        return reply.headers["X-Run"]


class Lecturer(Person):
    def __init__(self, client, run="preset.blobs"):
        super().__init__(client)
        reply = client.post(f"{API}/classes", json={"run": run}, headers=self.headers)
        assert reply.status_code == 201, reply.text
        self.code = reply.json()["code"]

    def go(self, run, **fields):
        return self.do("PUT", "/run", {"run": run, **fields})

    def wall(self):
        return {student["nickname"]: student for student in self.do("GET", "/wall")["students"]}

    def solved(self):
        return {nickname: student["solved"] for nickname, student in self.wall().items()}

    def tiles(self, held=()):
        fields = {"held": " ".join(f"{student}:{key}" for student, key in held)}
        reply = self.client.post(f"/classes/{self.code}/tiles", data=fields, headers=self.headers)
        assert reply.status_code == 200, reply.text
        return reply

    def all_tiles(self):
        """Each tile's key and all their HTML, fetched as the page does."""
        held, html = {}, ""
        while True:
            reply = self.tiles(held.items())
            held, html = keys_in(reply) or held, html + reply.text
            if "HX-Trigger" not in reply.headers:
                return held, html


class Student(Person):
    def __init__(self, lecturer, nickname):
        super().__init__(lecturer.client, lecturer.code)
        self.id = self.do("POST", "/students", {"nickname": nickname})["id"]

    def work(self, run, **command):
        copy = self.touch(run, **command)
        self.do("PUT", "/me/run", {"run": copy})
        return copy

    def vote(self, **ballot):
        return self.do("PUT", "/poll/vote", ballot)

    def bring(self, setup):
        """Put a run made through the API on the wall."""
        run = self.client.post(f"{API}/runs", json=setup).json()
        self.do("PUT", "/me/run", {"run": run["id"], "key": run["key"]})
        return run


def keys_in(reply):
    """What the page holds after this reply, if that has changed."""
    return dict(pair.split(":") for pair in "".join(re.findall(r'name="held" value="(.*?)"', reply.text)).split())


def drawn_in(reply):
    return [int(student) for student in re.findall(r'<li id="student-(\d+)"', reply.text)]


def threshold(value):
    """In the first step of the lesson on gates both weights are ½, so AND needs ½ < θ ≤ 1."""
    return {"do": "lesson", "slider": "theta", "value": value}
