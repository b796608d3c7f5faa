"""A paper's live figure: its page, which the paper frames, and the playground's routes over its own storage."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from pydantic import Field

from app.base.errors import Refusal
from app.homework.dependencies import TheStore, private
from app.homework.live_figures.figure_rules import Invigilator, covered, offered_panels, require_offered, scene_of
from app.homework.live_figures.figure_store import FigureRuns
from app.homework.papers.answers import Answered
from app.homework.papers.results import PaperResult, students_result
from app.homework.problems.set_steps import blind_stage_of
from app.http.dependencies import Root, TheRuns
from app.http.rendering import page
from app.playground import pages as playground
from app.playground import previews
from app.runs.setup import Name, Number, Positive, Strict, Whole

# The page's scripts put a run's id after /runs/, so a figure's id is the rest of this path.
pages = APIRouter(prefix="/runs/paper/{homework_id}/{token}/{number}")
api = APIRouter(prefix="/homework/{homework_id}/papers/{token}/figures/{number}", tags=["homework"])


def _figure(homework_id: str, token: str, number: int, runs: TheRuns) -> FigureRuns:
    return FigureRuns(runs, homework_id, token, number)


TheFigure = Annotated[FigureRuns, Depends(_figure)]


def _without_the_answer(figure: FigureRuns, reply: Response) -> Response:
    # With X-Worked, the browser would remember the run, and so the paper's link, for whoever uses it next.
    headers = {name: text for name, text in reply.headers.items() if name not in ("content-length", "x-worked")}
    return Response(covered(figure.step, bytes(reply.body).decode()), reply.status_code, headers)


@pages.get("")
def show(figure: TheFigure, request: Request) -> Response:
    stage = blind_stage_of(figure.step)
    drawn = figure.read(
        figure.run_id, lambda run: page(request, "homework/figure/page.html", scene=scene_of(stage, run)), figure.key
    )
    return private(_without_the_answer(figure, drawn))


@pages.post("/commands", dependencies=[Depends(playground.play_gives_way, scope="function")])
def command(sent: playground.Sent, figure: TheFigure, root: Root) -> Response:
    stage, offered = blind_stage_of(figure.step), offered_panels(figure.step)
    for asked in (sent.command, *([{"do": "step"}] if sent.then else [])):
        require_offered(stage.step.script, asked)
    panels = {name: key for name, key in sent.panels.items() if name in offered}
    sent = sent.model_copy(update={"page": "lesson", "panels": panels})
    reply = playground.command(figure.run_id, sent, figure, Invigilator(stage), figure.key, root)
    return _without_the_answer(figure, reply)


@pages.get("/frame")
def present_frame(
    figure: TheFigure,
    root: Root,
    panels: Annotated[str, Query(max_length=4000)] = "",
    if_none_match: Annotated[str, Header()] = "",
) -> Response:
    held = ",".join(pair for pair in panels.split(",") if pair.partition(":")[0] in offered_panels(figure.step))
    tutor = Invigilator(blind_stage_of(figure.step))
    reply = playground.present_frame(figure.run_id, figure, tutor, figure.key, root, held, if_none_match)
    return _without_the_answer(figure, reply)


@pages.get("/preview")
def preview(figure: TheFigure, layer: previews.Index = 0, unit: previews.Index = 0, feature: str = "") -> Response:
    return previews.preview(figure.run_id, figure, layer, unit, feature)


@pages.get("/cursor")
def cursor(figure: TheFigure, x: previews.Coordinate, y: previews.Coordinate) -> Response:
    return previews.cursor(figure.run_id, figure, x, y)


class FigureMove(Strict):
    """Give one field, and with `slider` or `setting` also its `value`."""

    slider: Name | None = None
    setting: Name | None = Field(None, examples=["training.l2"])
    value: Any = None
    dial: Number | None = None
    button: Name | None = None
    flip: Whole | None = Field(None, description="A row to give the other class.")
    epochs: Positive | None = Field(None, description="Train for this many more.")
    seek: Whole | None = Field(None, description="Go to this epoch.")
    restart: bool | None = None

    def command(self) -> dict[str, Any]:
        given = {name: value for name, value in self if value is not None and name != "value"}
        if len(given) != 1:
            raise Refusal("body", "Give one of slider, setting, dial, button, flip, epochs, seek and restart.")
        commands: dict[str, dict[str, Any]] = {
            "slider": {"do": "lesson", "slider": self.slider, "value": self.value},
            "setting": {"do": "set", "field": self.setting, "value": self.value},
            "dial": {"do": "lesson", "answer": str(self.dial)},
            "epochs": {"do": "step", "unit": "epoch", "count": self.epochs},
            "seek": {"do": "seek", "epoch": self.seek},
        }
        return commands.get(next(iter(given)), {"do": "lesson", **given})


@api.post("", response_model_exclude_none=True)
def move_a_figure(move: FigureMove, figure: TheFigure, store: TheStore, root: Root) -> PaperResult:
    """Use one of the controls of a problem's figure. The reply is that of saving an answer."""
    command(playground.Sent(command=move.command(), visit="api"), figure, root)
    return students_result(Answered.of(store.paper(figure.paper.homework.id, figure.key)))
