"""The experiments' routes. A page's address holds its run and its controls, and every slice is asked for with it."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Request
from fastapi import Form as Posted
from fastapi.responses import HTMLResponse
from pydantic import Field

from app.base import crowding, offload
from app.base.errors import Refusal
from app.experiments import slices
from app.experiments.catalogue import EXPERIMENTS
from app.experiments.experiment import Experiment
from app.experiments.form import Form
from app.http.dependencies import OwnersKey, Root, TheRuns
from app.http.lanes import streaming_lane
from app.http.rendering import fragment, page
from app.runs.anonymous import anonymous
from app.runs.commands import Seek
from app.runs.entries import with_entries
from app.runs.run import Run
from app.runs.setup import MAX_COUNT, Strict
from app.storage.access import Runs, Submission

router = APIRouter(prefix="/experiments")

T = TypeVar("T")


def _example_in(request: Request, slug: str) -> str | None:
    """None stands for the visitor's own run."""
    if slug not in EXPERIMENTS:
        raise Refusal("path", "There is no such experiment.", 404)
    query, examples = request.query_params, EXPERIMENTS[slug].examples
    example = query.get("example") or (None if query.get("run") else next(iter(examples)))
    if example and example not in examples:
        raise Refusal("example", "This experiment has no such example.", 404)
    return example


def _with_experiment(request: Request, runs: Runs, slug: str, use: Callable[[Experiment], T]) -> T:
    name, kind, query = _example_in(request, slug), EXPERIMENTS[slug], dict(request.query_params)
    if name:
        return use(kind(kind.examples[name].run.fork(), Form(kind.examples[name].options | query)))
    return runs.read(query["run"], lambda run: use(kind(anonymous(with_entries(run)), Form(query))))


class SliceRequest(Strict):
    checkpoint: str = ""
    until: Annotated[int, Field(ge=0, le=MAX_COUNT)] | None = None


async def _slice_request(request: Request) -> SliceRequest:
    """A checkpoint may be larger than a form's field is usually let be."""
    return SliceRequest.read(dict(await request.form(max_part_size=2 * slices.MOST_BYTES)))


# Where an opened run is to go, in turn.
Epochs = Annotated[str, Posted(pattern=r"^[0-9]{1,9}( [0-9]{1,9})?$")]
_SECONDS_A_REQUEST = 1


@router.get("")
def index(request: Request, run: str = "") -> HTMLResponse:
    return page(request, "experiments/index.html", kinds=EXPERIMENTS.values(), run_id=run)


@router.get("/{slug}")
def experiment_page(request: Request, runs: TheRuns, slug: str, run: str = "") -> HTMLResponse:
    context = {"kinds": EXPERIMENTS.values(), "run_id": run, "example": _example_in(request, slug)}
    return _with_experiment(
        request, runs, slug, lambda one: page(request, "experiments/page.html", experiment=one, **context)
    )


async def _slices_give_way() -> AsyncIterator[None]:
    async with streaming_lane():
        yield


@router.post("/{slug}/slice", dependencies=[Depends(_slices_give_way, scope="function")])
def work_a_slice(
    request: Request, runs: TheRuns, root: Root, slug: str, asked: Annotated[SliceRequest, Depends(_slice_request)]
) -> HTMLResponse:
    def work(experiment: Experiment) -> HTMLResponse:
        experiment.form.check()
        # A room that shares one slice holds one checkpoint, and so shares the next. The page adds its own run.
        query = request.url.remove_query_params("run").query
        example, entries = _example_in(request, slug), experiment.run.timeline.now.entries
        offload.restart_to_share("experiment", slug, example, query, entries, experiment.view, asked)
        done = experiment.work(asked.checkpoint, asked.until, crowding.fair_share(experiment.slice_seconds))
        opening = f"{root}/experiments/{slug}/runs?{query}"
        return fragment(
            request, "experiments/slice.html", slice=done, slug=slug, clock=experiment.clock, opening=opening
        )

    return _with_experiment(request, runs, slug, work)


@router.post("/{slug}/runs")
def open_a_run(
    request: Request,
    runs: TheRuns,
    key: OwnersKey,
    slug: str,
    index: Annotated[int, Posted(ge=0)],
    epochs: Epochs = "0",
) -> HTMLResponse:
    """The run is made at its start. The reply then has it train to the epoch shown, as any run would."""
    run = _with_experiment(request, runs, slug, lambda one: runs.create(one.opened(index), key))
    return fragment(request, "experiments/opening.html", run=run, epochs=epochs)


@router.post("/opened/{run_id}/seek")
def replay(request: Request, runs: TheRuns, key: OwnersKey, run_id: str, epochs: Epochs) -> HTMLResponse:
    epoch, _, later = epochs.partition(" ")
    seek = Seek.read({"epoch": int(epoch), "seconds": _SECONDS_A_REQUEST})

    def notice(run: Run) -> HTMLResponse:
        return fragment(request, "experiments/opening.html", run=run, epochs=later if run.arrived else epochs)

    return runs.change(run_id, key, Submission(seek), notice)
