"""An experiment's controls. Asking for a value is what puts its control on the page, so the two cannot disagree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from app.base import numerals
from app.base.errors import Refusal

Choices = Mapping[str, str]


class FormControl(NamedTuple):
    kind: Literal["one", "several", "number"]
    name: str
    label: str
    choices: Choices
    picked: list[str]


@dataclass
class Form:
    """A wrong value gives its default and is refused later, so that the page still opens with controls to mend it."""

    given: Mapping[str, str]  # Several values are joined by spaces.
    controls: list[FormControl] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)

    def one(self, name: str, label: str, choices: Choices, default: str) -> str:
        picked = self.given.get(name, default)
        picked = picked if self._are_among(name, label, [picked], choices) else default
        self.controls.append(FormControl("one", name, label, choices, [picked]))
        return picked

    def count(self, name: str, label: str, counts: Iterable[int], default: int) -> int:
        return int(self.one(name, label, numbers(counts), str(default)))

    def several(self, name: str, label: str, choices: Choices, default: str) -> list[str]:
        given = self.given.get(name, default).split()
        picked = [value for value in choices if value in given]
        if self._are_among(name, label, given, choices) and not picked:
            self.refusals.append(Refusal(name, f"Tick at least one choice under “{label}”."))
        self.controls.append(FormControl("several", name, label, choices, picked))
        return picked or default.split()

    def number(self, name: str, label: str) -> float | None:
        typed = self.given.get(name, "").strip()
        self.controls.append(FormControl("number", name, label, {}, [typed]))
        try:
            return numerals.parse(typed) if typed else None
        except ValueError as error:
            self.refusals.append(Refusal(name, str(error)))
            return None

    def check(self) -> None:
        if self.refusals:
            raise self.refusals[0]

    def _are_among(self, name: str, label: str, picked: list[str], choices: Choices) -> bool:
        if strangers := [value for value in picked if value not in choices]:
            self.refusals.append(Refusal(name, f"{label}: “{strangers[0][:40]}” is not one of its choices."))
        return not strangers


def numbers(values: Iterable[float]) -> dict[str, str]:
    return {str(value): f"{value:,}" for value in values}
