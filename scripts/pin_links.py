"""Give each built-in data set that lacks one a link in tests/exports/links.json. Those already there never change."""

import json
from pathlib import Path

from app.data.builtin import BUILTINS
from app.exports.link_text import dense_text
from app.exports.links import SHORT_PREFIX
from app.exports.short_form import shortened
from app.exports.writing import document_of
from app.runs.run import Run
from app.runs.setup import Setup

PINNED = Path(__file__).parent.parent / "tests" / "exports" / "links.json"

links = json.loads(PINNED.read_text(encoding="utf-8"))
for index, name in enumerate(BUILTINS):
    if name not in links and name != "empty":
        data = {"name": name, "seed": index, "validation": 0.3}
        model = {"hidden": [2, 2], "init": ("xavier", "he", "uniform")[index % 3]}
        run = Run.from_setup(Setup.read({"data": data, "model": model, "seed": index}))
        links[name] = f"{SHORT_PREFIX}{dense_text(shortened(document_of(run), run.plan))}"
PINNED.write_text(json.dumps(links, indent=2) + "\n", encoding="utf-8")
