"""A run as a program sees it."""


def run_of(client, **setup):
    return RemoteRun(client, **setup).created["id"]


class RemoteRun:
    def __init__(self, client, **setup):
        reply = client.post("/api/v1/runs", json=setup)
        assert reply.status_code == 201, reply.text
        self.client, self.created = client, reply.json()
        self.path = f"/api/v1/runs/{self.created['id']}"

    def send(self, method, route, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.created['key']}"} | headers
        return self.client.request(method, self.path + route, json=body, headers=headers)

    def change(self, method, route, body=None, **headers):
        reply = self.send(method, route, body, **headers)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def step(self, count=1, unit="example", **headers):
        return self.change("POST", "/step", {"unit": unit, "count": count}, **headers)

    def read(self):
        return self.change("GET", "")
