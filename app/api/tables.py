"""The route that reads a user's table."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from app.api.refusals import Refused
from app.data.dataset import Label
from app.data.tables import Choices, Dropped, Reading, TooManyClasses, read_table

router = APIRouter(tags=["files"])


async def _content(request: Request) -> bytes:
    return await request.body()


# The body as it came, so that parsing happens in the route, off the event loop.
Content = Annotated[bytes, Depends(_content)]

_EXAMPLE = "length,width,kind\n1.5,0.2,ash\n4.5,1.5,birch\n1.3,0.3,ash\n"
_FILE = {"schema": {"type": "string", "format": "binary"}, "example": _EXAMPLE}


class Points(BaseModel):
    """Unscaled, and ready to be a set-up's `data`."""

    x: list[list[float]]
    y: list[Label] | None = None
    targets: list[list[float]] | None = None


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
    classes: list[ClassCount] = Field(description="In the file, before any row is left out; the 100 commonest.")
    ignored: dict[str, str] = Field(description="Why each other column is not used.")
    dropped: list[Dropped] = Field(description="Rows left out, by reason, with the first few line numbers.")
    suggest_scaling: bool


class RefusedClasses(Refused):
    classes: list[ClassCount] = Field([], description="When there are too many, the 100 commonest to choose from.")


def _counts(classes: dict[Label, int]) -> list[dict[str, Any]]:
    return [{"label": label, "rows": rows} for label, rows in classes.items()]


def _table(reading: Reading) -> Table:
    fields = {name: getattr(reading, name) for name in Table.model_fields if name != "data"}
    data = Points.model_construct(None, **reading.points)
    return Table(**fields | {"data": data, "classes": _counts(reading.classes)})


@router.post(
    "/tables",
    response_model=Table,
    responses={422: {"model": RefusedClasses, "description": "The file cannot be read with these choices."}},
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": _FILE}}},
)
def tables(content: Content, choices: Annotated[Choices, Query()]) -> Response:
    """Read a file's raw bytes: CSV, TSV, columns split by blanks, xlsx, ARFF or JSON. Nothing is stored."""
    try:
        table = _table(read_table(content, choices))
    except TooManyClasses as refusal:
        return JSONResponse(refusal.reply | {"classes": _counts(refusal.counts)}, refusal.status)
    return Response(table.model_dump_json(exclude_unset=True), media_type="application/json")
