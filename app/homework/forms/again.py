"""Set this again: a design, as the draft from which the form fills itself in. It has no students, seed or due time."""

from typing import Any

from app.homework.forms.cards import card_of
from app.homework.problems.design import Design
from app.homework.records import Homework, tidy


def draft_of(homework: Homework, design: Design) -> dict[str, Any]:
    problems = [
        card_of(options) | {"worth": "" if worth is None else str(tidy(worth))}
        for options, worth in zip(design.problems, homework.chosen_worth, strict=True)
    ]
    checks = {"feedback": "checks", "tries": str(homework.tries)} if homework.tries else {"feedback": homework.feedback}
    terms = {"title": homework.title, "class_link": "yes" if homework.has_class_link else ""}
    return terms | checks | design.conventions.model_dump() | {"problems": problems}
