"""The lecturer's routes under /api/v1/homework."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.homework import setting
from app.homework.dependencies import OwnHomework, TheStore
from app.homework.records import Feedback, Marks
from app.homework.setting import NewHomework
from app.http.dependencies import Key, Root, owners_key
from app.storage.access import new_key

router = APIRouter(prefix="/homework", tags=["homework"])


class ListedStudent(BaseModel):
    name: str
    id: str | None
    email: str | None
    token: str
    url: str = Field(description="Their paper's page, as a path on this server.")
    started: bool
    score: Marks


class HomeworkState(BaseModel):
    id: str
    title: str
    seed: int
    feedback: Feedback
    closed: bool
    out_of: Marks
    url: str = Field(description="The lecturer's page, as a path on this server.")
    students: list[ListedStudent]


class SetHomework(HomeworkState):
    key: str


@router.post("", status_code=201)
def set_homework(new: NewHomework, store: TheStore, key: Key, root: Root) -> SetHomework:
    """Make a different paper for each student. The key that you send, or else a new one, is the lecturer's."""
    brought, key = key, owners_key(key) if key else new_key()
    homework = store.set_by(setting.create(store, new, key, brought), key)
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
