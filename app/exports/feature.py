"""What exports bring to the application."""

from app.exports import api, pages, replay, slides
from app.playground.frames import Panel
from app.playground.hosting import Feature
from app.playground.panels import status_key

FEATURE = Feature(
    pages=[pages.router, slides.router],
    api=[api.router, replay.router],
    panels={"verdict": Panel("exports/recording/verdict.html", status_key)},
)
