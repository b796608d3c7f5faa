"""The routes under /api/v1/homework for a lecturer and their assistant."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from app.homework import setting
from app.homework.dependencies import HomeworkToMark, OwnHomework, TheStore
from app.homework.lecturer import changes, latecomers
from app.homework.lecturer.changes import HomeworkChange, PaperChange
from app.homework.lecturer.latecomers import Latecomers
from app.homework.lecturer.stored_design import design_of
from app.homework.papers import claims
from app.homework.records import ClassListEntry, Feedback, Marks
from app.homework.setting import NewHomework
from app.homework.terms import as_moment
from app.http.dependencies import Key, Root, owners_key
from app.lessons.api import TheLibrary
from app.storage.access import new_key

router = APIRouter(prefix="/homework", tags=["homework"])


class MarkedStudent(BaseModel):
    paper: int = Field(description="Their place in the list, from 1.")
    name: str
    id: str | None
    email: str | None
    started: bool
    score: Marks = Field(description="With the adjustment, and without late answers.")
    adjustment: Marks
    note: str | None
    due: datetime | None = Field(description="Their own due time, or else the class's.")
    closed: bool
    late: dict[str, str] = Field(description="Answers that arrived after the paper closed, by a cell's `id`.")
    key_seen: datetime | None = Field(
        description="When a browser other than the lecturer's first showed the solutions."
    )

    @classmethod
    def of(cls, entry: ClassListEntry) -> "MarkedStudent":
        return cls(
            paper=entry.number,
            name=entry.name,
            id=entry.student_id,
            email=entry.email,
            started=entry.has_started,
            score=entry.score,
            adjustment=entry.adjustment,
            note=entry.note,
            due=as_moment(entry.due_at),
            closed=entry.is_closed,
            late={cell: one.text for cell, one in entry.late.items()},
            key_seen=as_moment(entry.key_seen_at),
        )


class ListedStudent(MarkedStudent):
    token: str
    url: str = Field(description="Their paper's page, as a path on this server.")
    claimed: bool = Field(description="Whether the class's link would refuse this paper to a new browser.")


class HomeworkState(BaseModel):
    id: str
    title: str
    seed: int
    feedback: Feedback
    tries: int | None
    due: datetime | None
    closed: bool = Field(description="For all who have no due time of their own.")
    worth: list[Marks] = Field(description="Each problem's marks.")
    out_of: Marks
    url: str = Field(description="The lecturer's page, as a path on this server.")
    class_url: str | None = Field(description="The link for the whole class, if it has one.")
    assistant_url: str | None
    students: list[ListedStudent]


class SetHomework(HomeworkState):
    key: str


class Assistant(BaseModel):
    key: str
    url: str = Field(description="As a path on this server.")

    @classmethod
    def of(cls, homework_id: str, key: str, root: str) -> "Assistant":
        """A browser sends no server what follows the #, so the key stays out of every log."""
        return cls(key=key, url=f"{root}/homework/{homework_id}#assistant={key}")


def _listed(entry: ClassListEntry, taken: set[int], root: str) -> ListedStudent:
    url = f"{root}/homework/{entry.homework.id}/papers/{entry.token}"
    return ListedStudent(**dict(MarkedStudent.of(entry)), token=entry.token, url=url, claimed=entry.number in taken)


@router.post("", status_code=201)
def set_homework(new: NewHomework, store: TheStore, key: Key, root: Root, library: TheLibrary) -> SetHomework:
    """Make a different paper for each student. The key that you send, or else a new one, is the lecturer's."""
    brought, key = key, owners_key(key) if key else new_key()
    homework = store.set_by(setting.create(store, new, key, brought, library), key)
    return SetHomework(**dict(describe_homework(homework, store, root)), key=key)


@router.get("/{homework_id}")
def describe_homework(homework: OwnHomework, store: TheStore, root: Root) -> HomeworkState:
    """For the lecturer. Every student's link, and how far they have got."""
    url = f"{root}/homework/{homework.id}"
    taken, assistant_key = claims.taken(store, homework), store.assistant_key(homework)
    return HomeworkState(
        **{name: getattr(homework, name) for name in ("id", "title", "seed", "feedback", "tries", "worth", "out_of")},
        due=as_moment(homework.due_at),
        closed=homework.is_closed,
        url=url,
        class_url=f"{url}/claim" if homework.has_class_link else None,
        assistant_url=Assistant.of(homework.id, assistant_key, root).url if assistant_key else None,
        students=[_listed(entry, taken, root) for entry in store.entries(homework)],
    )


@router.patch("/{homework_id}")
def change_homework(homework: OwnHomework, change: HomeworkChange, store: TheStore, root: Root) -> HomeworkState:
    """For the lecturer. Rename it, move its due time, close it or open it again."""
    return describe_homework(changes.change_homework(store, homework, change), store, root)


@router.post("/{homework_id}/close", status_code=204)
def close_homework(homework: OwnHomework, store: TheStore) -> None:
    """For the lecturer. Students see their marks and the working. Only one with an extension can still answer."""
    changes.change_homework(store, homework, HomeworkChange(closed=True))


@router.post("/{homework_id}/students", status_code=201)
def add_students(homework: OwnHomework, new: Latecomers, store: TheStore, key: Key, root: Root) -> HomeworkState:
    """For the lecturer. They come last in the list, and the others' papers stay as they are."""
    latecomers.add(store, homework, new, key)
    return describe_homework(homework, store, root)


@router.patch("/{homework_id}/papers/{token}")
def change_paper(
    homework: HomeworkToMark,
    token: Annotated[str, Path(description="Or the paper's number.")],
    change: PaperChange,
    store: TheStore,
    root: Root,
) -> ListedStudent | MarkedStudent:
    """For the lecturer. An assistant may send `adjustment`, `note` and `late`, and is given no token."""
    entry = changes.change_paper(store, homework, token, change).entry
    if homework.is_read_by_assistant:
        return MarkedStudent.of(entry)
    return _listed(entry, claims.taken(store, homework), root)


@router.get("/{homework_id}/design")
def describe_design(homework: OwnHomework, store: TheStore) -> dict[str, Any]:
    """For the lecturer. Add `students`, and it is a request that sets this homework again with other numbers."""
    terms = {name: getattr(homework, name) for name in ("title", "feedback", "tries")}
    problems = design_of(store, homework).model_dump(mode="json", exclude={"seed"}, exclude_none=True)
    return terms | problems | {"worth": homework.chosen_worth, "class_link": homework.has_class_link}


@router.post("/{homework_id}/assistant", status_code=201)
def invite_assistant(homework: OwnHomework, store: TheStore, root: Root) -> Assistant:
    """For the lecturer. A key that marks this homework, and does nothing else. It is the same until it is withdrawn."""
    return Assistant.of(homework.id, changes.invite_assistant(store, homework), root)


@router.delete("/{homework_id}/assistant", status_code=204)
def withdraw_assistant(homework: OwnHomework, store: TheStore) -> None:
    """For the lecturer. The key stops working at once. What was marked with it stays."""
    changes.withdraw_assistant(store, homework)


@router.delete("/{homework_id}", status_code=204)
def delete_homework(homework: OwnHomework, store: TheStore) -> None:
    """For the lecturer. Every name, paper and mark goes with it."""
    store.delete(homework)
