"""The experiments' routes. A page's address holds its run and its controls, and every slice is asked for with it."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from app.base import crowding
from app.base.errors import Refusal
from app.experiments import slices
from app.experiments.catalogue import EXPERIMENTS
from app.experiments.experiment import Experiment
from app.experiments.form import Form
from app.http.dependencies import OwnersKey, TheRuns
from app.http.rendering import page, render
from app.runs.entries import with_entries
from app.runs.setup import Strict, Whole
from app.storage.access import Runs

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
    return runs.read(query["run"], lambda run: use(kind(with_entries(run), Form(query))))


class SliceRequest(Strict):
    checkpoint: Annotated[str, Field(max_length=2 * slices.MOST_BYTES)] = ""
    until: Whole | None = None


class Frame(BaseModel):
    html: str
    checkpoint: str
    position: int
    last: int
    done: bool


class Opening(Strict):
    index: Whole


@router.get("")
def index(request: Request, run: str = "") -> HTMLResponse:
    return page(request, "experiments/index.html", kinds=EXPERIMENTS.values(), run_id=run)


@router.get("/{slug}")
def experiment_page(request: Request, runs: TheRuns, slug: str, run: str = "") -> HTMLResponse:
    context = {"kinds": EXPERIMENTS.values(), "run_id": run, "example": _example_in(request, slug)}
    return _with_experiment(
        request, runs, slug, lambda one: page(request, "experiments/page.html", experiment=one, **context)
    )


@router.post("/{slug}/slice")
def work_a_slice(request: Request, runs: TheRuns, slug: str, asked: SliceRequest) -> Frame:
    def work(experiment: Experiment) -> Frame:
        experiment.form.check()
        done = experiment.work(asked.checkpoint, asked.until, crowding.fair_share(experiment.slice_seconds))
        template = f"experiments/{slug.replace('-', '_')}/figure.html"
        html = "" if done.figure is None else render(template, figure=done.figure, done=done.is_done)
        return Frame(html=html, checkpoint=done.checkpoint, position=done.position, last=done.last, done=done.is_done)

    return _with_experiment(request, runs, slug, work)


@router.post("/{slug}/runs", status_code=201)
def open_a_run(request: Request, runs: TheRuns, key: OwnersKey, slug: str, opening: Opening) -> dict[str, str]:
    """The run is made at its start. The page then has it train to the epoch shown, as any run would."""
    return _with_experiment(request, runs, slug, lambda one: {"id": runs.create(one.opened(opening.index), key).id})
