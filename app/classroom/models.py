"""What the routes for classes take and give."""

from typing import Annotated

from pydantic import BaseModel, Field

from app.classroom.classes import Phase, Status
from app.classroom.codes import spelled
from app.classroom.nicknames import LONGEST
from app.exports.links import LONGEST_ID
from app.runs.setup import Name, Strict
from app.runs.view import Page

RunId = Annotated[str, Field(max_length=LONGEST_ID, pattern=r"^[\w.-]+$")]
Code = Annotated[str, Field(examples=["K7M2X-94DPA"])]
StudentId = Annotated[int, Field(ge=0, le=2**53)]
MadeKey = Annotated[
    str | None, Field(description="Made for a caller who sent no key. It is given once, and only its hash is stored.")
]


class Destination(Strict):
    run: RunId = Field(description="Any run: stored, a preset or a lesson step.", examples=["preset.xor"])
    page: Page | None = Field(None, description="By default `lesson` if the run belongs to a lesson step.")


class Joining(Strict):
    nickname: Name = Field(description=f"Up to {LONGEST} characters.", examples=["Ada"])


class Work(Strict):
    run: RunId = Field(description="A stored run of your own.")
    key: Name | None = Field(None, description="That run's key, if it is not the one that you joined with.")


class Guest(Strict):
    student: StudentId = Field(description="An `id` from the wall.", examples=[2])


class OnProjector(BaseModel):
    student: int
    nickname: str | None = Field(description="Null once they have left the class.")


class ClassPoll(BaseModel):
    id: int = Field(description="Its latest round's.")
    lesson: str = Field(examples=["xor/2"])
    phase: Phase


class ClassState(BaseModel):
    code: Code
    revision: int = Field(description="Grows with every change to the class, though not with changes to its run.")
    students: int = Field(description="How many have joined.")
    run: str = Field(description="The run that the class is following.")
    page: Page
    url: str = Field(description="The page that shows it, as a path on this server.")
    title: str | None = Field(description="The lesson step's, on a lesson's page.")
    projector: OnProjector | None = Field(description="Whose work is being shown in place of the lecturer's.")
    adapted: bool = Field(description="Whether the lecturer has since carried on from that work, in a copy.")
    poll: ClassPoll | None = Field(description="The poll on the step that the class is at.")

    @classmethod
    def of(cls, status: Status, root: str) -> "ClassState":
        place, poll = status.place, status.poll_at((status.back or status.place).lesson)
        return ClassState(
            code=spelled(status.code),
            revision=status.revision,
            students=len(status.members),
            run=place.run,
            page="lesson" if place.step else "playground",
            url=root + place.path,
            title=place.step.title if place.step else None,
            projector=OnProjector(student=status.guest, nickname=status.guest_name) if status.guest else None,
            adapted=bool(status.guest) and not status.is_guests_run,
            poll=ClassPoll(**poll._asdict()) if poll else None,
        )


class StartedClass(ClassState):
    key: MadeKey


class ClassInvitation(BaseModel):
    code: Code
    url: str = Field(description="The joining page, as a whole address.")
    qr_code: str = Field(description="That address as an SVG picture; a path on this server.")
    warning: str | None = Field(description="Why other machines may be unable to open it.")


class ClassStudent(BaseModel):
    id: int
    nickname: str
    run: str | None = Field(description="Their latest copy.")


class JoinedStudent(ClassStudent):
    key: MadeKey


class WallStudent(BaseModel):
    id: int
    nickname: str
    run: str | None = Field(description="Their copy of the present lesson step, or else their latest copy.")
    solved: bool | None = Field(
        description="Whether they have solved the present task; null if there is none, or if a poll keeps it back."
    )


class ClassWall(BaseModel):
    lesson: str | None = Field(description="The lesson step that the lecturer is at.", examples=["gates/1"])
    students: list[WallStudent] = Field(description="In the order of joining.")
