"""Refusing a long table whose words would make too many cells, without the seconds that reading all of it takes.

The usual stages read a sample of its lines. Only a table that is plainly past the limit is refused here. Any doubt
leaves it to the whole reading.
"""

from collections.abc import Callable

from app.base.errors import Refusal
from app.base.limits import MAX_CELLS
from app.data.tables.choices import Choices
from app.data.tables.delimited import MARKS
from app.data.tables.features import MOST_WORDS
from app.data.tables.reading import check_width, width_of
from app.data.tables.roles import Roles

_FEWEST_BYTES, _BYTES_IN_A_SAMPLE = 1_000_000, 200_000
_OPENING_LINES = 60


def refuse_if_too_wide(content: bytes, choices: Choices, roles_in: Callable[[bytes], Roles]) -> None:
    if not choices.words or len(content) < _FEWEST_BYTES or b"\0" in content:
        return
    lines, stride = content.strip().splitlines(), len(content) // _BYTES_IN_A_SAMPLE
    try:
        roles = roles_in(b"\n".join(lines[:_OPENING_LINES] + lines[_OPENING_LINES::stride]))
    except Refusal:
        return
    grid, mark = roles.grid, MARKS.get(roles.grid.source.separator or "blanks", "").encode()
    widths = {i: width_of(column, choices) for i, column in enumerate(roles.columns) if column in roles.features}
    rows = lines[grid.lines[0] - 1 :]
    if (
        not mark
        or grid.dropped
        or max(widths.values(), default=1) == 1
        or len(rows) * sum(widths.values()) <= MAX_CELLS
    ):
        return
    cells, across = mark.join(rows).split(mark), len(grid.columns)
    if len(cells) == len(rows) * across:
        # Rare words can give a column so many that it is left out. And another column may turn out to be the label.
        sure = sorted(width for i, width in widths.items() if width == 1 or len(set(cells[i::across])) <= MOST_WORDS)
        check_width(len(rows), sum(sure[:-1]))
