"""Side by side by its address: `?run=…&change={"data":{"scale":"standard"}}&epochs=12` sets a run beside one change."""

from contextlib import suppress

from pydantic import BaseModel, ConfigDict, Field, JsonValue, TypeAdapter, ValidationError

from app.base.errors import Refusal
from app.base.numerals import show
from app.experiments.form import Form
from app.experiments.study import Changes
from app.runs.setup import Settings

_MOST_EPOCHS, _USUAL_EPOCHS = 100_000, 200
# Any other field of the data could change what the classes or the columns are.
_DATA_FIELDS = ("scale", "validation", "points", "noise", "seed")
_LONGEST_TITLE = 80


class _Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    data: dict[str, JsonValue] = {}
    model: dict[str, JsonValue] = {}
    training: dict[str, JsonValue] = {}
    seed: int | None = Field(None, strict=True)


def linked_change(form: Form) -> Changes:
    try:
        change = _Change.model_validate_json(form.given.get("change") or "{}")
    except ValidationError:
        cause = """The link's change is not part of a set-up in JSON, such as {"training": {"l2": 0.01}}."""
        form.refusals.append(Refusal("change", cause))
        return {}
    if change.data.keys() - set(_DATA_FIELDS):
        cause = f"Of the data, a link may change only these: {', '.join(_DATA_FIELDS)}."
        form.refusals.append(Refusal("change", cause))
        return {}
    return change.model_dump(exclude_unset=True)


def linked_epochs(form: Form) -> int:
    with suppress(ValidationError):
        if 1 <= (epochs := TypeAdapter(int).validate_python(form.given.get("epochs"))) <= _MOST_EPOCHS:
            return epochs
    return _USUAL_EPOCHS


def title_of(change: Changes) -> str:
    """In the words of the playground's controls. A field that only goes back to its default is named last of all."""
    settings = [
        (_label(section, name), value)
        for section, fields in change.items()
        for name, value in (fields.items() if isinstance(fields, dict) else [("", fields)])
    ]
    named = [f"{label} {_words(value)}" for label, value in settings if value is not None]
    title = ", ".join(named or [f"{label} as usual" for label, _ in settings]) or "No change"
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE] + "…"


def _label(section: str, name: str) -> str:
    info = Settings.model_fields[section]
    field = getattr(info.annotation, "model_fields", {}).get(name) if name else info
    return (field and field.title) or name.replace("_", " ").capitalize()


def _words(value: JsonValue) -> str:
    if isinstance(value, list):
        return " + ".join(map(_words, value)) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return show(value) if isinstance(value, float) else "as given" if isinstance(value, dict) else str(value)
