"""Times and marks as a lecturer types them into a form, turned into what the API takes."""

import time
from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.datastructures import FormData

from app.base import numerals
from app.base.errors import Refusal

# The fields that `terms_in` reads, and the parts from which the page's script makes `due`.
TERM_FIELDS = {"feedback", "tries", "due", "due_date", "due_time", "worth", "class_link"}


async def _sent(request: Request) -> FormData:
    return await request.form(max_files=0, max_part_size=10_000_000)


Sent = Annotated[FormData, Depends(_sent)]


def marks_in(form: FormData, name: str) -> list[float | None]:
    """None for a field that is empty. No mark is in the thousands, so a comma is a decimal one."""
    typed = [numerals.in_ascii(str(text)).strip().replace(",", ".") for text in form.getlist(name)]
    try:
        return [numerals.parse(text) if text else None for text in typed]
    except ValueError as error:
        raise Refusal(name, str(error)) from None


def due_in(form: FormData) -> datetime | None:
    """A slip in the date must not close the papers and give their solutions away."""
    if not (text := str(form.get("due", ""))):
        return None
    try:
        due = datetime.fromisoformat(text)
        has_passed = due.timestamp() <= time.time()
    except (ValueError, OverflowError):
        raise Refusal("due", "Give a whole date and a whole time.") from None
    if has_passed:
        raise Refusal("due", "That time has already passed.")
    return due


def terms_in(form: FormData) -> dict[str, Any]:
    feedback, tries = form.get("feedback", "at_once"), str(form.get("tries"))
    terms = {"due": due_in(form), "worth": marks_in(form, "worth") or None, "class_link": bool(form.get("class_link"))}
    if feedback == "checks":
        return terms | {"tries": int(tries) if tries.isdecimal() and len(tries) < 9 else tries}
    return terms | {"feedback": feedback}
