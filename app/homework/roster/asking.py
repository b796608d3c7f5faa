"""A roster as a page sends it: its text, and only what the lecturer has said about it."""

import hashlib
from collections import Counter
from dataclasses import replace

from pydantic import ValidationError

from app.base.errors import Refusal
from app.data.tables.source import Row
from app.homework.roster.reading import Roster, RosterChoices
from app.homework.roster.sheet import Sheet


class Said(RosterChoices):
    """The text can still be edited, so this names no row by its line."""

    table: str = ""  # What the columns were chosen for.
    rows: dict[str, bool] = {}  # noqa: RUF012 (Pydantic copies it.) By a row's key, whether it is a student.


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=6).hexdigest()


def table_key(sheet: Sheet) -> str:
    return _digest([(row.line, row.cells) for row in sheet.rows[:1]])


def row_keys(rows: list[Row]) -> dict[int, str]:
    """By line. A row keeps its key when others are added or taken away."""
    seen: Counter[str] = Counter()
    keys = {}
    for row in rows:
        seen[digest := _digest(row.cells)] += 1
        keys[row.line] = f"{digest}-{seen[digest]}"
    return keys


def roster_from(text: str, said_json: str, earlier: Roster | None = None) -> Roster:
    try:
        said = Said.model_validate_json(said_json or "{}")
    except ValidationError:
        raise Refusal("roster", "Your choice of columns cannot be read. Reload the page.") from None
    sheet = Sheet.read(text)
    columns = said.model_dump(include={"headings", "name", "id", "email", "marks"})
    roster = Roster(sheet, RosterChoices(**columns if said.table == table_key(sheet) else {}), earlier)
    left_out = [
        line for line, key in row_keys(roster.body).items() if not said.rows.get(key, line not in roster.left_out)
    ]
    return replace(roster, said=roster.said.model_copy(update={"left_out": left_out}))


def said_of(roster: Roster) -> Said:
    """What makes a page read this roster's text in the same way. Other homework has its marks in another column."""
    rows = {key: line not in roster.left_out for line, key in row_keys(roster.body).items()}
    columns = roster.decided.model_dump(exclude={"left_out", "marks"})
    return Said(**columns, table=table_key(roster.sheet), rows=rows)
