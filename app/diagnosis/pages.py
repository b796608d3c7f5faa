"""The diagnosis in the playground's status line. The page asks for it by itself, apart from its frames."""

from time import monotonic

from fastapi import APIRouter, Request, Response

from app.base import crowding
from app.diagnosis.causes.suspect import Cause
from app.diagnosis.stored import diagnosis_of
from app.http.caching import NEVER_CACHED
from app.http.dependencies import TheRuns
from app.http.rendering import fragment
from app.runs.assessment import findings as found
from app.runs.assessment.standing import standing
from app.runs.entries import with_entries
from app.runs.run import Run

router = APIRouter()

# The status line proves some causes itself. Then only the cure is added to it.
_PROVED_BY: dict[Cause, type[found.Finding]] = {
    "not_separable": found.NotSeparable,
    "bias_frozen": found.FrozenOut,
    "symmetric_start": found.EqualUnits,
    "linear_network": found.LinearNetwork,
    "least_squares": found.LeastSquaresErrs,
}
_SEEN_IN_THE_LAYERS: set[Cause] = {"dead_units", "saturated_units", "vanishing_gradient", "small_start", "large_start"}


def _proves(finding: found.Finding, cause: Cause) -> bool:
    if isinstance(finding, found.Overshoot):
        return cause == "rate_too_high" or (cause == "penalty_too_strong" and finding.rate_times_l2 is not None)
    return type(finding) is _PROVED_BY.get(cause)


@router.get("/runs/{run_id}/diagnosis")
def in_the_status(run_id: str, request: Request, runs: TheRuns, paused: bool = False) -> Response:
    start = monotonic()

    def present(now: Run) -> Response:
        run, findings = diagnosis_of(now, start, "page", may_go_back=not paused and crowding.is_crowded())
        if not findings:
            return Response(status_code=204)
        finding = findings[0]
        return fragment(
            request,
            "playground/diagnosis.html",
            run=run,
            finding=finding,
            is_said=any(_proves(said, finding.cause) for said in standing(run.moment)),
            shows_in_layers=finding.cause in _SEEN_IN_THE_LAYERS,
        )

    response = runs.read(run_id, lambda run: present(with_entries(run)))
    response.headers.update(NEVER_CACHED)
    return response
