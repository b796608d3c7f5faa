"""A dialog sends all its fields, changed or not. So it also sends a stamp of what it showed, which must still be true.

A paper's revision cannot serve, because it changes whenever its student types, and with any setting of the homework.
"""

import hashlib
from typing import Any

from sqlalchemy import Row

from app.base.errors import Refusal
from app.homework.records import ClassListEntry, Homework


def stamps_of(it: Homework | ClassListEntry) -> dict[str, str]:
    """One for each dialog that changes it, by the dialog's name."""
    shown: dict[str, object]
    if isinstance(it, Homework):
        shown = {"open": (it.due_at, it.closed_at), "terms": (it.title, it.chosen_worth, it.has_class_link)}
    else:
        adjusted = it.adjustment, it.note
        # A closed paper's marks count too, since another marker may accept its late answers.
        shown = {"adjust": adjusted, "adjust_closed": (*adjusted, it.score), "extend": it.own_due_at}
    return {name: hashlib.blake2b(repr((name, shown[name])).encode(), digest_size=8).hexdigest() for name in shown}


def require_as_shown(it: Homework | ClassListEntry, stamp: str | None, row: Row[Any], values: dict[str, Any]) -> None:
    """Unless its row has those values already, as when a reply was lost and Save is pressed again."""
    if not stamp or stamp in stamps_of(it).values():
        return
    if any(getattr(row, column) != value for column, value in values.items()):
        cause = "This was changed by someone else, or in another tab, so your change was not saved."
        raise Refusal("stamp", f"{cause} Press Cancel to see how it is now.", 409)
