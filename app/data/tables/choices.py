"""What a user can say about a table. Whatever is left unsaid is guessed."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from app.base.errors import Refusal
from app.base.limits import MAX_COLUMNS, MAX_NAME_LENGTH
from app.base.numerals import in_ascii
from app.data.notation import Decimal
from app.data.tables.wording import fold, listed, quoted

Prediction = Literal["classes", "regression"]
Delimiter = Literal["comma", "semicolon", "tab", "bar", "blanks"]
Encoding = Literal[
    "utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
    "cp874", "cp932", "cp949", "cp950", "gb18030", "mac-roman",
]  # fmt: skip
Names = Annotated[str | None, Field(max_length=MAX_COLUMNS * (MAX_NAME_LENGTH + 3))]


class Choices(BaseModel):
    """How to read a table. An empty value counts as no choice."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    label: Names = Field(default=None, description="The column to predict. Several comma-separated ones are targets.")
    features: Names = Field(default=None, description="The input columns, such as `age,column 2`, separated by commas.")
    header: bool | None = Field(default=None, description="Whether the table's first row holds the column names.")
    task: Prediction | None = Field(default=None, description="Whether the label holds classes or a number to predict.")
    classes: Names = Field(default=None, description="Keep only the rows of these comma-separated classes.")
    positive: str | None = Field(default=None, description="Set this class, as the positive one, against the rest.")
    words: Literal["columns"] | None = Field(default=None, description="Turn columns of words into 0/1 features.")
    gaps: Literal["fill"] | None = Field(default=None, description="Fill a feature's gaps, and keep their rows.")
    na: Literal["gap", "word"] | None = Field(default=None, description="What NA, null or ? is among words.")
    case: Literal["merge", "keep"] | None = Field(default=None, description="For words that differ only in case.")
    split: Literal["file"] | None = Field(default=None, description="Hold out the rows that the file sets apart.")
    examples: Literal["rows", "columns"] | None = Field(default=None, description="How a saved array holds them.")
    sheet: str | None = Field(default=None, description="The name of the sheet to read.")
    skip: int | None = Field(default=None, ge=0, description="The number of lines above the table and its header.")
    separator: Delimiter | None = Field(default=None, description="What stands between the columns of a text file.")
    decimal: Decimal | None = Field(default=None, description="The decimal mark, which settles numbers such as 1,234.")
    encoding: Encoding | None = Field(default=None, description="The character encoding of a text file.")

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_unsaid(cls, value: object) -> object:
        # A form sends its untouched controls as empty text.
        return None if value == "" else value

    @field_validator("skip", mode="before")
    @classmethod
    def _in_any_digits(cls, value: object) -> object:
        return in_ascii(value) if isinstance(value, str) else value


def pick_one(wanted: str, known: Sequence[str], field: str, kind: str) -> int:
    """The position of a name among those known. The exact spelling wins; else case and padding do not matter."""
    if (position := _find(wanted, _positions(known))) is None:
        raise _unknown(wanted, known, field, kind)
    return position


def pick_many(wanted: str, known: Sequence[str], field: str, kind: str) -> list[int]:
    """The positions of comma-separated names. Names may hold commas, so the longest known name is taken first."""
    positions, pieces = _positions(known), wanted.split(",")
    most_pieces = 1 + max((name.count(",") for name in known), default=0)
    picked: list[int] = []
    start = 0
    while start < len(pieces):
        for end in range(min(start + most_pieces, len(pieces)), start, -1):
            if (position := _find(",".join(pieces[start:end]), positions)) is not None:
                picked.append(position)
                break
        else:
            if pieces[start].strip():
                raise _unknown(pieces[start], known, field, kind)
        start = end
    if not picked:
        raise Refusal(field, f"no {kind} is named; choose at least one")
    return list(dict.fromkeys(picked))


def _positions(known: Sequence[str]) -> dict[str, int]:
    return {fold(name): i for i, name in enumerate(known)} | {name: i for i, name in enumerate(known)}


def _find(name: str, positions: dict[str, int]) -> int | None:
    name = name.strip()
    spellings = (name, fold(name), fold(name.removeprefix('"').removesuffix('"')))
    return next((positions[spelling] for spelling in spellings if spelling in positions), None)


def _unknown(name: str, known: Sequence[str], field: str, kind: str) -> Refusal:
    return Refusal(field, f"there is no {kind} {quoted(name)}; the file has {listed(known, most=12)}")
