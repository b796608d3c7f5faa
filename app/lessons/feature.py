"""What lessons bring to the application."""

from app.lessons.actions import is_in_force, slider_values
from app.lessons.commands import PageMove
from app.lessons.figures import FIGURES, marks_on
from app.lessons.panels import LESSON_PANELS
from app.playground.hosting import Feature, Routers

_FIGURE_STYLES = (
    "images/panels",
    "plots/flow",
    *(f"lessons/{name}" for name in ("nudge", "outline", "step", "prose", "layout", "figures", "first_look")),
)


def _routers() -> Routers:
    from app.lessons import api, pages

    return Routers(pages=[pages.router], api=[api.router])


FEATURE = Feature(
    _routers,
    panels=LESSON_PANELS,
    commands=[PageMove],
    words={
        "figure_styles": _FIGURE_STYLES,
        "lesson_figures": FIGURES,
        "is_in_force": is_in_force,
        "slider_values": slider_values,
        "marks_on": marks_on,
    },
)
