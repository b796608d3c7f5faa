import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.servers import ForkedServer, wait_until
from tests.serving.remote import ENDLESS, LARGE, Remote

KILLS = 8


class Player:
    """Steps and adds points as fast as it can, and like the page sends an unanswered command again."""

    def __init__(self, client):
        self.run, self.acknowledged = Remote(client), 0

    @staticmethod
    def command(number):
        return ("points", {"x": [number / 1000, 0.5], "y": number % 2}) if number % 7 == 6 else ("step", None)

    def send_next(self, client):
        reply = self.run.post(client, *self.command(self.acknowledged), command_id=str(self.acknowledged))
        assert reply.status_code == 200, reply.text
        self.acknowledged += 1

    def play_until_cut_off(self, server):
        with server.client() as client:
            try:
                for _ in range(10_000):
                    self.send_next(client)
            except httpx2.TransportError:
                return

    def stored(self, client):
        state = self.run.state(client)
        return state["step"] + len(state["setup"]["data"]["x"]) - ENDLESS["data"]["points"]


@pytest.mark.slow
def test_a_killed_server_has_every_acknowledged_change_once(sqlite):
    chance = random.Random(0)
    with ForkedServer(sqlite) as server, server.client() as client, ThreadPoolExecutor(3) as threads:
        players = [Player(client) for _ in range(3)]
        for _ in range(KILLS):
            before = players[0].acknowledged
            playing = [threads.submit(player.play_until_cut_off, server) for player in players]
            wait_until(lambda before=before: players[0].acknowledged > before + 3)
            time.sleep(chance.uniform(0, 0.05))
            server.kill()
            for play in playing:
                play.result()
            server.start()
            for player in players:
                # The command in flight may or may not have been saved. Sending it again settles that.
                assert player.stored(client) - player.acknowledged in (0, 1)
                player.send_next(client)
                assert player.stored(client) == player.acknowledged
        undisturbed = Player(client)
        while undisturbed.acknowledged < players[0].acknowledged:
            undisturbed.send_next(client)
        assert undisturbed.run.state(client)["layers"] == players[0].run.state(client)["layers"]


@pytest.mark.slow
def test_replicas_share_runs_with_no_sticky_routing(database):
    with (
        ForkedServer(database) as one,
        ForkedServer(database) as other,
        one.client() as first,
        other.client() as second,
    ):
        run = Remote(first)

        def step(job):
            tab, client = job
            return [run.post(client, "step", command_id=f"{tab}-{number}").json()["step"] for number in range(25)]

        with ThreadPoolExecutor(4) as threads:
            steps = threads.map(step, enumerate([first, second, first, second]))
            assert sorted(itertools.chain(*steps)) == list(range(1, 101))
        assert [run.post(client, "step", command_id="retried").json()["step"] for client in (first, second)] == [
            101
        ] * 2
        alone = Remote(second).post(first, "step", {"count": 101}).json()
        assert run.state(first)["layers"] == run.state(second)["layers"] == alone["layers"]

        large = Remote(first, LARGE)
        one.kill()
        assert large.post(second, "step").json()["step"] == 1
