"""Drawing a site's pages ahead, so that each shows at once and a plain host has a file for its address."""

import json
import re
import shutil
from pathlib import Path

from app.base.folders import STATIC
from app.site import layout
from app.site.inside.compiling import compile_the_application
from app.site.inside.gateway import Gateway, started

_SECTIONS = ["", "lessons", "practice", "experiments", "work", "teach", "teach/steps", "help", "open"]
_JOINED_STYLES = re.compile(r'/static/edition/\w+/(css/[^"/]+\.css)"')


def _addresses(gateway: Gateway) -> list[str]:
    from app.data.builtin import BUILTINS
    from app.experiments.catalogue import EXPERIMENTS

    lessons = gateway.app.state.lessons.lessons
    return [
        *_SECTIONS,
        *(f"lessons/{slug}" for slug in lessons),
        *(f"lessons/{step.address}" for lesson in lessons.values() for step in lesson.steps),
        *(f"experiments/{slug}" for slug in EXPERIMENTS),
        *(f"runs/preset.{name}" for name in BUILTINS),
    ]


async def _get(gateway: Gateway, address: str) -> str:
    reply = await gateway.reply_to("GET", f"https://site{layout.UNKNOWN_ROOT}/{address}", [])
    assert reply is not None
    if reply.status != 200:
        raise RuntimeError(f"/{address} could not be drawn: {reply.status} {reply.body[:300]!r}")
    return reply.body.decode()


async def draw() -> None:
    """It also leaves the application's folder as the browser needs it: compiled, and with an empty database."""
    compile_the_application()
    gateway = started(layout.UNKNOWN_ROOT)
    gateway.close_database()
    shutil.copyfile(layout.DATABASE, layout.EMPTY_DATABASE)
    gateway.warm_up()

    from app.homework.problems.kinds import KINDS
    from app.http.edition import static_root
    from app.http.rendering import render

    pages = {address: await _get(gateway, address) for address in _addresses(gateway)}
    # Each of these leads to a new problem, so the host can only have a page that waits for the engine.
    pages |= {f"practice/{kind}": pages["open"] for kind in KINDS}
    styles = sorted({name for page in pages.values() for name in _JOINED_STYLES.findall(page)})
    drawn = {
        "pages": pages,
        "styles": {name: await _get(gateway, f"static/{name}") for name in styles},
        "static": static_root(),
        "lost": render("site/lost.html", script=(STATIC / "js/site/lost.js").read_text()),
    }
    Path(layout.DRAWN, "drawn.json").write_text(json.dumps(drawn))
