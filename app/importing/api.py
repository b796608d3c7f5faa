"""The route that reads a user's table."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from app.data.dataset import Label
from app.data.scaling import suggests_scaling
from app.data.tables.choices import Choices
from app.data.tables.classes import WrongClassCount
from app.data.tables.reading import Reading
from app.data.tables.source import Dropped
from app.data.tables.stages import read_table
from app.data.words import WordColumn
from app.http.dependencies import Content
from app.http.refusals import Refused
from app.runs.setup import NumberFormat

router = APIRouter(tags=["files"])


_EXAMPLE = "length,width,kind\n1.5,0.2,ash\n4.5,1.5,birch\n1.3,0.3,ash\n"
_FILE = {"schema": {"type": "string", "format": "binary"}, "example": _EXAMPLE}


class Points(BaseModel):
    """Unscaled, and ready to be a set-up's `data`."""

    x: list[list[float]]
    y: list[Label] | None = None
    targets: list[list[float]] | None = None
    words: list[WordColumn] | None = Field(None, description="If any were turned into columns.")
    fill: list[float | None] | None = Field(None, description="For each column, what its gaps were filled with.")
    notation: list[NumberFormat | None] | None = Field(None, description="If any numbers were not written plainly.")
    validation: list[int] | float | None = Field(None, description="With `split=file`, what the file holds out.")


class ClassCount(BaseModel):
    label: Label
    rows: int


class Table(BaseModel):
    data: Points
    columns: list[str] = Field(description="Every column of the file.")
    label: str
    features: list[str] = Field(description="The columns of `data.x`.")
    notes: list[str] = Field(description="Each doubt, and all that was left out.")
    header: bool
    task: Literal["classes", "regression"]
    classes: list[ClassCount] = Field(description="The 100 commonest, chosen or not, with their usable rows.")
    ignored: dict[str, str] = Field(description="Why each other column is not used.")
    dropped: list[Dropped] = Field(description="Rows left out, by reason, with the first few line numbers.")
    suggest_scaling: bool
    suggest_target_scaling: bool


class RefusedClasses(Refused):
    classes: list[ClassCount] = Field([], description="With too many or too few, the 100 commonest to choose from.")


def _counts(classes: dict[Label, int]) -> list[dict[str, Any]]:
    return [{"label": label, "rows": rows} for label, rows in classes.items()]


def _table(reading: Reading) -> Table:
    roles = reading.roles
    answers = {"y": reading.y} if reading.targets is None else {"targets": reading.targets.tolist()}
    notation = [one and NumberFormat(**asdict(one)) for one in reading.notation or ()]
    record = {"words": reading.words, "fill": reading.fill, "notation": notation, "validation": reading.validation}
    points: dict[str, Any] = {"x": reading.x.tolist(), **answers, **{name: v for name, v in record.items() if v}}
    return Table(
        data=Points.model_construct(None, **points),
        columns=roles.grid.columns,
        label=",".join(column.name for column in roles.outputs),
        features=reading.features,
        notes=list(map(str, reading.notes)),
        header=roles.grid.header,
        task=roles.task,
        classes=[ClassCount(**count) for count in _counts(reading.classes)],
        ignored=reading.ignored,
        dropped=reading.dropped,
        suggest_scaling=suggests_scaling(reading.x),
        suggest_target_scaling=reading.targets is not None and suggests_scaling(reading.targets),
    )


@router.post(
    "/tables",
    response_model=Table,
    responses={422: {"model": RefusedClasses, "description": "The file cannot be read with these choices."}},
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _FILE}}},
)
def tables(content: Content, choices: Annotated[Choices, Query()]) -> Response:
    """Read a file's raw bytes: delimited text, xlsx, ARFF, LIBSVM, .mat, .npz or JSON. Nothing is stored."""
    try:
        table = _table(read_table(content, choices))
    except WrongClassCount as refusal:
        return JSONResponse(refusal.reply | {"classes": _counts(refusal.counts)}, refusal.status)
    return Response(table.model_dump_json(exclude_unset=True), media_type="application/json")
