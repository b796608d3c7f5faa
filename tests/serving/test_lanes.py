"""A student's step goes past a room that is opening a page, or playing."""

import asyncio
from threading import Event

import pytest

from tests.serving.test_heavy import with_a_pool

KEY = {"Authorization": "Bearer " + "k" * 20}
PLAY = {"command": {"do": "step"}, "visit": "first", "playing": True}


@pytest.mark.parametrize("crowd", [{"method": "GET", "url": ""}, {"method": "POST", "url": "/commands", "json": PLAY}])
def test_a_step_and_a_probe_are_answered_while_a_crowd_is_stuck(sqlite, monkeypatch, crowd):
    go_on, stuck = Event(), []

    async def scenario(client):
        runs = client._transport.app.state.runs
        load = runs.load

        def load_slowly(run_id):
            if run_id == "preset.xor":
                stuck.append(run_id)
                go_on.wait(30)
            return load(run_id)

        monkeypatch.setattr(runs, "load", load_slowly)
        asked = crowd | {"url": f"/runs/preset.xor{crowd['url']}"}
        keys = [{"Authorization": f"Bearer {number:020}"} for number in range(6)]
        room = [asyncio.create_task(client.request(**asked, headers=key)) for key in keys]
        while not stuck:
            await asyncio.sleep(0.01)
        step = await client.post("/runs/preset.and/commands", json=PLAY | {"playing": False}, headers=KEY)
        probe, were_stuck = await client.get("/healthz"), not any(task.done() for task in room)
        go_on.set()
        return were_stuck, {reply.status_code for reply in (step, probe, *await asyncio.gather(*room))}

    assert with_a_pool(sqlite, scenario) == (True, {200})
