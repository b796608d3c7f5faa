"""The form that sets homework, as the browser sends it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import Field

from app.base.errors import Refusal, within
from app.base.numerals import in_ascii
from app.homework.forms.cards import CARD_FIELDS, options_in
from app.homework.forms.form_values import TERM_FIELDS, terms_in
from app.homework.problems.design import Design
from app.homework.problems.kinds import Conventions
from app.homework.terms import Terms


class Filled(Design, Terms):
    names: str = Field("", description="As they were pasted.")
    roster_choices: str = ""


@contextmanager
def naming_the_field() -> Iterator[None]:
    """The form has one place for refusals, so each says which part of it is at fault."""
    try:
        yield
    except Refusal as refusal:
        if refusal.field.startswith("roster"):
            raise Refusal("students", f"Students: {refusal.cause}", refusal.status) from None
        problem = re.match(r"problems\[(\d+)\]", refusal.field)
        part = f"Problem {int(problem[1]) + 1}" if problem else refusal.field.capitalize()
        raise Refusal("problems" if problem else refusal.field, f"{part}: {refusal.cause}", refusal.status) from None


async def _filled(request: Request) -> Filled:
    """Each `kind` begins a problem, and the options after it are that problem's."""
    fields: dict[str, Any] = {"problems": [], "conventions": {}}
    cards: list[dict[str, str]] = []
    form = await request.form(max_files=0, max_part_size=10_000_000)
    for name, value in form.multi_items():
        if name == "kind":
            cards.append({})
        if name in CARD_FIELDS and cards:
            cards[-1][name] = str(value)
        elif name in Conventions.model_fields:
            fields["conventions"][name] = value
        elif name == "seed" and re.fullmatch("-?[0-9]{1,30}", digits := in_ascii(str(value)).strip()):
            fields[name] = int(digits)
        elif name not in ("problems", "conventions", *TERM_FIELDS):
            fields[name] = value
    if not cards:
        raise Refusal("problems", "Add at least one problem.")
    with naming_the_field():
        for index, card in enumerate(cards):
            with within(f"problems[{index}]"):
                fields["problems"].append(options_in(card))
        return Filled.read(fields | terms_in(form))


TheForm = Annotated[Filled, Depends(_filled)]
