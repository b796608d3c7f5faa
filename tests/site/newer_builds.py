"""A newer build of a site, made from its files in a second or two. The command would take twenty."""

import json
import lzma
import re

from app.site.layout import APPLICATION
from app.site.packs import digest_of
from tests.site.hosting import ASK
from tests.site.visiting import START

# A browser joins this to a check of its own that is under way, which may have read the script before it changed.
FIND_THE_BUILD = """async () => {
  const registration = await navigator.serviceWorker.ready;
  return (await registration.update()).installing ?? (await registration.update()).installing;
}"""
# Steps, one after another, until a newer build has taken over. It gives the step that each reply named.
STEP_THROUGH_A_TAKEOVER = f"""async ([run, key]) => {{
  const [older, steps] = [navigator.serviceWorker.controller, []];
  const newer = await ({FIND_THE_BUILD})();
  for (const end = Date.now() + {START}; navigator.serviceWorker.controller === older; ) {{
    if (Date.now() > end) throw new Error(`The newer build has not taken over. It is ${{newer?.state}}.`);
    steps.push((await ({ASK})(["POST", `${{run}}/step`, {{ count: 1 }}, key]))[1].step);
  }}
  return steps;
}}"""
# Whichever build the host has now. It gives the state in which that worker's installation ends.
INSTALL = f"""async () => {{
  const installing = await ({FIND_THE_BUILD})();
  return new Promise((resolve) => installing.addEventListener("statechange", () => resolve(installing.state)));
}}"""
_VERSIONS = f"{APPLICATION}/app/storage/migrations/versions"
_MIGRATION = """
from alembic import op
revision, down_revision = "{new:04}", "{last:04}"
def upgrade():
    op.execute("CREATE TABLE added_{new} AS SELECT * FROM runs")
    op.execute("UPDATE runs SET name = 'Upgraded to {new}'")
"""


def publish_newer_build(folder):
    """It upgrades the database, which renames every run. Gives that name."""
    build = json.loads(re.search(r"start\((.*), { loadPyodide", (folder / "service-worker.js").read_text())[1])
    older = build["packs"]["application"]["address"]
    whole = lzma.decompress((folder / older).read_bytes())
    end = 4 + int.from_bytes(whole[:4], "little")
    listing = json.loads(whole[4:end])

    last = max(int(found[1]) for name, _ in listing if (found := re.match(rf"{_VERSIONS}/(\d+)_", name)))
    migration = _MIGRATION.format(new=last + 1, last=last).encode()
    head = json.dumps([*listing, [f"{_VERSIONS}/{last + 1:04}_added.py", len(migration)]]).encode()
    pack = lzma.compress(
        len(head).to_bytes(4, "little") + head + whole[end:] + migration, preset=0, check=lzma.CHECK_NONE
    )

    newer = f"engine/application-{digest_of(pack)}.pack"
    (folder / newer).write_bytes(pack)
    for script in (folder / "background.js", folder / "service-worker.js"):
        script.write_text(script.read_text().replace(older, newer).replace(build["id"], digest_of(pack, b"id")))
    return f"Upgraded to {last + 1}"
