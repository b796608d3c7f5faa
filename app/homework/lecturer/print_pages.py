"""Sheets and worked keys, for printing."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from app.base import offload
from app.homework.class_list import MOST_STUDENTS
from app.homework.dependencies import HomeworkToMark, TheStore, private
from app.homework.records import Homework
from app.homework.showing.display import Shown
from app.http.rendering import fragment

# A part is what the server makes in a few seconds, and a browser's print preview copes with. It is counted in cells.
_CELLS_IN_A_PART = {"sheets": 50_000, "key": 20_000}
_CELLS_FOR_A_STATEMENT = 20
_PAPERS_IN_A_PART = (200, 100, 50, 25, 20, 10, 5)

router = APIRouter(prefix="/homework")
Number = Annotated[int, Query(ge=1, le=MOST_STUDENTS)]


def _papers_in_a_part(homework: Homework, what: str) -> int:
    most = _CELLS_IN_A_PART[what] / (homework.cell_count + _CELLS_FOR_A_STATEMENT * len(homework.outlines))
    return next((papers for papers in _PAPERS_IN_A_PART if papers <= most), 1)


@router.get("/{homework_id}/print/content")
def printed_papers(
    homework: HomeworkToMark,
    request: Request,
    store: TheStore,
    what: Literal["sheets", "key"] = "sheets",
    first: Number = 1,
) -> Response:
    at_a_time = _papers_in_a_part(homework, what)
    papers = store.papers(homework, first, at_a_time)
    # Showing a cell costs a hundred of a table's.
    offload.restart_if_large(cells=len(papers) * homework.cell_count * 100)
    sheets = [
        (
            paper.entry,
            [
                Shown(one, with_key=what == "key", worth=worth)
                for one, worth in zip(paper.problems, homework.worth, strict=True)
            ],
        )
        for paper in papers
    ]
    context = {"sheets": sheets, "what": what, "first": first, "count": store.count(homework)}
    return private(fragment(request, "homework/print.html", homework=homework, at_a_time=at_a_time, **context))
