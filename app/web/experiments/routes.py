"""The experiments' routes. A page's address holds its run and its controls, and every slice is asked for with it."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeVar

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from app.access import Runs
from app.api.dependencies import OwnersKey, Root, TheRuns
from app.errors import Refusal
from app.experiments import slices
from app.experiments.examples import EXAMPLES, example_run
from app.runs.run import Run
from app.runs.setup import Strict, Whole
from app.web.experiments.experiment import Experiment
from app.web.experiments.form import Form
from app.web.experiments.studies import CrossValidating, Optimisers, Overfitting, SideBySide, Starts
from app.web.experiments.surface import ErrorSurface
from app.web.rendering import page, render

router = APIRouter(prefix="/experiments")

T = TypeVar("T")
KINDS: dict[str, type[Experiment]] = {
    kind.slug: kind for kind in (Overfitting, CrossValidating, Starts, SideBySide, ErrorSurface, Optimisers)
}


class Asked(NamedTuple):
    experiment: Experiment
    form: Form
    example: str | None  # None for the run on the plane.


def _with_experiment(request: Request, runs: Runs, slug: str, use: Callable[[Asked], T]) -> T:
    if slug not in KINDS:
        raise Refusal("path", "There is no such experiment.", 404)
    query, examples = request.query_params, EXAMPLES[slug]
    example = query.get("example") or (None if query.get("run") else next(iter(examples)))
    if example and example not in examples:
        raise Refusal("example", "This experiment has no such example.", 404)

    def on(run: Run) -> T:
        form = Form((examples[example].options if example else {}) | dict(query))
        return use(Asked(KINDS[slug](run, form), form, example))

    return on(example_run(slug, example)) if example else runs.read(query["run"], on)


class Carried(Strict):
    parcel: Annotated[str, Field(max_length=2 * slices.MOST_BYTES)] = ""
    until: Whole | None = None


class Frame(BaseModel):
    html: str
    parcel: str
    position: int
    last: int
    done: bool


class Opening(Strict):
    index: Whole


@router.get("")
def index(request: Request, run: str = "") -> HTMLResponse:
    return page(request, "experiments/index.html", kinds=KINDS.values(), run_id=run, examples=EXAMPLES)


@router.get("/{slug}")
def experiment_page(request: Request, runs: TheRuns, slug: str, run: str = "") -> HTMLResponse:
    def draw(asked: Asked) -> HTMLResponse:
        context = {"kinds": KINDS.values(), "all_examples": EXAMPLES, "run_id": run}
        return page(
            request,
            "experiments/page.html",
            experiment=asked.experiment,
            form=asked.form,
            example=asked.example,
            **context,
        )

    return _with_experiment(request, runs, slug, draw)


@router.post("/{slug}/slice")
def work_a_slice(request: Request, runs: TheRuns, root: Root, slug: str, carried: Carried) -> Frame:
    def work(asked: Asked) -> Frame:
        done = asked.experiment.work(carried.parcel, carried.until)
        html = render(f"experiments/{slug}.html", root=root, figure=done.figure, done=done.is_done)
        return Frame(html=html, parcel=done.parcel, position=done.position, last=done.last, done=done.is_done)

    return _with_experiment(request, runs, slug, work)


@router.post("/{slug}/runs", status_code=201)
def open_a_run(request: Request, runs: TheRuns, key: OwnersKey, slug: str, opening: Opening) -> dict[str, str]:
    """The run is made at its start. The page then has it train to the epoch shown, as any run would."""
    return _with_experiment(
        request, runs, slug, lambda asked: {"id": runs.create(asked.experiment.opened(opening.index), key).id}
    )
