"""The spreadsheets under /api/v1/homework."""

from typing import Any

from fastapi import APIRouter, Request, Response

from app.homework.dependencies import HomeworkToMark, OwnHomework, TheStore, public_address
from app.homework.lecturer import report
from app.homework.roster.keeping import kept_roster
from app.homework.roster.returning import gradebook_csv
from app.http.caching import NEVER_CACHED

_CSV: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
}
router = APIRouter(prefix="/homework", tags=["homework"])


def _download(text: str, name: str) -> Response:
    headers = NEVER_CACHED | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text, headers=headers, media_type="text/csv")


@router.get("/{homework_id}/marks.csv", **_CSV)
def marks(homework: HomeworkToMark, store: TheStore) -> Response:
    """For the lecturer. A row for each student, with the marks for each problem."""
    return _download(report.marks_csv(homework, store.entries(homework)), "halfplane-marks.csv")


@router.get("/{homework_id}/gradebook.csv", **_CSV)
def gradebook(homework: OwnHomework, store: TheStore) -> Response:
    """For the lecturer. The roster as it came, with the marks in the form that its gradebook imports."""
    text = gradebook_csv(homework, store.entries(homework), kept_roster(store, homework))
    return _download(text, "halfplane-gradebook.csv")


@router.get("/{homework_id}/links.csv", **_CSV)
def links(homework: OwnHomework, store: TheStore, request: Request) -> Response:
    """For the lecturer. Each student's private link, for a mail merge."""
    address = f"{public_address(request)}/homework/{homework.id}/papers/"
    return _download(report.links_csv(store.entries(homework), address), "halfplane-links.csv")
