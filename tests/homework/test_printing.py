"""Whatever can be set can be printed."""

import re

from app.homework.lecturer import print_pages


def test_long_keys_are_printed_in_parts_that_hold_every_paper_once(client, monkeypatch):
    monkeypatch.setitem(print_pages._CELLS_IN_A_PART, "key", 800)
    homework = {"students": [f"Student {n}" for n in range(12)], "problems": [{"kind": "backprop", "steps": 2}] * 2}
    made = client.post("/api/v1/homework", json=homework).json()
    key, address = {"Authorization": f"Bearer {made['key']}"}, f"/homework/{made['id']}/print/content"
    starts = re.findall(r"first=(\d+)", client.get(f"{address}?what=key", headers=key).text)
    parts = [client.get(f"{address}?what=key&first={start}", headers=key).text for start in starts]
    assert [re.findall(r"· paper (\d+)</p>", part) for part in parts] == [list("12345"), [*"6789", "10"], ["11", "12"]]
    assert "first=" not in client.get(address, headers=key).text
