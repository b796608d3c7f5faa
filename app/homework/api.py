"""Routes under /api/v1/homework."""

import hmac
import secrets
from time import monotonic
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from app.base.errors import within
from app.base.limits import MAX_WORK_SECONDS
from app.homework import report
from app.homework.class_list import MOST_STUDENTS, Line, Student, require_distinct_ids
from app.homework.feedback import Result, result_of
from app.homework.generation import Generator
from app.homework.kinds import Conventions, ProblemOptions
from app.homework.problem import Numbers, Outline
from app.homework.store import Feedback, Homework, HomeworkStore
from app.http.caching import NEVER_CACHED
from app.http.dependencies import Key, Root, owners_key
from app.runs.setup import Seed, Strict
from app.storage.access import new_key

MOST_PROBLEMS = 10
_CSV: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
}


def new_seed() -> int:
    return secrets.randbelow(10**9)


def _as_student(given: object) -> object:
    return {"name": given} if isinstance(given, str) else given


Named = Annotated[Student, BeforeValidator(_as_student, json_schema_input_type=str | Student)]


class Design(Strict):
    """Homework, without its students."""

    title: Line = "Homework"
    seed: Seed = Field(
        default_factory=new_seed, description="The same seed and key give the same papers. Random if left out."
    )
    feedback: Feedback = "at_once"
    problems: list[ProblemOptions] = Field(min_length=1, max_length=MOST_PROBLEMS)
    conventions: Conventions = Conventions()

    def generate(self, papers: int, key: str | None) -> tuple[list[Outline], list[list[Numbers]]]:
        """Each problem's outline, and each paper's numbers. The key keeps them from others who try the same seed."""
        seed = int.from_bytes(hmac.digest(key.encode(), str(self.seed).encode(), "sha256")) if key else self.seed
        outlines, numbers, deadline = [], [], monotonic() + MAX_WORK_SECONDS
        for index, options in enumerate(self.problems):
            with within(f"problems[{index}]"):
                generator = Generator(index + 1, options, self.conventions)
                outlines.append(generator.outline)
                numbers.append(generator.numbers(papers, seed, deadline))
        return outlines, [list(paper) for paper in zip(*numbers, strict=True)]


class NewHomework(Design):
    students: list[Named] = Field(min_length=1, max_length=MOST_STUDENTS, fail_fast=True)


class ListedStudent(BaseModel):
    name: str
    id: str | None
    email: str | None
    token: str
    url: str = Field(description="Their paper's page, as a path on this server.")
    started: bool
    score: int


class HomeworkState(BaseModel):
    id: str
    title: str
    seed: int
    feedback: Feedback
    closed: bool
    out_of: int
    url: str = Field(description="The lecturer's page, as a path on this server.")
    students: list[ListedStudent]


class SetHomework(HomeworkState):
    key: str


class PaperProblem(Outline, frozen=True):
    setup: dict[str, Any] = Field(description="A complete set-up: the points, the starting layers, every convention.")


class PaperState(BaseModel):
    title: str
    name: str
    closed: bool
    problems: list[PaperProblem]
    answers: dict[str, str] = Field(description="What the student has typed.")
    result: Result


async def _store(request: Request) -> HomeworkStore:
    return HomeworkStore(request.app.state.runs)


TheStore = Annotated[HomeworkStore, Depends(_store)]


def _own_homework(homework_id: str, store: TheStore, key: Key) -> Homework:
    return store.set_by(homework_id, key)


OwnHomework = Annotated[Homework, Depends(_own_homework)]
router = APIRouter(prefix="/homework", tags=["homework"])


def public_address(request: Request) -> str:
    """What the links that are sent to students begin with."""
    return request.app.state.settings.public_url or f"{request.url.scheme}://{request.url.netloc}"


def _download(text: str, name: str) -> Response:
    headers = NEVER_CACHED | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text, headers=headers, media_type="text/csv")


@router.post("", status_code=201)
def set_homework(new: NewHomework, store: TheStore, key: Key, root: Root) -> SetHomework:
    """Make a different paper for each student. The key that you send, or else a new one, is the lecturer's."""
    brought, key = key, owners_key(key) if key else new_key()
    require_distinct_ids(new.students)
    outlines, numbers = new.generate(len(new.students), brought)
    papers = list(zip(new.students, numbers, strict=True))
    homework = store.set_by(store.create(key, new.title, new.seed, new.feedback, outlines, papers), key)
    return SetHomework(**dict(describe_homework(homework, store, root)), key=key)


@router.get("/{homework_id}")
def describe_homework(homework: OwnHomework, store: TheStore, root: Root) -> HomeworkState:
    """For the lecturer. Every student's link, and how far they have got."""
    url = f"{root}/homework/{homework.id}"
    students = [
        ListedStudent(
            name=entry.name,
            id=entry.student_id,
            email=entry.email,
            token=entry.token,
            url=f"{url}/papers/{entry.token}",
            started=entry.has_started,
            score=entry.score,
        )
        for entry in store.entries(homework)
    ]
    about = {name: getattr(homework, name) for name in ("id", "title", "seed", "feedback", "out_of")}
    return HomeworkState(**about, closed=homework.is_closed, url=url, students=students)


@router.post("/{homework_id}/close", status_code=204)
def close_homework(homework: OwnHomework, store: TheStore) -> None:
    """For the lecturer. No answer can be changed from now on, and students see their marks and the working."""
    store.close(homework)


@router.delete("/{homework_id}", status_code=204)
def delete_homework(homework: OwnHomework, store: TheStore) -> None:
    """For the lecturer. Every name, paper and mark goes with it."""
    store.delete(homework)


@router.get("/{homework_id}/marks.csv", **_CSV)
def marks(homework: OwnHomework, store: TheStore) -> Response:
    """For the lecturer. A row for each student, for a gradebook."""
    return _download(report.marks_csv(homework, store.entries(homework)), "halfplane-marks.csv")


@router.get("/{homework_id}/links.csv", **_CSV)
def links(homework: OwnHomework, store: TheStore, request: Request) -> Response:
    """For the lecturer. Each student's private link, for a mail merge."""
    address = f"{public_address(request)}/homework/{homework.id}/papers/"
    return _download(report.links_csv(store.entries(homework), address), "halfplane-links.csv")


@router.get("/{homework_id}/papers/{token}", response_model_exclude_none=True)
def describe_paper(homework_id: str, token: str, store: TheStore) -> PaperState:
    """One student's problems, and what they have typed."""
    paper = store.paper(homework_id, token)
    fields = PaperProblem.model_fields.keys() - {"setup"}
    problems = [
        PaperProblem(**{name: getattr(problem.outline, name) for name in fields}, setup=problem.numbers.setup)
        for problem in paper.problems
    ]
    return PaperState(
        title=paper.homework.title,
        name=paper.entry.name,
        closed=paper.homework.is_closed,
        problems=problems,
        answers=paper.answers,
        result=result_of(paper.problems, paper.answers, paper.entry.marked, paper.homework.shows_marks),
    )
