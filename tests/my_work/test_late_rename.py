"""A name that waited in a browser's outbox while the run was named elsewhere."""

from tests.classroom.people import API, Person
from tests.clients import serving


def test_a_late_rename_replaces_only_the_name_that_it_was_made_on(database):
    with serving(database) as client:
        ada = Person(client)
        run = ada.touch("preset.xor")

        def rename(name, was):
            return client.patch(f"{API}/runs/{run}", json={"name": name, "was": was}, headers=ada.headers)

        assert [rename("Laptop", "XOR").status_code for _ in range(2)] == [200, 200]
        late = rename("Phone", "XOR")
        assert late.status_code == 409
        assert all(name in late.json()["cause"] for name in ("Laptop", "Phone"))
        assert rename("Phone", "Laptop").json()["name"] == "Phone"
