"""What homework adds to the Share dialog of a run or of a lesson's step."""

from fastapi import APIRouter, Request, Response

from app.base.errors import Refusal
from app.homework.dependencies import private
from app.homework.forms.from_a_run import Offer, offer_of
from app.http.dependencies import TheRuns
from app.http.rendering import fragment
from app.lessons.api import TheLibrary
from app.storage.access import Runs

router = APIRouter(prefix="/homework")


def offer_or_cause(runs: Runs, run_id: str, is_forward: bool) -> tuple[Offer | None, str]:
    try:
        return runs.read(run_id, lambda run: offer_of(run, is_forward)), ""
    except Refusal as refusal:
        return None, refusal.cause


@router.get("/from-run/{run_id}")
def offers(run_id: str, request: Request, runs: TheRuns, library: TheLibrary) -> Response:
    if (step := runs.read(run_id, library.step_of)) and step.kind:
        return private(fragment(request, "homework/offer_of_a_step.html", step=step))
    (steps, cause), (forward, _) = (offer_or_cause(runs, run_id, is_forward) for is_forward in (False, True))
    return private(
        fragment(request, "homework/offer_of_a_run.html", run_id=run_id, steps=steps, cause=cause, forward=forward)
    )
