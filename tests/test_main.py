import subprocess
import sys
from collections import Counter

import pytest

from app.main import FEATURES
from app.storage.database import connect
from tests.clients import serving


@pytest.mark.parametrize("kind", ["panels", "words"])
def test_no_two_features_bring_the_same_name(kind):
    names = Counter(name for feature in FEATURES for name in getattr(feature, kind))
    assert names
    assert [name for name, count in names.items() if count > 1] == []


FIRST_STEP = """
import sys
from fastapi.testclient import TestClient
from app.lessons.library import _course
from app.main import create_app
from app.settings import ServerSettings

with TestClient(create_app(ServerSettings(database=sys.argv[1]))) as client:
    client.get("/").raise_for_status()
    step = {"command": {"do": "step"}, "visit": "a"}
    key = {"Authorization": "Bearer " + "k" * 32}
    client.post("/runs/preset.xor/commands", json=step, headers=key).raise_for_status()
print(*sys.modules, *["course"] * _course.cache_info().currsize)
"""


@pytest.mark.slow
def test_a_first_page_and_a_step_load_no_other_features_routes_and_no_lesson(sqlite):
    connect(sqlite).dispose()
    loaded = set(subprocess.check_output([sys.executable, "-c", FIRST_STEP, sqlite], text=True).split())
    assert {name for name in loaded if name.startswith("app.") and name.endswith((".api", ".pages"))} == {
        "app.playground.pages",
    }
    assert not loaded & {"course", "scipy", "PIL", "markdown_it", "latex2mathml", "python_calamine", "segno"}
    assert not loaded & {"alembic", "sqlalchemy.dialects.postgresql"}


def test_a_later_features_method_is_found_on_a_path_that_an_earlier_one_has(sqlite):
    """The playground reads a run, and My work names it."""
    with serving(sqlite) as client:
        run = client.post("/api/v1/runs", json={"data": {"name": "xor"}}).json()
        address, key = f"/api/v1/runs/{run['id']}", {"Authorization": f"Bearer {run['key']}"}
        assert client.patch(address, json={"name": "Mine"}, headers=key).is_success
        assert client.put(address).status_code == 405
