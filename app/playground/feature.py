"""What the playground itself brings to the application."""

from app.playground import glossary
from app.playground.commands import COMMANDS
from app.playground.controls import control_for
from app.playground.frames import panel
from app.playground.hosting import Feature, Routers, templates_in
from app.playground.options import SPEEDS, hidden_parts
from app.playground.panels import PANEL_STYLES, PLAIN_DIAGRAM_PANELS, PLAYGROUND_PANELS
from app.playground.spoken import SPOKEN_PANELS, SPOKEN_WORDS


def _routers() -> Routers:
    from app.playground import pages, previews

    return Routers(pages=[pages.router, previews.router])


def _api_routers() -> Routers:
    from app.playground import api, training_api

    return Routers(api=[training_api.router, api.router])


FEATURE = Feature(
    _routers,
    panels=PLAYGROUND_PANELS | PLAIN_DIAGRAM_PANELS | SPOKEN_PANELS,
    commands=COMMANDS,
    words={
        "panel": panel,
        "templates_in": templates_in,
        "panel_styles": PANEL_STYLES,
        "control_for": control_for,
        "speeds": SPEEDS,
        "hidden_parts": hidden_parts,
        "glossary": glossary.TERMS,
        "with_terms": glossary.with_terms,
        **SPOKEN_WORDS,
    },
)
# Apart, so that the first page does not wait for it.
RUNS_API = Feature(_api_routers)
