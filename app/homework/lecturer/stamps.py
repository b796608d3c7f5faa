"""A dialog sends all its fields, changed or not. So it also sends a stamp of what it showed, which must still be true.

A paper's revision cannot serve, because it changes whenever its student types.
"""

import hashlib

from app.base.errors import Refusal
from app.homework.records import ClassListEntry, Homework


def stamps_of(it: Homework | ClassListEntry) -> dict[str, str]:
    """One for each dialog that changes it, by the dialog's name."""
    shown: dict[str, object]
    if isinstance(it, Homework):
        shown = {"open": (it.due_at, it.closed_at), "terms": (it.title, it.chosen_worth, it.has_class_link)}
    else:
        shown = {"adjust": (it.adjustment, it.note), "extend": it.own_due_at}
    return {name: hashlib.blake2b(repr((name, shown[name])).encode(), digest_size=8).hexdigest() for name in shown}


def require_as_shown(it: Homework | ClassListEntry, stamp: str | None) -> None:
    if stamp and stamp not in stamps_of(it).values():
        cause = "This was changed by someone else, or in another tab, so your change was not saved."
        raise Refusal("stamp", f"{cause} Press Cancel to see how it is now.", 409)
