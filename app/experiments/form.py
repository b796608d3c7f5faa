"""An experiment's controls. Asking for a value is what puts its control on the page, so the two cannot disagree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from app import numerals
from app.errors import Refusal

Choices = Mapping[str, str]


class Control(NamedTuple):
    kind: Literal["one", "several", "number"]
    name: str
    label: str
    choices: Choices
    picked: list[str]


@dataclass
class Form:
    given: Mapping[str, str]  # Several values are joined by spaces.
    controls: list[Control] = field(default_factory=list)

    def one(self, name: str, label: str, choices: Choices, default: str) -> str:
        picked = self.given.get(name, default)
        self._require(name, [picked], choices)
        self.controls.append(Control("one", name, label, choices, [picked]))
        return picked

    def count(self, name: str, label: str, counts: Iterable[int], default: int) -> int:
        return int(self.one(name, label, numbers(counts), str(default)))

    def several(self, name: str, label: str, choices: Choices, default: str) -> list[str]:
        given = self.given.get(name, default).split()
        self._require(name, given, choices)
        picked = [value for value in choices if value in given]
        if not picked:
            raise Refusal(name, f"Tick at least one choice under “{label}”.")
        self.controls.append(Control("several", name, label, choices, picked))
        return picked

    def number(self, name: str, label: str) -> float | None:
        typed = self.given.get(name, "").strip()
        self.controls.append(Control("number", name, label, {}, [typed]))
        try:
            return numerals.parse(typed) if typed else None
        except ValueError as error:
            raise Refusal(name, str(error)) from None

    @staticmethod
    def _require(name: str, picked: list[str], choices: Choices) -> None:
        if strangers := [value for value in picked if value not in choices]:
            raise Refusal(name, f"“{strangers[0][:40]}” is not one of its choices.")


def numbers(values: Iterable[float]) -> dict[str, str]:
    return {str(value): f"{value:,}" for value in values}
