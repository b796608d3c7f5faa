"""Sheets and worked keys, for printing."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from app.base import offload
from app.homework.class_list import MOST_STUDENTS
from app.homework.dependencies import HomeworkToMark, TheStore, private
from app.homework.display import Shown
from app.http.rendering import fragment

# A browser's print preview copes with this many, and the server makes their keys in a few seconds.
PRINTED_AT_A_TIME = 200

router = APIRouter(prefix="/homework")
Number = Annotated[int, Query(ge=1, le=MOST_STUDENTS)]


@router.get("/{homework_id}/print/content")
def printed_papers(
    homework: HomeworkToMark,
    request: Request,
    store: TheStore,
    what: Literal["sheets", "key"] = "sheets",
    first: Number = 1,
) -> Response:
    papers = store.papers(homework, first, PRINTED_AT_A_TIME)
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
    return private(fragment(request, "homework/print.html", homework=homework, at_a_time=PRINTED_AT_A_TIME, **context))
