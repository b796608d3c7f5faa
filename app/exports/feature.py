"""What exports bring to the application."""

from app.playground.frames import Panel
from app.playground.hosting import Feature, Routers
from app.playground.panels import status_key
from app.runs.run import Run


def _routers() -> Routers:
    from app.exports import api, pages, replay, slides

    return Routers(pages=[pages.router, slides.router], api=[api.router, replay.router])


def linked_run(run_id: str) -> Run | None:
    """A `Source` of runs. Like the routes, what reads a link is imported when it is first needed."""
    from app.exports import links

    return links.linked_run(run_id)


FEATURE = Feature(
    _routers, panels={"verdict": Panel("exports/recording/verdict.html", status_key)}, words={"link_path": "/runs/"}
)
# Sharing a run by the address at which it is stored.
ADDRESSES = Feature(slots={"share-address": "exports/address.html", "share-freezing": "exports/freezing.html"})
