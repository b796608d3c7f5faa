"""A problem's card in the homework form: from what is typed in it to the API's options, and back."""

import json
from typing import Any

from app.base import numerals
from app.base.errors import Refusal
from app.homework.forms.from_a_run import Offer
from app.homework.problems.kinds import ProblemOptions
from app.homework.problems.questions import QuestionOptions, StepOptions

CARD_FIELDS = {
    "card",
    "most_steps",
    *ProblemOptions.model_fields,
    *StepOptions.model_fields,
    *QuestionOptions.model_fields,
}


def options_in(card: dict[str, str]) -> dict[str, Any]:
    """An empty field is left out."""
    options: dict[str, Any] = {name: text for name, text in card.items() if text and name not in ("card", "most_steps")}
    if options.get("level") == "easy":
        return {"kind": card["kind"], "level": "easy"}  # The card hides its sizes, but still holds them.
    if "setup" in options:
        options["setup"] = _setup_in(options["setup"])
    if card["kind"] == "lesson" and "step" not in options:
        raise Refusal("step", "Choose a step.")
    return options | _question_in(card) if card["kind"] == "question" else options


def _setup_in(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Refusal("setup", "Its numbers are damaged. Remove it, and set it again from the playground.") from None


def _question_in(card: dict[str, str]) -> dict[str, Any]:
    if not card.get("text", "").strip():
        raise Refusal("text", "Type the question.")
    if "choices" in card:
        choices = [line for line in card["choices"].split("\n") if line.strip()]
        return {"choices": choices, "answer": _number_in(card, "answer") or 0}
    if (answer := _number_in(card, "answer")) is None:
        raise Refusal("answer", "Type the right number.")
    return {"answer": answer, "tolerance": _number_in(card, "tolerance")}


def _number_in(card: dict[str, str], name: str) -> float | None:
    try:
        return numerals.parse(card[name]) if card.get(name, "").strip() else None
    except ValueError as error:
        raise Refusal(name, str(error)) from None


def card_of(options: ProblemOptions | StepOptions | QuestionOptions) -> dict[str, str]:
    card = {name: _as_typed(value) for name, value in options.model_dump(exclude_none=True).items()}
    if isinstance(options, QuestionOptions):
        return card | {"card": "choice" if options.choices else "number"}
    if isinstance(options, ProblemOptions) and options.setup is not None:
        return card | {"card": f"own-{options.kind}"}
    return {name: text for name, text in card.items() if text != "standard"}


def offered_card(offer: Offer) -> dict[str, str]:
    about = f"They are those of your run after step {offer.first_step - 1:,}." if offer.first_step > 1 else ""
    about += " Long ones are rounded to 3 places, and the key is worked from the rounded ones." * offer.is_rounded
    card = card_of(ProblemOptions(kind=offer.kind, setup=offer.setup, steps=offer.steps))
    return card | {"most_steps": str(offer.most_steps), "about": about.strip()}


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(" ".join(choice.split()) for choice in value)
    if isinstance(value, dict):
        return json.dumps(value)
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
