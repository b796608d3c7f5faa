"""What a link can ask of the page: ?hide=… and ?speed=…"""

from app.playground.controls import CONTROLS

# Each is the `data-part` of what it hides. A single control hides by its field's last name, such as learning_rate.
HIDEABLE = {
    "settings": "All the settings",
    "data": "Data",
    "model": "Model",
    "training": "Training",
    "tools": "Point tools",
    "transport": "Play and Step",
    "speed": "Speed",
    "diagram": "Diagram",
    "detail": "Arithmetic and tables",
    "curves": "Curves",
    "status": "Status line",
    "diagnosis": "Diagnosis and cure",
}
_COLUMNS = {"settings": {"data", "model", "training"}, "inspector": {"diagram", "detail", "curves"}}
_BUTTONS = ("play", "step", "back", "reset", "undo", "reseed")

SPEEDS = {
    "auto": "speeding up",
    "slow": "2 a second",
    "medium": "10 a second",
    "epoch": "epoch a frame",
    "max": "flat out",
}


def hidden_parts(asked: str) -> list[str]:
    """The known names in a comma-separated list. Others are passed over, so a link outlives a renamed control."""
    known = {*HIDEABLE, *_BUTTONS, *(field.rpartition(".")[2] for field in CONTROLS)}
    hidden = known.intersection(asked.replace("controls", "settings").replace(" ", ",").split(","))
    # Some settings also have controls in the diagram and the status line.
    hidden |= _COLUMNS["settings"] if "settings" in hidden else set()
    # A column with nothing left in it gives its width to the plane.
    return sorted(hidden | {column for column, parts in _COLUMNS.items() if parts <= hidden})
