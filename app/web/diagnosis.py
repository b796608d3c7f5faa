"""The diagnosis in the playground's status line. The page asks for it by itself, apart from its frames."""

from time import monotonic

from fastapi import APIRouter, Request, Response

from app.api.dependencies import TheRuns
from app.diagnosis.causes.suspect import Cause
from app.diagnosis.stored import diagnosis_of
from app.runs.run import Run
from app.runs.verdict import verdict
from app.web.caching import NEVER_CACHED
from app.web.rendering import fragment

router = APIRouter()

# The status line proves some causes itself, in these words. Then only the cure is added to it.
_PROVED_BY: dict[Cause, str] = {
    "not_separable": "convex hulls",
    "bias_frozen": "none with the bias frozen",
    "rate_too_high": "overshoot",
    "penalty_too_strong": "L2 penalty alone",
    "symmetric_start": "started equal",
    "linear_network": "Identity layers",
    "least_squares": "least squares",
}
_SEEN_IN_THE_LAYERS: set[Cause] = {"dead_units", "saturated_units", "vanishing_gradient", "small_start", "large_start"}


@router.get("/runs/{run_id}/diagnosis")
def in_the_status(run_id: str, request: Request, runs: TheRuns) -> Response:
    start = monotonic()

    def present(run: Run) -> Response:
        if not (findings := diagnosis_of(run, start)):
            return Response(status_code=204)
        finding = findings[0]
        return fragment(
            request,
            "playground/diagnosis.html",
            run=run,
            finding=finding,
            is_said=finding.cause in _PROVED_BY and _PROVED_BY[finding.cause] in verdict(run.moment),
            shows_in_layers=finding.cause in _SEEN_IN_THE_LAYERS,
        )

    response = runs.read(run_id, present)
    response.headers.update(NEVER_CACHED)
    return response
