"""Which of two answers to a cell stands. Devices' clocks play no part: a change says what it was made on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

_MOST_SENDERS = 16


class Origin(NamedTuple):
    """What a change was made on, and what tells it from a repeat."""

    revision: int  # Of the paper, as its author saw it.
    sender: str | None
    number: int  # A sender counts its changes.
    replaces: Mapping[str, int]  # Other senders' unconfirmed changes that its author typed over.

    @property
    def known(self) -> dict[str, int]:
        """For each sender, the last change that this one comes after or is."""
        return {**self.replaces, self.sender: self.number} if self.sender else dict(self.replaces)


@dataclass(frozen=True)
class Entered:
    text: str
    revision: int  # Of the paper, once this had arrived.
    sender: str | None = None
    number: int = 1

    def is_known_to(self, origin: Origin) -> bool:
        return self.revision <= origin.revision or self.number <= origin.known.get(self.sender or "", 0)


@dataclass(frozen=True)
class CellHistory:
    standing: Entered
    set_aside: tuple[Entered, ...] = ()  # Typed without sight of the standing answer. The student has yet to choose.
    heard: Mapping[str, int] = field(default_factory=dict)  # Each sender's last number.

    @classmethod
    def starting_from(cls, text: str) -> "CellHistory":
        """Only a paper at revision 0 is sure to have been without this text."""
        return cls(Entered(text, 1 if text else 0))

    def after(self, text: str, origin: Origin | None, revision: int) -> "CellHistory":
        """`revision` is the paper's next. With no origin, the text stands whatever was there."""
        if origin is None:
            return self if text == self.standing.text else self._with(Entered(text, revision), self.set_aside)
        if origin.number <= self.heard.get(origin.sender or "", 0):
            return self
        entered = Entered(text, revision, origin.sender, origin.number)
        unseen = tuple(one for one in self.set_aside if not one.is_known_to(origin))
        if self.standing.is_known_to(origin):
            return self._with(entered, unseen)._having_heard(origin)
        return self._with(self.standing, (*unseen, entered))._having_heard(origin)

    def _with(self, standing: Entered, others: tuple[Entered, ...]) -> "CellHistory":
        differing = {one.text.strip(): one for one in others if one.text.strip() != standing.text.strip()}
        return replace(self, standing=standing, set_aside=tuple(differing.values())[-_MOST_SENDERS:])

    def _having_heard(self, origin: Origin) -> "CellHistory":
        heard = dict(self.heard)
        for sender, number in origin.known.items():
            heard[sender] = max(number, heard.pop(sender, 0))
        return replace(self, heard=dict(list(heard.items())[-_MOST_SENDERS:]))
