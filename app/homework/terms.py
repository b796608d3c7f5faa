"""The terms on which homework is set: its title, when it is due, and how it is marked."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool

from app.base.errors import Refusal
from app.homework.class_list import Line
from app.homework.records import Feedback
from app.runs.setup import Strict

MOST_MARKS = 10_000
MOST_TRIES = 100
_EXAMPLE = "such as 2027-03-01T23:59:00+01:00"


def _moment(given: object) -> datetime:
    """A time without its offset would mean different things to the lecturer and to the server."""
    try:
        moment = given if isinstance(given, datetime) else datetime.fromisoformat(given)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError(f"Should be a date and a time with its offset, {_EXAMPLE}") from None
    if moment.tzinfo is None:
        raise ValueError(f"Should have a time and its offset from UTC, {_EXAMPLE}")
    if not 1970 <= moment.year <= 2999:
        raise ValueError("Should be in a year from 1970 to 2999")
    return moment


Due = Annotated[datetime, BeforeValidator(_moment)]
Worth = Annotated[
    list[Annotated[float, Field(strict=True, ge=0, le=MOST_MARKS)] | None],
    Field(
        max_length=100, description="Each problem's marks, which its cells share. Null gives one mark for each cell."
    ),
]


def as_stored(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def as_moment(stored: float | None) -> datetime | None:
    return None if stored is None else datetime.fromtimestamp(stored, UTC)


def stored_worth(worth: Sequence[float | None] | None, problems: int) -> str | None:
    if worth is None:
        return None
    if len(worth) != problems:
        raise Refusal("worth", f"Give one for each problem: there are {len(worth)} here, for {problems}.")
    if all(marks is not None and not round(marks, 2) for marks in worth):
        raise Refusal("worth", "At least one problem must be worth more than 0.")
    return json.dumps(worth)


class Terms(Strict):
    title: Line = "Homework"
    feedback: Feedback = "at_once"
    due: Due | None = Field(None, description="When the papers close by themselves.")
    tries: int | None = Field(
        None,
        strict=True,
        ge=1,
        le=MOST_TRIES,
        description="How many times a student may check each problem before it closes. Without it, there is no limit.",
    )
    worth: Worth | None = None
    class_link: StrictBool = Field(False, description="One link for the whole class, at which students give their ids.")

    def columns(self, problems: int) -> dict[str, Any]:
        if self.tries and self.feedback == "after_close":
            raise Refusal("tries", "A check shows marks, so it cannot go with the feedback “after_close”.")
        return {
            "title": self.title,
            "feedback": self.feedback,
            "due_at": as_stored(self.due),
            "tries": self.tries,
            "worth": stored_worth(self.worth, problems),
            "has_class_link": self.class_link,
        }
